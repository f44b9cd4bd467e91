#pragma once

// What extraction finds in a file.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "features/scan/height_map.h"
#include "features/surface/surface_features.h"
#include "geometry/raw_surface.h"
#include "io/source.h"

namespace ostraca {

// Where a sherd lies on its tray, in the file's frame and units. For a depth image those are
// columns and rows, with z pointing away from the viewer.
struct TrayPlace {
  int number = 0;
  std::vector<FilePoint> outline;  // A polygon in the tray's plane.
  FilePoint normal{0, 0, 1};
  bool on_floor = false;  // The tray itself was scanned, and the normal points up from it.
  int page = 0;           // From 1, if the file has several.
  OSTRACA_FIELDS(number, outline, normal, on_floor, page)

  bool operator==(const TrayPlace&) const = default;
};

// Where the units or the pixel size came from.
enum class ScaleSource { kUnknown, kAssumed, kFromFile, kStated };
constexpr auto EnumNames(ScaleSource /*tag*/) {
  return std::array{"unknown", "assumed", "file", "stated"};
}

// The geometry as it was read. Positions are in the file's frame and units; a depth image's box is
// its size in pixels.
struct GeometryStats {
  std::uint64_t points = 0;
  std::uint64_t faces = 0;
  std::uint64_t dropped_points = 0;
  FilePoint min{};
  FilePoint max{};
  OSTRACA_FIELDS(points, faces, dropped_points, min, max)
};

// The decorated face of a sherd, in the file's frame and units.
struct FoundFace {
  FilePoint centre{};
  FilePoint normal{};
  bool unrolled = false;  // Without a height scale, a depth image is only flattened.
  OSTRACA_FIELDS(centre, normal, unrolled)
};

// The size of a flat pattern.
struct Extent {
  double width_mm = 0;
  double height_mm = 0;
  double area_mm2 = 0;
  OSTRACA_FIELDS(width_mm, height_mm, area_mm2)
};

[[nodiscard]] inline Extent MeasureExtent(const HeightMap& map) {
  return {map.mask.cols * kHeightMapMmPerPx, map.mask.rows * kHeightMapMmPerPx, map.AreaMm2()};
}

// What was inferred about an object, and the values used for options that the user left unset.
struct ScanMetadata {
  Kind kind = Kind::kRelief;
  std::optional<Units> units;
  std::optional<double> mm_per_px;
  ScaleSource scale_basis = ScaleSource::kUnknown;
  bool approximate_scale = false;
  std::optional<Polarity> polarity;
  std::optional<GeometryStats> contents;
  std::optional<FoundFace> face;
  std::optional<Extent> extent;  // None for a relief.
  // The origin of reported positions, in pattern coordinates: the centre of a sherd's face, or the
  // top left corner of a drawing's image.
  std::array<double, 2> origin_mm{};
  std::vector<std::string> warnings;
  std::optional<double> mm_per_unit;  // Of a 3D file whose scale is not that of any `units`.
  std::optional<Face> side;  // Of a 3D file. For a picture, `polarity` says which way is up.
  bool side_in_doubt = false;
  bool is_rubbing = false;
  OSTRACA_FIELDS(kind, units, mm_per_px, scale_basis, approximate_scale, polarity, contents, face,
                 extent, origin_mm, warnings, mm_per_unit, side, side_in_doubt, is_rubbing)
};

// How the warning starts that says why a scan is no sherd.
inline constexpr std::string_view kTakenForRelief =
    "taken for a relief, not to be matched against designs: ";

[[nodiscard]] inline cv::Point2f ReportingOrigin(const ScanMetadata& metadata) {
  return cv::Point2d(metadata.origin_mm[0], metadata.origin_mm[1]);
}

// The length of one of the file's units or pixels, taking millimetres where it is unknown.
[[nodiscard]] inline double MmPerUnit(const ScanMetadata& metadata) {
  return metadata.mm_per_px.value_or(
      metadata.mm_per_unit.value_or(Millimetres(metadata.units.value_or(Units::kMm))));
}

// The same, if it can be trusted. A relief's units count only if someone stated them, since files
// often claim others than they have: a wrong size is worse than none.
[[nodiscard]] inline std::optional<double> KnownMmPerUnit(const ScanMetadata& metadata) {
  if (metadata.kind == Kind::kRelief && metadata.scale_basis != ScaleSource::kStated)
    return std::nullopt;
  return MmPerUnit(metadata);
}

// The true size of `b` over that of `a`, given the ratio in their files' own units.
[[nodiscard]] inline std::optional<double> TrueSizeRatio(double scale, const ScanMetadata& a,
                                                         const ScanMetadata& b) {
  if (!KnownMmPerUnit(a) || !KnownMmPerUnit(b)) return std::nullopt;
  return scale * MmPerUnit(b) / MmPerUnit(a);
}

// The unit vector of an axis; none for the other faces.
[[nodiscard]] inline std::optional<cv::Vec3f> AxisDirection(Face face) {
  if (face == Face::kAuto || face >= Face::kOutside) return std::nullopt;
  const int index = static_cast<int>(face) - 1;
  cv::Vec3f direction;
  direction[index / 2] = index % 2 == 0 ? 1 : -1;
  return direction;
}

[[nodiscard]] inline Face NearestAxis(const cv::Vec3f& direction) {
  int axis = 0;
  for (int i = 1; i < 3; ++i) axis = std::abs(direction[i]) > std::abs(direction[axis]) ? i : axis;
  return static_cast<Face>(1 + 2 * axis + (direction[axis] > 0 ? 0 : 1));
}

// One object or design of a file. Only a tray, or a file of several pages, has more.
struct ExtractedObject {
  std::optional<TrayPlace> place;
  ScanMetadata findings;
  // Extract leaves a sherd's curves empty, for the segmenter to fill. A relief has no curves, and
  // its height map is only a front view at an arbitrary scale.
  CurveSegmentation segmentation;
  std::optional<SurfaceFeatures> shape;  // Only for a scan, and only if requested.
  OSTRACA_FIELDS(place, findings, segmentation, shape)
};

}  // namespace ostraca
