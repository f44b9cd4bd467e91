#include "io/format.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "geometry/limits.h"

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

}  // namespace

Format DetectFormat(std::string_view file_name) {
  if (file_name.starts_with('.') || file_name.starts_with("~$")) {
    Fail(ErrorKind::kNotAScan, "is a hidden or helper file, not a scan");
  }
  const std::string extension = AsciiLower(std::filesystem::path(file_name).extension().string());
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
