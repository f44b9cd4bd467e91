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
#include "geometry/surface.h"
#include "io/source.h"

namespace ostraca {

// Where a sherd lies on its tray, in the file's own frame and units. A depth image's are its
// columns and rows, with z running into the picture.
struct TrayPlace {
  int number = 0;
  std::vector<FilePoint> outline;  // A polygon in the tray's plane.
  FilePoint normal{0, 0, 1};
  bool on_floor = false;  // The tray itself was scanned, and the normal points up from it.
  OSTRACA_FIELDS(number, outline, normal, on_floor)

  bool operator==(const TrayPlace&) const = default;
};

// How a unit or pixel size came to be known.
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

[[nodiscard]] inline Extent ExtentOf(const HeightMap& relief) {
  return {relief.mask.cols * kHeightMapMmPerPx, relief.mask.rows * kHeightMapMmPerPx,
          relief.AreaMm2()};
}

// What a part was taken for, and the values that were used where people stated none.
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
  // The point of the pattern that positions are reported from: the centre of a sherd's face, or the
  // top left corner of a drawing's picture.
  std::array<double, 2> origin_mm{};
  std::vector<std::string> warnings;
  OSTRACA_FIELDS(kind, units, mm_per_px, scale_basis, approximate_scale, polarity, contents, face,
                 extent, origin_mm, warnings)
};

[[nodiscard]] inline cv::Point2f OriginOf(const ScanMetadata& findings) {
  return cv::Point2d(findings.origin_mm[0], findings.origin_mm[1]);
}

// The length of one of the file's units or pixels, taking millimetres where it is unknown.
[[nodiscard]] inline double MmPerUnit(const ScanMetadata& findings) {
  return findings.mm_per_px.value_or(Millimetres(findings.units.value_or(Units::kMm)));
}

// None for `auto`.
[[nodiscard]] inline std::optional<cv::Vec3f> DirectionOf(Face face) {
  if (face == Face::kAuto) return std::nullopt;
  const int number = static_cast<int>(face) - 1;
  cv::Vec3f direction;
  direction[number / 2] = number % 2 == 0 ? 1 : -1;
  return direction;
}

// One object or design of a file. Only a tray has several.
struct ExtractedObject {
  std::optional<TrayPlace> place;
  ScanMetadata findings;
  // A sherd's curves are left for the networks to find. A relief has none, and only a view from the
  // front at no particular scale.
  CurveSegmentation tracing;
  std::optional<SurfaceFeatures> shape;  // Of a scan, if it was asked for.
  OSTRACA_FIELDS(place, findings, tracing, shape)
};

}  // namespace ostraca
