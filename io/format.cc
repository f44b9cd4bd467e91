#include "io/format.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "geometry/limits.h"
#include "io/binary_cursor.h"

namespace ostraca {
namespace {

using namespace std::string_view_literals;

constexpr std::array<std::pair<std::string_view, Format>, 16> kExtensions{{
    {".xyz", Format::kPoints},
    {".asc", Format::kPoints},
    {".pts", Format::kPoints},
    {".txt", Format::kTable},
    {".csv", Format::kTable},
    {".ply", Format::kPly},
    {".obj", Format::kObj},
    {".stl", Format::kStl},
    {".off", Format::kOff},
    {".gltf", Format::kGltf},
    {".glb", Format::kGlb},
    {".png", Format::kPng},
    {".tif", Format::kTiff},
    {".tiff", Format::kTiff},
    {".jpg", Format::kJpeg},
    {".jpeg", Format::kJpeg},
}};

struct Signature {
  std::string_view start;
  Format format;
  std::string_view name;
};

constexpr std::array<Signature, 10> kSignatures{{
    {"ply\n", Format::kPly, "PLY"},
    {"ply\r", Format::kPly, "PLY"},
    {"ply ", Format::kPly, "PLY"},
    {"glTF", Format::kGlb, "GLB"},
    {"\x89PNG", Format::kPng, "PNG"},
    {"II*\0"sv, Format::kTiff, "TIFF"},
    {"MM\0*"sv, Format::kTiff, "TIFF"},
    {"II+\0"sv, Format::kTiff, "TIFF"},
    {"MM\0+"sv, Format::kTiff, "TIFF"},
    {"\xFF\xD8\xFF", Format::kJpeg, "JPEG"},
}};

// A top-level list of a glTF or GLB file's JSON; empty if there is none.
nlohmann::json ParseList(Format format, ByteView bytes, const char* name) {
  if (format == Format::kGlb) {
    constexpr std::size_t kJsonStart = 20;
    if (bytes.size() < kJsonStart) Fail(ErrorKind::kBadInput, "is cut short; copy it again");
    BinaryCursor header(bytes.subspan(8), std::endian::little);
    const auto stated_size = header.Read<std::uint32_t>();
    const auto json_size = header.Read<std::uint32_t>();
    if (stated_size > bytes.size() || json_size > bytes.size() - kJsonStart) {
      Fail(ErrorKind::kBadInput, "ends at byte {}, before its header says; copy it again",
           bytes.size());
    }
    bytes = bytes.subspan(kJsonStart, json_size);
  }
  // Deep nesting would overflow the stack of whatever walks the tree.
  const auto shallow = [](int depth, auto /*event*/, auto& /*parsed*/) {
    if (depth > 64) Fail(ErrorKind::kBadInput, "nests its JSON too deeply to be glTF");
    return true;
  };
  const auto json = nlohmann::json::parse(AsText(bytes), shallow, /*allow_exceptions=*/false);
  if (!json.is_object()) {
    Fail(ErrorKind::kBadInput, "is cut short or is not glTF: its JSON is broken; export it again");
  }
  return json.contains(name) && json[name].is_array() ? json[name] : nlohmann::json::array();
}

// The URIs of the "buffers" or "images" that are not embedded.
std::vector<std::string> ExternalUris(Format format, ByteView bytes, const char* list) {
  std::vector<std::string> uris;
  for (const nlohmann::json& item : ParseList(format, bytes, list)) {
    if (!item.contains("uri") || !item["uri"].is_string()) continue;
    const auto& uri = item["uri"].get_ref<const std::string&>();
    if (!uri.starts_with("data:")) uris.push_back(uri);
  }
  return uris;
}

}  // namespace

std::string FileEnding(std::string_view file_name) {
  return AsciiLower(std::filesystem::path(file_name).extension().string());
}

Format DetectFormat(std::string_view file_name) {
  if (file_name.starts_with('.') || file_name.starts_with("~$")) {
    Fail(ErrorKind::kNotAScan, "is a hidden or helper file, not a scan");
  }
  const std::string extension = FileEnding(file_name);
  for (const auto& [known, format] : kExtensions) {
    if (extension == known) return format;
  }
  Fail(ErrorKind::kNotAScan,
       "does not end as a scan or drawing does; save it as XYZ, ASC, PTS, CSV, TXT, PLY, OBJ, STL, "
       "OFF, glTF, GLB, PNG, TIFF or JPEG");
}

Format DetectAcceptedFormat(Collection collection, std::string_view file_name) {
  const Format format = DetectFormat(file_name);
  if (collection == Collection::kDesigns && !IsImage(format)) {
    Fail(ErrorKind::kNotAScan, "is not a PNG, TIFF or JPEG drawing; {}", Remedy::kAddAsScan);
  }
  if (collection == Collection::kObjects && format == Format::kJpeg) {
    Fail(ErrorKind::kNotAScan, "is a JPEG picture, not a scan; depth images are PNG or TIFF; {}",
         Remedy::kAddAsDrawing);
  }
  return format;
}

void CheckMagic(Format format, std::uint64_t size, ByteView first_bytes) {
  const ErrorKind kind = format == Format::kTable ? ErrorKind::kNotAScan : ErrorKind::kBadInput;
  if (size == 0) Fail(kind, "is empty; copy or export it again");
  if (size > kMaxFileBytes) {
    Fail(ErrorKind::kBadInput,
         "is larger than the limit of {} GiB; thin it or save it as binary PLY",
         kMaxFileBytes >> 30U);
  }
  std::string_view text = AsText(first_bytes).substr(0, kMagicBytes);
  if (text.find_first_not_of('\0') == std::string_view::npos) {
    Fail(kind, "starts with nothing but zero bytes, as a failed copy does; copy it again");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const auto* found = std::ranges::find_if(
      kSignatures, [&](const Signature& signature) { return text.starts_with(signature.start); });
  if (found != kSignatures.end()) {
    // Images are decoded by content, so any image extension serves for any image format.
    if (found->format == format || (IsImage(format) && IsImage(found->format))) return;
    Fail(kind, "holds {} data, which is not what its ending says; rename it", found->name);
  }
  const auto* expected = std::ranges::find(kSignatures, format, &Signature::format);
  if (expected != kSignatures.end()) {
    Fail(kind, "does not start as a {} file does; check its ending, or export it again",
         expected->name);
  }
}

std::vector<std::string> SidecarNames(Format format, ByteView bytes) {
  std::vector<std::string> names;
  if (!IsGltf(format)) return names;
  for (const std::string& uri : ExternalUris(format, bytes, "buffers")) {
    const std::string name = UnescapeUri(uri);
    const std::filesystem::path path = std::filesystem::path(name).lexically_normal();
    if (path.empty() || path.is_absolute() || *path.begin() == ".." ||
        uri.find("://") != std::string::npos) {
      Fail(ErrorKind::kBadInput, "refers to {}, outside its own folder; export it as one GLB file",
           uri);
    }
    if (std::ranges::find(names, name) == names.end()) names.push_back(name);
  }
  return names;
}

std::vector<std::string> GltfImageNames(Format format, ByteView bytes) {
  std::vector<std::string> names = ExternalUris(format, bytes, "images");
  for (std::string& name : names) {
    // Some exporters do not escape a percent sign.
    if (!UnescapeUri(name).empty()) name = UnescapeUri(name);
  }
  return names;
}

std::vector<std::string> RequiredGltfExtensions(Format format, ByteView bytes) {
  std::vector<std::string> names;
  for (const nlohmann::json& name : ParseList(format, bytes, "extensionsRequired")) {
    if (name.is_string()) names.push_back(name.get<std::string>());
  }
  return names;
}

ScanOptions RelevantOptions(const ScanOptions& options, Collection collection, Format format) {
  if (collection == Collection::kDesigns) {
    return {.mm_per_px = options.mm_per_px,
            .polarity = options.polarity,
            .approximate_scale = options.approximate_scale};
  }
  if (IsImage(format)) {
    return {
        .kind = options.kind, .mm_per_px = options.mm_per_px, .mm_per_level = options.mm_per_level};
  }
  return {.units = options.units, .face = options.face, .kind = options.kind};
}

}  // namespace ostraca
