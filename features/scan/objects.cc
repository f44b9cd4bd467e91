#include "features/scan/objects.h"

#include <algorithm>
#include <opencv2/core.hpp>
#include <string>
#include <utility>

#include "base/error.h"
#include "base/statistics.h"
#include "features/scan/sherd_classifier.h"
#include "features/scan/side.h"
#include "features/scan/surroundings.h"
#include "features/scan/tray.h"
#include "features/scan/units.h"
#include "features/scan/unrolling.h"
#include "geometry/limits.h"

namespace ostraca {
namespace {

constexpr SherdClassifierOptions kLimits;

// The scan in millimetres, without specks, scale bars or a filled back.
struct Points {
  PointCloud cloud;
  float spacing_mm = 0;
  int machined = 0;                  // The pieces that were left out.
  std::optional<cv::Vec3f> winding;  // Of what is left, if a back was removed.
};

std::optional<Points> SamplePoints(const Scan& scan) {
  const double length_mm = scan.LengthMm();
  if (length_mm < kLimits.min_length_mm || length_mm > kLimits.max_tray_length_mm)
    return std::nullopt;
  const std::optional<RawSurface> front = RemoveFilledBack(scan.surface, scan.normalization);
  PointCloud cloud = SampleSurface(front ? *front : scan.surface, scan.normalization,
                                   static_cast<float>(1.5 * length_mm));
  const float spacing_mm = std::min(EstimateSpacing(cloud), 2 * kLimits.max_spacing_mm);
  Clusters clusters(cloud, spacing_mm);
  const int machined = DropMachined(clusters);
  return Points{clusters.Filter(std::move(cloud)), spacing_mm, machined,
                front ? std::optional(WindingDirection(*front)) : std::nullopt};
}

// Sampling the triangles of a large, coarse mesh is slow, and would show no ridges.
bool IsTooCoarseForTray(const Scan& scan) {
  std::vector<double> edges(scan.surface.faces.size());
  std::ranges::transform(scan.surface.faces, edges.begin(), [&](const Triangle& face) {
    const auto corner = [&](std::size_t i) {
      return scan.normalization.ToCloud(scan.surface.points[face[i]]);
    };
    return cv::norm(corner(0) - corner(1));
  });
  return scan.LengthMm() > kLimits.max_length_mm &&
         Quantile(std::move(edges), 0.5) > 1.5 * kLimits.max_spacing_mm;
}

FilePoint ToArray(const cv::Vec3f& vector) { return {vector[0], vector[1], vector[2]}; }

cv::Vec3f ToVector(const FilePoint& array) { return cv::Vec3d(array.data()); }

TrayPlace ToTrayPlace(const Scan& scan, const Tray& tray, std::size_t index) {
  TrayPlace place{.number = static_cast<int>(index) + 1,
                  .normal = ToArray(tray.frame.z),
                  .on_floor = tray.has_floor};
  for (const cv::Point2f corner : tray.outlines[index]) {
    place.outline.push_back(
        scan.normalization.ToFile(tray.frame.FromLocal({corner.x, corner.y, 0})));
  }
  return place;
}

// The heights of a depth image depend on its settings, so its floor may have moved since the place
// was found. The outline follows it along the line of sight.
TrayPlace FollowFloor(const Scan& scan, const Points& points, const TrayPlace& place) {
  constexpr float kToleranceMm = 0.05F;
  if (!scan.is_depth_image || !place.on_floor || points.cloud.size() < kMinPoints) return place;
  const std::optional<Tray> tray = FindTray(points.cloud, points.spacing_mm, false);
  if (!tray || !tray->has_floor) return place;
  TrayPlace moved = place;
  moved.normal = ToArray(tray->frame.z);
  bool has_moved = false;
  for (FilePoint& corner : moved.outline) {
    cv::Vec3f at = scan.normalization.ToCloud(corner);
    const float above_mm = tray->frame.ToLocal(at)[2];
    has_moved = has_moved || std::abs(above_mm) > kToleranceMm;
    at[2] -= above_mm / tray->frame.z[2];
    corner[2] = scan.normalization.ToFile(at)[2];
  }
  return has_moved ? moved : place;
}

PointCloud CropToPlace(const Scan& scan, const PointCloud& cloud, const TrayPlace& place) {
  const Frame frame =
      Frame::Facing(scan.normalization.ToCloud(place.outline.at(0)), ToVector(place.normal));
  Outline outline;
  for (const FilePoint& corner : place.outline) {
    const cv::Vec3f local = frame.ToLocal(scan.normalization.ToCloud(corner));
    outline.emplace_back(local[0], local[1]);
  }
  PointCloud piece = CropToOutline(cloud, frame, place.on_floor, outline);
  if (piece.size() < kMinPoints) {
    Fail(ErrorKind::kBadInput, "has only {} points within the sherd's outline", piece.size());
  }
  return piece;
}

// Records which side is in use. A depth image whose far side is the decorated one holds distances,
// so it is turned inside out rather than over, which would mirror it.
void RecordSide(const Scan& scan, FoundObject& object) {
  ScanMetadata& findings = object.extracted.findings;
  findings.side_in_doubt = object.side.in_doubt;
  if (object.side.in_doubt) {
    findings.warnings.push_back(
        fmt::format("{} is in doubt{}; {}",
                    scan.is_depth_image ? "whether brighter is higher" : "which side is decorated",
                    findings.kind == Kind::kSherd ? ", so none of its hits is a match" : "",
                    scan.is_depth_image ? Remedy::kSetTone : Remedy::kSetSide));
  }
  if (!scan.is_depth_image) {
    findings.side = object.side.face;
    return;
  }
  const bool is_inverted = object.side.facing.value_or(kTowardsViewer).dot(kTowardsViewer) < 0;
  if (!findings.polarity) findings.polarity = is_inverted ? Polarity::kDark : Polarity::kLight;
  if (!is_inverted) return;
  HeightMap& map = object.extracted.segmentation.height_map;
  cv::flip(map.height, map.height, 0);
  cv::flip(map.mask, map.mask, 0);
  if (!object.surface) object.surface = scan.surface;
  for (FilePoint& point : object.surface->points) point[2] *= -1;
  object.side = {Face::kMinusZ, kTowardsViewer, object.side.in_doubt};
  if (!findings.face) return;
  findings.origin_mm[1] = map.mask.rows * kHeightMapMmPerPx - findings.origin_mm[1];
  findings.face->centre[2] *= -1;
  findings.face->normal[2] *= -1;
}

RawSurface ToSurface(const Scan& scan, const PointCloud& cloud) {
  RawSurface surface;
  for (const cv::Vec3f& point : cloud) surface.points.push_back(scan.normalization.ToFile(point));
  return surface;
}

// What is to be made one object: a whole scan, or the piece at a place.
struct Subject {
  const Scan& scan;
  const ScanOptions& options;
  std::optional<TrayPlace> place;
  std::optional<Points> points;
};

FoundObject MakeRelief(const Subject& subject) {
  const auto& [scan, options, place, points] = subject;
  if (!place || !points) {
    FoundObject whole = MakeRelief(scan, options);
    whole.extracted.place = place;
    return whole;
  }
  Scan piece{ToSurface(scan, points->cloud), scan.normalization, scan.is_depth_image,
             scan.has_true_height, scan.findings};
  piece.length = MeasureLength(piece.surface);
  if (place->on_floor) piece.surface.AddNormal(place->normal);
  FoundObject object = MakeRelief(piece, options);
  object.extracted.place = place;
  if (!object.surface) object.surface = std::move(piece.surface);
  return object;
}

// A relief with a warning that says why it is not a sherd.
FoundObject FallBackToRelief(const Subject& subject, const std::string& reason) {
  FoundObject object = MakeRelief(subject);
  object.extracted.findings.warnings.push_back(fmt::format("{}{}", kTakenForRelief, reason));
  return object;
}

std::string DescribeUnits(const LikelyUnits& likely) {
  constexpr std::array kNames{"millimetres", "centimetres", "metres", "inches", "micrometres"};
  return fmt::format(
      "in {} it would be {:.0f} mm long, and a known length can give any other scale; {}",
      kNames.at(static_cast<std::size_t>(likely.units)), likely.length_mm, Remedy::kSetUnits);
}

// For an object of the wrong size, whose scale is probably wrong.
std::string ScaleAdvice(const Scan& scan) {
  if (const std::optional<LikelyUnits> likely = FindLikelyUnits(scan))
    return DescribeUnits(*likely);
  return fmt::format("{}", scan.is_depth_image && !scan.findings.is_rubbing ? Remedy::kSetPixelSize
                                                                            : Remedy::kSetLength);
}

// What is odd about a sherd's scan, though it can be searched.
void AddWarnings(const Subject& subject, const Points& points, const DepthMap& depth,
                 ExtractedObject& sherd) {
  std::vector<std::string>& warnings = sherd.findings.warnings;
  if (points.machined > 0) {
    warnings.push_back(
        fmt::format("left out {} flat or square-cut piece{}, such as a scale bar or label",
                    points.machined, points.machined > 1 ? "s" : ""));
  }
  if (auto warning = CheckPrecision(subject.scan, depth.frame.z)) warnings.push_back(*warning);
  if (sherd.findings.scale_basis != ScaleSource::kAssumed ||
      10 * points.spacing_mm > kLimits.max_spacing_mm)
    return;
  // At a tenth of their size, ridges are too low and close to show.
  if (Quantile(RidgeHeights(sherd.segmentation.height_map), 0.8) > kLimits.min_ridge_height_mm)
    return;
  const std::optional<LikelyUnits> likely = FindLikelyUnits(subject.scan);
  if (likely && likely->design_probability > 0.8)
    warnings.push_back("its ridges are far closer together than a stamp's; " +
                       DescribeUnits(*likely));
}

SherdFace FindFace(const Subject& subject, const Points& points) {
  SideHints hints = GatherSideHints(subject.scan, subject.options);
  hints.normal = points.winding.value_or(hints.normal);
  if (subject.place && subject.place->on_floor)
    hints.floor_normal = ToVector(subject.place->normal);
  Frame frame = FitPlane(VoxelDownsample(points.cloud, std::max(1.0F, points.spacing_mm)));
  if (!subject.scan.has_true_height) frame = Frame::Facing(frame.origin, kTowardsViewer);
  if (frame.z.dot(hints.normal) < 0) frame = frame.Flipped();
  SherdFace face = FindDecoratedFace(points.cloud, frame, points.spacing_mm, hints);
  if (!subject.scan.has_true_height) face.depth.base = PolynomialSurface();
  return face;
}

FoundObject MakeSherd(const Subject& subject, const Points& points) {
  const Scan& scan = subject.scan;
  if (points.spacing_mm > kLimits.max_spacing_mm || points.cloud.size() < kMinPoints) {
    const bool may_be_scale = scan.is_depth_image || FindLikelyUnits(scan) || scan.LengthMm() > 150;
    return FallBackToRelief(
        subject,
        "its points are too far apart to show a stamp's ridges; " +
            (may_be_scale ? ScaleAdvice(scan) : "if it is a sherd, export it with more points"));
  }
  const auto [depth, in_doubt] = FindFace(subject, points);
  const Unrolled flat = Unroll(depth);
  const bool is_large_enough =
      !flat.height_map.mask.empty() && flat.height_map.AreaMm2() >= kLimits.min_face_area_mm2;
  const std::optional<std::string> if_coarse =
      is_large_enough ? std::nullopt : CheckPrecision(scan, depth.frame.z);
  if (!is_large_enough) {
    return FallBackToRelief(
        subject, if_coarse.value_or(fmt::format("its face is under {} mm², too small to search; {}",
                                                kLimits.min_face_area_mm2, ScaleAdvice(scan))));
  }
  // The shape cannot be judged from an estimated height scale.
  SherdClassifierOptions limits = kLimits;
  if (points.winding) limits.max_scatter_mm = kLimits.max_filled_scatter_mm;
  if (subject.options.kind != StatedKind::kSherd && scan.has_true_height &&
      !IsSherdShaped(points.cloud, depth, points.spacing_mm, limits)) {
    return FallBackToRelief(
        subject,
        fmt::format("it is not shaped like a piece of a vessel's wall; {}", Remedy::kSetKind));
  }
  FoundObject object{{subject.place, scan.findings, {flat.height_map}},
                     {NearestAxis(depth.frame.z), depth.frame.z, in_doubt}};
  if (subject.place || points.machined > 0) object.surface = ToSurface(scan, points.cloud);
  ScanMetadata& findings = object.extracted.findings;
  findings.kind = Kind::kSherd;
  findings.face = {scan.normalization.ToFile(flat.anchor), ToArray(depth.frame.z),
                   scan.has_true_height};
  findings.extent = MeasureExtent(flat.height_map);
  findings.origin_mm = {flat.anchor_mm.x, flat.anchor_mm.y};
  AddWarnings(subject, points, depth, object.extracted);
  RecordSide(scan, object);
  return object;
}

FoundObject MakeObject(const Subject& subject) {
  if (subject.options.kind == StatedKind::kRelief) return MakeRelief(subject);
  const double length_mm = subject.scan.LengthMm();
  if (subject.points && (subject.place || length_mm <= kLimits.max_length_mm))
    return MakeSherd(subject, *subject.points);
  return FallBackToRelief(
      subject,
      fmt::format("it would be {:.4g} mm long, and a sherd is {} to {} mm; {}", length_mm,
                  kLimits.min_length_mm, kLimits.max_length_mm, ScaleAdvice(subject.scan)));
}

struct Piece {
  TrayPlace place;
  Points points;
};

// What lies on a tray or other support; empty if the scan is of one bare object.
std::vector<Piece> FindPieces(const Scan& scan, const std::optional<Points>& points) {
  if (!points || points->cloud.size() < kMinPoints || points->spacing_mm > kLimits.max_spacing_mm)
    return {};
  // What surrounds a closed mesh with a smooth back is a relief's mount rather than cloth.
  const Tray tray = FindTray(points->cloud, points->spacing_mm, !points->winding).value_or(Tray());
  std::vector<Piece> pieces;
  int machined = points->machined;
  for (std::size_t i = 0; i < tray.outlines.size(); ++i) {
    TrayPlace place = ToTrayPlace(scan, tray, i);
    place.number = static_cast<int>(pieces.size()) + 1;
    PointCloud cloud = CropToOutline(points->cloud, tray.frame, tray.has_floor, tray.outlines[i]);
    if (cloud.size() < kMinPoints) continue;
    cloud = CropToPlace(scan, cloud, place);
    if (tray.outlines.size() > 1 && IsMachined(VoxelDownsample(cloud, 1))) {
      ++machined;
    } else {
      pieces.push_back({place, {std::move(cloud), points->spacing_mm}});
    }
  }
  for (Piece& piece : pieces) piece.points.machined = machined;
  return pieces;
}

}  // namespace

FoundObject MakeRelief(const Scan& scan, const ScanOptions& options) {
  const auto [side, front_view] = FindCarvedSide(scan, GatherSideHints(scan, options));
  FoundObject object{{std::nullopt, scan.findings, {front_view}}, side};
  ScanMetadata& findings = object.extracted.findings;
  findings.kind = Kind::kRelief;
  // A relief's units are never assumed.
  if (findings.scale_basis == ScaleSource::kAssumed) {
    findings.units.reset();
    findings.scale_basis = ScaleSource::kUnknown;
  }
  RecordSide(scan, object);
  return object;
}

FoundObject FindAtPlace(const Scan& scan, const ScanOptions& options,
                        const std::optional<TrayPlace>& place) {
  std::optional<Points> points;
  if (place || options.kind != StatedKind::kRelief) points = SamplePoints(scan);
  if (!place || !points) return MakeObject({scan, options, place, std::move(points)});
  const TrayPlace now = FollowFloor(scan, *points, *place);
  points->cloud = CropToPlace(scan, points->cloud, now);
  return MakeObject({scan, options, now, std::move(points)});
}

std::vector<FoundObject> SplitScan(const Scan& scan, const ScanOptions& options) {
  if (options.kind == StatedKind::kRelief || IsTooCoarseForTray(scan))
    return {MakeObject({scan, options})};
  std::optional<Points> points = SamplePoints(scan);
  std::vector<FoundObject> sherds;
  for (Piece& piece : FindPieces(scan, points))
    sherds.push_back(MakeObject({scan, options, piece.place, std::move(piece.points)}));
  // Raised figures on a slab pass for objects on a tray, but most do not pass for sherds.
  const auto count = std::ranges::count(
      sherds, Kind::kSherd, [](const FoundObject& it) { return it.extracted.findings.kind; });
  if (2 * count > std::ssize(sherds)) return sherds;
  return {MakeObject({scan, options, std::nullopt, std::move(points)})};
}

double MeasureObjectMm(const Scan& scan, const std::optional<TrayPlace>& place) {
  const std::optional<Points> points = SamplePoints(scan);
  if (!points || points->cloud.size() < kMinPoints) return scan.LengthMm();
  if (place)
    return MeasureDiameter(CropToPlace(scan, points->cloud, FollowFloor(scan, *points, *place)));
  const std::vector<Piece> pieces = FindPieces(scan, points);
  if (pieces.size() > 1) {
    Fail(ErrorKind::kBadInput,
         "shows {} objects, so one length cannot give its scale; state the size of its units or "
         "pixels instead",
         pieces.size());
  }
  return MeasureDiameter(pieces.empty() ? points->cloud : pieces[0].points.cloud);
}

}  // namespace ostraca
