#include "features/scan/scan_parts.h"

#include <algorithm>
#include <string>
#include <utility>

#include "base/error.h"
#include "base/statistics.h"
#include "features/scan/depth_map.h"
#include "features/scan/face.h"
#include "features/scan/relief_part.h"
#include "features/scan/tray.h"
#include "features/scan/wall_like.h"
#include "geometry/limits.h"

namespace ostraca {
namespace {

constexpr double kShortestSherdMm = 15;
constexpr double kLongestSherdMm = 400;
constexpr double kLongestTrayMm = 1500;
constexpr double kSmallestFaceMm2 = 80;
// Ridges are lost between points that lie further apart.
constexpr float kWidestSpacingMm = 1.2F;

// The scan in millimetres, without stray points.
struct Points {
  Cloud cloud;
  float spacing_mm = 0;
};

std::optional<Points> PointsOf(const Scan& scan, double length_mm) {
  if (length_mm < kShortestSherdMm || length_mm > kLongestTrayMm) return std::nullopt;
  Cloud cloud =
      SampleSurface(scan.surface, scan.normalization, static_cast<float>(1.5 * length_mm));
  const float spacing_mm = std::min(Spacing(cloud), 2 * kWidestSpacingMm);
  return Points{RemoveSmallClusters(std::move(cloud), spacing_mm), spacing_mm};
}

double LengthMm(const Scan& scan) { return LengthOf(scan.surface) * scan.normalization.scale; }

// Filling the faces of a large, coarse mesh with points takes long, and would show no ridges.
bool IsTooCoarseForTray(const Scan& scan) {
  std::vector<double> edges(scan.surface.faces.size());
  std::ranges::transform(scan.surface.faces, edges.begin(), [&](const Triangle& face) {
    const auto corner = [&](std::size_t i) {
      return scan.normalization.ToCloud(scan.surface.points[face[i]]);
    };
    return cv::norm(corner(0) - corner(1));
  });
  return LengthMm(scan) > kLongestSherdMm &&
         Quantile(std::move(edges), 0.5) > 1.5 * kWidestSpacingMm;
}

FilePoint ToArray(const cv::Vec3f& vector) { return {vector[0], vector[1], vector[2]}; }

cv::Vec3f ToVector(const FilePoint& array) { return cv::Vec3d(array.data()); }

TrayPlace PlaceOf(const Scan& scan, const Tray& tray, std::size_t index) {
  TrayPlace place{.number = static_cast<int>(index) + 1,
                  .normal = ToArray(tray.frame.z),
                  .on_floor = tray.has_floor};
  for (const cv::Point2f corner : tray.outlines[index]) {
    place.outline.push_back(
        scan.normalization.ToFile(tray.frame.FromLocal({corner.x, corner.y, 0})));
  }
  return place;
}

Cloud CloudAt(const Scan& scan, const Cloud& cloud, const TrayPlace& place) {
  const Frame frame =
      Frame::Facing(scan.normalization.ToCloud(place.outline.at(0)), ToVector(place.normal));
  Outline outline;
  for (const FilePoint& corner : place.outline) {
    const cv::Vec3f local = frame.ToLocal(scan.normalization.ToCloud(corner));
    outline.emplace_back(local[0], local[1]);
  }
  Cloud piece = CutOut(cloud, frame, place.on_floor, outline);
  if (piece.size() < kMinPoints) {
    Fail(ErrorKind::kBadInput, "has only {} points within the sherd's outline", piece.size());
  }
  return piece;
}

DepthMap FaceOf(const Scan& scan, const Points& points, const ScanOptions& settings,
                const std::optional<TrayPlace>& place) {
  const cv::Vec3f out_of_picture(0, 0, -1);
  if (!scan.has_true_height) {
    const Frame picture = Frame::Facing(FitPlane(points.cloud).origin, out_of_picture);
    DepthMap sheet = RasterizeDepth(points.cloud, picture, points.spacing_mm);
    sheet.wall = PolynomialSurface();
    return sheet;
  }
  FaceHints hints{.winding = WindingDirection(scan.surface)};
  if (place && place->on_floor) hints.known = ToVector(place->normal);
  if (scan.is_depth_image) hints.known = out_of_picture;
  if (const auto stated = DirectionOf(settings.face.value_or(Face::kAuto))) hints.known = stated;
  return FindFace(points.cloud, points.spacing_mm, hints);
}

ExtractedObject PartOfPoints(const Scan& scan, const Points& points, const ScanOptions& settings,
                             const std::optional<TrayPlace>& place) {
  const auto relief = [&](NotSherdReason misfit, const std::string& reason) {
    return ReliefPart(scan, place, misfit, reason);
  };
  const bool is_stated_sherd = settings.kind == Kind::kSherd;
  if (points.spacing_mm > kWidestSpacingMm || points.cloud.size() < kMinPoints) {
    return relief(NotSherdReason::kSize, "its points are too far apart to show a stamp's ridges");
  }
  const DepthMap sheet = FaceOf(scan, points, settings, place);
  // A depth image's guessed heights say nothing of its shape.
  if (!is_stated_sherd && scan.has_true_height &&
      !IsLikeWall(points.cloud, sheet, points.spacing_mm)) {
    return relief(NotSherdReason::kShape, "it is not shaped like a piece of a vessel's wall");
  }
  const Unrolled flat = Unroll(sheet);
  if (flat.relief.mask.empty() || flat.relief.AreaMm2() < kSmallestFaceMm2) {
    return relief(NotSherdReason::kSize,
                  fmt::format("its face is under {} mm², too small to search", kSmallestFaceMm2));
  }
  ExtractedObject part{place, scan.findings, {flat.relief}};
  part.findings.kind = Kind::kSherd;
  part.findings.face = {scan.normalization.ToFile(flat.anchor), ToArray(sheet.frame.z),
                        scan.has_true_height};
  part.findings.extent = ExtentOf(flat.relief);
  part.findings.origin_mm = {flat.anchor_mm.x, flat.anchor_mm.y};
  return part;
}

ExtractedObject PartAt(const Scan& scan, const std::optional<Points>& points,
                       const ScanOptions& settings, const std::optional<TrayPlace>& place) {
  if (settings.kind == Kind::kRelief) return ReliefPart(scan, place, NotSherdReason::kNone, "");
  const double length_mm = LengthMm(scan);
  if (!points || (!place && length_mm > kLongestSherdMm)) {
    return ReliefPart(scan, place, NotSherdReason::kSize,
                      fmt::format("it would be {:.4g} mm long, and a sherd is {} to {} mm",
                                  length_mm, kShortestSherdMm, kLongestSherdMm));
  }
  if (!place) return PartOfPoints(scan, *points, settings, place);
  return PartOfPoints(scan, {CloudAt(scan, points->cloud, *place), points->spacing_mm}, settings,
                      place);
}

}  // namespace

std::vector<ExtractedObject> SplitScan(const Scan& scan, const ScanOptions& settings) {
  if (settings.kind == Kind::kRelief || IsTooCoarseForTray(scan))
    return {PartAt(scan, std::nullopt, settings, std::nullopt)};
  const std::optional<Points> points = PointsOf(scan, LengthMm(scan));
  std::vector<ExtractedObject> sherds;
  if (points && points->cloud.size() >= kMinPoints && points->spacing_mm <= kWidestSpacingMm) {
    const Tray tray = FindTray(points->cloud, points->spacing_mm).value_or(Tray());
    for (std::size_t i = 0; i < tray.outlines.size(); ++i) {
      sherds.push_back(PartAt(scan, points, settings, PlaceOf(scan, tray, i)));
    }
  }
  // Figures that stand out from a slab look like things on a tray, but not like sherds.
  const auto count = std::ranges::count(
      sherds, Kind::kSherd, [](const ExtractedObject& part) { return part.findings.kind; });
  if (2 * count > std::ssize(sherds)) return sherds;
  return {PartAt(scan, points, settings, std::nullopt)};
}

ExtractedObject PartOfScan(const Scan& scan, const ScanOptions& settings,
                           const std::optional<TrayPlace>& place) {
  return PartAt(scan, PointsOf(scan, LengthMm(scan)), settings, place);
}

SurfaceFeatures ShapeOfPart(const Scan& scan, const ExtractedObject& part,
                            const ScanOptions& settings, const Budget& budget) {
  std::optional<cv::Vec3f> facing = DirectionOf(settings.face.value_or(Face::kAuto));
  if (scan.is_depth_image) facing = cv::Vec3f(0, 0, -1);
  if (part.findings.face) facing = ToVector(part.findings.face->normal);
  if (!part.place) return ExtractSurfaceFeatures(scan.surface, budget, facing);
  if (!facing && part.place->on_floor) facing = ToVector(part.place->normal);
  Surface piece;
  const Cloud all =
      SampleSurface(scan.surface, scan.normalization, static_cast<float>(1.5 * LengthMm(scan)));
  for (const cv::Vec3f& point : CloudAt(scan, all, *part.place))
    piece.points.push_back(scan.normalization.ToFile(point));
  return ExtractSurfaceFeatures(piece, budget, facing);
}

}  // namespace ostraca
