#include "io/writers.h"

#include <fmt/format.h>

#include <bit>
#include <iterator>

namespace ostraca {
namespace {

// `append_vertex(file, index)` writes the values that `vertex_properties` declares.
Bytes WritePly(const RawSurface& surface, std::string_view vertex_properties,
               std::string_view index_type, const auto& append_vertex) {
  Bytes file = ToBytes(
      fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n{}"
                  "element face {}\nproperty list uchar {} vertex_indices\nend_header\n",
                  surface.points.size(), vertex_properties, surface.faces.size(), index_type));
  for (std::size_t i = 0; i < surface.points.size(); ++i) append_vertex(file, i);
  for (const Triangle& face : surface.faces) {
    file.push_back(3);
    for (const std::uint32_t corner : face) AppendLittleEndian(file, corner);
  }
  return file;
}

}  // namespace

Bytes EncodeXyz(const RawSurface& surface) {
  std::string text;
  for (const FilePoint& point : surface.points) {
    fmt::format_to(std::back_inserter(text), "{:.4f}\n", fmt::join(point, " "));
  }
  return ToBytes(text);
}

Bytes EncodePly(const RawSurface& surface) {
  constexpr std::string_view kProperties = "property float x\nproperty float y\nproperty float z\n";
  return WritePly(surface, kProperties, "uint", [&](Bytes& file, std::size_t i) {
    for (const double value : surface.points[i])
      AppendLittleEndian(file, std::bit_cast<std::uint32_t>(static_cast<float>(value)));
  });
}

Bytes EncodeColouredPly(const RawSurface& surface, std::span<const cv::Vec3b> colours) {
  constexpr std::string_view kProperties =
      "property double x\nproperty double y\nproperty double z\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\n";
  return WritePly(surface, kProperties, "int", [&](Bytes& file, std::size_t i) {
    for (const double value : surface.points[i])
      AppendLittleEndian(file, std::bit_cast<std::uint64_t>(value));
    for (const uchar channel : colours[i].val) file.push_back(channel);
  });
}

}  // namespace ostraca
