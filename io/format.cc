#include "io/format.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "geometry/limits.h"
#include "io/gltf_container.h"

namespace ostraca {
namespace {

using namespace std::string_view_literals;

constexpr std::array<std::pair<std::string_view, Format>, 18> kExtensions{{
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
    {".svg", Format::kSvg},
    {".pdf", Format::kPdf},
}};

struct Signature {
  std::string_view start;
  Format format;
  std::string_view name;
};

constexpr std::array<Signature, 11> kSignatures{{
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
    {"%PDF", Format::kPdf, "PDF"},
}};

// The URIs of the "buffers" or "images" that are not embedded.
std::vector<std::string> ExternalUris(Format format, ByteView bytes, const char* list) {
  std::vector<std::string> uris;
  nlohmann::json json = ParseGltf(format, bytes).json;
  for (const nlohmann::json& item : json[list]) {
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
       "OFF, glTF, GLB, PNG, TIFF, JPEG, SVG or PDF");
}

Format DetectAcceptedFormat(Collection collection, std::string_view file_name,
                            const ScanOptions& options) {
  const Format format = DetectFormat(file_name);
  if (collection == Collection::kDesigns) {
    if (IsImage(format)) return format;
    Fail(ErrorKind::kNotAScan, "is not a PNG, TIFF, JPEG, SVG or PDF drawing; {}",
         Remedy::kAddAsScan);
  }
  if (format == Format::kSvg)
    Fail(ErrorKind::kNotAScan, "is an SVG drawing, not a scan; {}", Remedy::kAddAsDrawing);
  if (options.kind == StatedKind::kRubbing) {
    if (!IsImage(format))
      Fail(ErrorKind::kNotAScan, "is not a picture, so it is no rubbing; leave its kind unstated");
  } else if (format == Format::kJpeg || format == Format::kPdf) {
    Fail(ErrorKind::kNotAScan, "is a {} picture, and depth images are PNG or TIFF; {}",
         format == Format::kPdf ? "PDF" : "JPEG", Remedy::kRubbingOrDrawing);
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
    // Pixels are decoded by content, so any of their extensions serves for any of their formats.
    const auto is_raster = [](Format it) { return IsImage(it) && !IsVector(it); };
    if (found->format == format || (is_raster(format) && is_raster(found->format))) return;
    Fail(kind, "holds {} data, which is not what its ending says; rename it", found->name);
  }
  const auto* expected = std::ranges::find(kSignatures, format, &Signature::format);
  if (expected != kSignatures.end()) {
    Fail(kind, "does not start as a {} file does; check its ending, or export it again",
         expected->name);
  }
}

void CheckFinished(ByteView bytes) {
  constexpr std::size_t kBlock = 4096;
  const std::string_view text = AsText(bytes);
  const std::size_t written = text.find_last_not_of('\0') + 1;
  const std::size_t tail = text.size() - written;
  if (tail < kBlock / 8) return;
  // Zeros may also stand for missing data. Then there are long runs of them earlier, and the last
  // one is unlikely to start with a block of the disk. Headers are left out, since they are padded.
  std::size_t longest = 0;
  for (std::size_t at = text.find('\0', 1024); at < written; at = text.find('\0', at)) {
    const std::size_t start = std::exchange(at, text.find_first_not_of('\0', at));
    longest = std::max(longest, at - start);
  }
  if (longest < 32 || ((written + 2) % kBlock <= 2 && tail > std::max(longest, kBlock))) {
    Fail(ErrorKind::kBadInput,
         "is an unfinished copy: its last {} of {} bytes are zeros; copy it again", tail,
         text.size());
  }
}

std::string GltfFileName(const std::string& uri) {
  // Some exporters do not escape a percent sign.
  const std::string name = UnescapeUri(uri);
  return name.empty() ? uri : name;
}

std::vector<std::string> SidecarNames(Format format, ByteView bytes) {
  std::vector<std::string> names;
  if (!IsGltf(format)) return names;
  for (const std::string& uri : ExternalUris(format, bytes, "buffers")) {
    const std::string name = GltfFileName(uri);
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
  std::ranges::transform(names, names.begin(), GltfFileName);
  return names;
}

ScanOptions RelevantOptions(const ScanOptions& options, Collection collection, Format format) {
  if (!IsImage(format)) {
    return {.units = options.units,
            .face = options.face,
            .kind = options.kind,
            .mm_per_unit = options.mm_per_unit,
            .length_mm = options.length_mm,
            .columns = format <= Format::kTable ? options.columns : std::nullopt};
  }
  ScanOptions relevant{
      .polarity = options.polarity, .length_mm = options.length_mm, .page = options.page};
  if (!IsVector(format)) relevant.mm_per_px = options.mm_per_px;
  if (collection == Collection::kDesigns) {
    relevant.approximate_scale = options.approximate_scale;
  } else {
    relevant.face = options.face;
    relevant.kind = options.kind;
    if (options.kind != StatedKind::kRubbing) relevant.mm_per_level = options.mm_per_level;
  }
  return relevant;
}

}  // namespace ostraca
