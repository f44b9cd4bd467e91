#include <algorithm>
#include <bit>
#include <cstdint>
#include <opencv2/core.hpp>
#include <string>
#include <utility>

#include "base/json.h"
#include "io/writers.h"

namespace ostraca {
namespace {

static_assert(std::endian::native == std::endian::little, "arrays are written as they are");

constexpr int kFloat = 5126;
constexpr int kUnsigned = 5125;

// Appends the items to the buffer, with a view and an accessor of their own, which is returned.
template <class Item>
Json& AddArray(const std::vector<Item>& items, Json accessor, Json& gltf, Bytes& buffer) {
  const std::size_t size = items.size() * sizeof(Item);
  accessor["bufferView"] = gltf["bufferViews"].size();
  gltf["bufferViews"].push_back(
      {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", size}});
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(items.data());
  buffer.insert(buffer.end(), bytes, bytes + size);
  return gltf["accessors"].emplace_back(std::move(accessor));
}

// The camera is one radius in front of the frame's origin, and its far plane as far behind.
Json CameraNode(const LocalFrame& front, const Normalization& from_file) {
  std::vector<double> columns;
  for (const cv::Vec3f& axis : {front.frame.x, front.frame.y, front.frame.z})
    columns.insert(columns.end(), {axis[0], axis[1], axis[2], 0});
  const FilePoint eye = from_file.ToFile(front.FromLocal({0, 0, 1}));
  columns.insert(columns.end(), {eye[0], eye[1], eye[2], 1});
  return {{"camera", 0}, {"matrix", columns}};
}

Bytes PackGlb(const Json& gltf, const Bytes& buffer) {
  std::string text = gltf.dump();
  text.resize((text.size() + 3) / 4 * 4, ' ');
  Bytes file = ToBytes("glTF");
  file.reserve(28 + text.size() + buffer.size());
  AppendLittleEndian(file, std::uint32_t{2});
  AppendLittleEndian(file, static_cast<std::uint32_t>(28 + text.size() + buffer.size()));
  const auto add_chunk = [&](std::uint32_t type, ByteView bytes) {
    AppendLittleEndian(file, static_cast<std::uint32_t>(bytes.size()));
    AppendLittleEndian(file, type);
    file.insert(file.end(), bytes.begin(), bytes.end());
  };
  add_chunk(0x4E4F534A, AsBytes(text));  // "JSON"
  add_chunk(0x004E4942, buffer);         // "BIN"
  return file;
}

}  // namespace

Bytes EncodeGlb(const Surfels& surfels, const std::vector<Triangle>& faces, const LocalFrame& front,
                Normalization from_file, std::optional<double> mm_per_unit) {
  const PointCloud positions = CopyPositions(surfels);
  PointCloud normals(surfels.size());
  std::ranges::transform(surfels, normals.begin(),
                         [](const Surfel& it) { return cv::normalize(it.normal); });
  Json gltf =
      Json::parse(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 2}]}]})");
  if (mm_per_unit) {
    const double metres = *mm_per_unit / 1000;
    gltf["asset"]["extras"]["metres_per_unit"] = metres;
    from_file = {from_file.centre * metres, from_file.scale / metres};
  }
  const double scale = 1 / from_file.scale;
  const Json mesh{
      {"mesh", 0}, {"translation", from_file.centre.val}, {"scale", {scale, scale, scale}}};
  gltf["nodes"] = {mesh, CameraNode(front, from_file)};
  const double radius = front.radius / from_file.scale;
  gltf["cameras"].push_back(
      {{"type", "orthographic"},
       {"orthographic", {{"xmag", radius}, {"ymag", radius}, {"znear", 0}, {"zfar", 2 * radius}}}});

  Bytes buffer;
  const Json vectors{{"componentType", kFloat}, {"type", "VEC3"}, {"count", surfels.size()}};
  Json& bounded = AddArray(positions, vectors, gltf, buffer);
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] =
        std::ranges::minmax(positions, {}, [&](const cv::Vec3f& it) { return it[axis]; });
    bounded["min"].push_back(low[axis]);
    bounded["max"].push_back(high[axis]);
  }
  AddArray(normals, vectors, gltf, buffer);
  AddArray(faces, {{"componentType", kUnsigned}, {"type", "SCALAR"}, {"count", 3 * faces.size()}},
           gltf, buffer);
  gltf["buffers"].push_back({{"byteLength", buffer.size()}});
  return PackGlb(gltf, buffer);
}

}  // namespace ostraca
