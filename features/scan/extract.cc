#include "features/scan/extract.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <string>
#include <utility>

#include "base/error.h"
#include "base/statistics.h"
#include "features/scan/decorated_face.h"
#include "features/scan/drawing.h"
#include "features/scan/scan.h"
#include "features/scan/sherd_classifier.h"
#include "features/scan/tray.h"
#include "features/scan/unrolling.h"
#include "geometry/image_filters.h"
#include "geometry/limits.h"
#include "geometry/raster_grid.h"
#include "io/format.h"
#include "io/image.h"
#include "io/readers.h"

namespace ostraca {
namespace {

constexpr SherdClassifierOptions kLimits;

// What is known of a scan that is taken for a relief, whose units are never assumed.
ScanMetadata ReliefMetadata(const Scan& scan) {
  ScanMetadata metadata = scan.findings;
  metadata.kind = Kind::kRelief;
  if (metadata.scale_basis == ScaleSource::kAssumed) {
    metadata.units.reset();
    metadata.scale_basis = ScaleSource::kUnknown;
  }
  return metadata;
}

// An orthographic depth view of the scan from the front, about 500 pixels long.
HeightMap RenderFrontView(const Scan& scan) {
  constexpr float kLength = 500 * kHeightMapMmPerPx;
  const Normalization shrunk{scan.normalization.centre, kLength / MeasureLength(scan.surface)};
  const PointCloud cloud = SampleSurface(scan.surface, shrunk, 1.5F * kLength);
  Frame frame = FitPlane(VoxelDownsample(cloud, 1));
  if (scan.is_depth_image || WindingDirection(scan.surface).dot(frame.z) < -0.2) {
    frame = frame.Flipped();
  }
  const PointCloud local = frame.ToLocal(cloud);
  const float cell = std::clamp(1.5F * EstimateSpacing(cloud), 0.5F, 5.0F);
  cv::Mat1f top = RasterGrid(local, cell, 0).MaxHeights(local);
  cv::medianBlur(top, top, 3);
  const cv::Mat1b seen(top != RasterGrid::kEmpty);
  HeightMap view{Rescale(NormalizedConvolution(top, seen, 0.5), cell / kHeightMapMmPerPx)};
  cv::resize(seen, view.mask, view.height.size(), 0, 0, cv::INTER_NEAREST);
  view.height.setTo(0, ~view.mask);
  return view;
}

ExtractedObject MakeRelief(const Scan& scan, const std::optional<TrayPlace>& place) {
  return {place, ReliefMetadata(scan), {RenderFrontView(scan)}};
}

// A relief with a warning that says why it is not a sherd.
ExtractedObject FallBackToRelief(const Scan& scan, const std::optional<TrayPlace>& place,
                                 Remedy remedy, const std::string& reason) {
  ExtractedObject object = MakeRelief(scan, place);
  object.findings.warnings.push_back(
      fmt::format("taken for a relief, not to be matched against designs: {}; {}", reason, remedy));
  return object;
}

// For an object of the wrong size, whose scale is probably wrong.
Remedy ScaleRemedy(const Scan& scan) {
  return scan.is_depth_image ? Remedy::kSetPixelSize : Remedy::kSetUnits;
}

double LengthMm(const Scan& scan) { return MeasureLength(scan.surface) * scan.normalization.scale; }

// The scan in millimetres, without outliers.
struct Points {
  PointCloud cloud;
  float spacing_mm = 0;
};

std::optional<Points> SamplePoints(const Scan& scan) {
  const double length_mm = LengthMm(scan);
  if (length_mm < kLimits.min_length_mm || length_mm > kLimits.max_tray_length_mm)
    return std::nullopt;
  PointCloud cloud =
      SampleSurface(scan.surface, scan.normalization, static_cast<float>(1.5 * length_mm));
  const float spacing_mm = std::min(EstimateSpacing(cloud), 2 * kLimits.max_spacing_mm);
  return Points{RemoveSmallClusters(std::move(cloud), spacing_mm), spacing_mm};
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
  return LengthMm(scan) > kLimits.max_length_mm &&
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

DepthMap RasterizeFace(const Scan& scan, const Points& points, const ScanOptions& options,
                       const std::optional<TrayPlace>& place) {
  const cv::Vec3f towards_viewer(0, 0, -1);
  if (!scan.has_true_height) {
    const Frame view = Frame::Facing(FitPlane(points.cloud).origin, towards_viewer);
    DepthMap depth = RasterizeDepth(points.cloud, view, points.spacing_mm);
    depth.base = PolynomialSurface();
    return depth;
  }
  FaceHints hints{.winding = WindingDirection(scan.surface)};
  if (place && place->on_floor) hints.known = ToVector(place->normal);
  if (scan.is_depth_image) hints.known = towards_viewer;
  if (const auto stated = AxisDirection(options.face.value_or(Face::kAuto))) hints.known = stated;
  return FindDecoratedFace(points.cloud, points.spacing_mm, hints);
}

ExtractedObject ExtractFromPoints(const Scan& scan, const Points& points,
                                  const ScanOptions& options,
                                  const std::optional<TrayPlace>& place) {
  const auto reject = [&](Remedy remedy, const std::string& reason) {
    return FallBackToRelief(scan, place, remedy, reason);
  };
  if (points.spacing_mm > kLimits.max_spacing_mm || points.cloud.size() < kMinPoints) {
    return reject(ScaleRemedy(scan), "its points are too far apart to show a stamp's ridges");
  }
  const DepthMap depth = RasterizeFace(scan, points, options, place);
  // The shape cannot be judged from an estimated height scale.
  if (options.kind != Kind::kSherd && scan.has_true_height &&
      !IsSherdShaped(points.cloud, depth, points.spacing_mm, kLimits)) {
    return reject(Remedy::kSetKind, "it is not shaped like a piece of a vessel's wall");
  }
  const Unrolled flat = Unroll(depth);
  if (flat.height_map.mask.empty() || flat.height_map.AreaMm2() < kLimits.min_face_area_mm2) {
    return reject(ScaleRemedy(scan), fmt::format("its face is under {} mm², too small to search",
                                                 kLimits.min_face_area_mm2));
  }
  ExtractedObject object{place, scan.findings, {flat.height_map}};
  object.findings.kind = Kind::kSherd;
  object.findings.face = {scan.normalization.ToFile(flat.anchor), ToArray(depth.frame.z),
                          scan.has_true_height};
  object.findings.extent = MeasureExtent(flat.height_map);
  object.findings.origin_mm = {flat.anchor_mm.x, flat.anchor_mm.y};
  return object;
}

// The object at a place on a tray, or the whole scan as one object.
ExtractedObject ExtractAtPlace(const Scan& scan, const std::optional<Points>& points,
                               const ScanOptions& options, const std::optional<TrayPlace>& place) {
  if (options.kind == Kind::kRelief) return MakeRelief(scan, place);
  const double length_mm = LengthMm(scan);
  if (!points || (!place && length_mm > kLimits.max_length_mm)) {
    return FallBackToRelief(scan, place, ScaleRemedy(scan),
                            fmt::format("it would be {:.4g} mm long, and a sherd is {} to {} mm",
                                        length_mm, kLimits.min_length_mm, kLimits.max_length_mm));
  }
  if (!place) return ExtractFromPoints(scan, *points, options, place);
  return ExtractFromPoints(scan, {CropToPlace(scan, points->cloud, *place), points->spacing_mm},
                           options, place);
}

// The sherds of a tray, or the scan's one object.
std::vector<ExtractedObject> SplitScan(const Scan& scan, const ScanOptions& options) {
  if (options.kind == Kind::kRelief || IsTooCoarseForTray(scan))
    return {ExtractAtPlace(scan, std::nullopt, options, std::nullopt)};
  const std::optional<Points> points = SamplePoints(scan);
  std::vector<ExtractedObject> sherds;
  if (points && points->cloud.size() >= kMinPoints &&
      points->spacing_mm <= kLimits.max_spacing_mm) {
    const Tray tray = FindTray(points->cloud, points->spacing_mm).value_or(Tray());
    for (std::size_t i = 0; i < tray.outlines.size(); ++i) {
      sherds.push_back(ExtractAtPlace(scan, points, options, ToTrayPlace(scan, tray, i)));
    }
  }
  // Raised figures on a slab pass for objects on a tray, but most do not pass for sherds.
  const auto count = std::ranges::count(
      sherds, Kind::kSherd, [](const ExtractedObject& object) { return object.findings.kind; });
  if (2 * count > std::ssize(sherds)) return sherds;
  return {ExtractAtPlace(scan, points, options, std::nullopt)};
}

SurfaceFeatures ExtractObjectSurface(const Scan& scan, const ExtractedObject& object,
                                     const ScanOptions& options, const Budget& budget) {
  std::optional<cv::Vec3f> facing = AxisDirection(options.face.value_or(Face::kAuto));
  if (scan.is_depth_image) facing = cv::Vec3f(0, 0, -1);
  if (object.findings.face) facing = ToVector(object.findings.face->normal);
  if (!object.place) return ExtractSurfaceFeatures(scan.surface, budget, facing);
  if (!facing && object.place->on_floor) facing = ToVector(object.place->normal);
  RawSurface piece;
  const PointCloud all =
      SampleSurface(scan.surface, scan.normalization, static_cast<float>(1.5 * LengthMm(scan)));
  for (const cv::Vec3f& point : CropToPlace(scan, all, *object.place))
    piece.points.push_back(scan.normalization.ToFile(point));
  return ExtractSurfaceFeatures(piece, budget, facing);
}

std::vector<ExtractedObject> ExtractObjects(const Scan& scan, const ExtractRequest& request) {
  const ScanOptions& options = request.settings;
  const std::size_t points = scan.surface.points.size();
  if (request.mode == ExtractionMode::kFragment || request.mode == ExtractionMode::kSurface) {
    const Budget budget =
        request.mode == ExtractionMode::kFragment ? Budget::OfFragment() : Budget::OfQuery(points);
    ExtractedObject object{.findings = ReliefMetadata(scan)};
    object.shape = ExtractObjectSurface(scan, object, options, budget);
    return {object};
  }
  std::vector<ExtractedObject> objects =
      request.split ? SplitScan(scan, options)
                    : std::vector{ExtractAtPlace(scan, SamplePoints(scan), options, request.place)};
  if (request.mode == ExtractionMode::kPattern) return objects;
  for (ExtractedObject& object : objects) {
    const Budget budget =
        object.findings.kind == Kind::kSherd ? Budget::OfSherd() : Budget::OfRelief(points);
    object.shape = ExtractObjectSurface(scan, object, options, budget);
  }
  return objects;
}

std::vector<ExtractedObject> ExtractImage(const ExtractRequest& request) {
  const Image image = ReadImage(request.file);
  if (request.collection != Collection::kObjects) {
    try {
      return {ExtractDesign(image, request.settings)};
    } catch (const Error& error) {
      const bool may_be_depth = !request.collection && !image.is_coloured &&
                                DetectFormat(request.file.name) != Format::kJpeg;
      if (!may_be_depth || error.kind() != ErrorKind::kNotAScan) throw;
    }
  }
  return ExtractObjects(BackProjectDepthImage(image, request.settings), request);
}

}  // namespace

std::vector<ExtractedObject> Extract(const ExtractRequest& request) {
  const SourceFile& file = request.file;
  const Format format = request.collection ? DetectAcceptedFormat(*request.collection, file.name)
                                           : DetectFormat(file.name);
  if (IsImage(format) && request.vertices.empty()) return ExtractImage(request);
  RawSurface surface =
      request.vertices.empty() ? ReadSurface(file) : ReadVertexSubset(file, request.vertices);
  const std::uint64_t min_points =
      request.mode == ExtractionMode::kFragment ? kMinFragmentPoints : kMinPoints;
  if (!request.vertices.empty() && surface.points.size() < min_points) {
    Fail(ErrorKind::kBadInput, "the vertices mark {} distinct points; list {} or more",
         surface.points.size(), min_points);
  }
  return ExtractObjects(MakeScan(std::move(surface), format, request.settings, min_points),
                        request);
}

}  // namespace ostraca
