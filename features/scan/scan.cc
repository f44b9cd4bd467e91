#include "features/scan/scan.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <utility>

#include "base/error.h"
#include "base/statistics.h"
#include "features/scan/depth_image.h"
#include "features/scan/picture_scale.h"
#include "features/scan/rubbing.h"
#include "geometry/image_filters.h"

namespace ostraca {
namespace {

GeometryStats ComputeStats(const RawSurface& surface) {
  GeometryStats stats{surface.points.size(), surface.faces.size(), surface.dropped_points,
                      surface.points.front(), surface.points.front()};
  for (const FilePoint& point : surface.points) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      stats.min[axis] = std::min(stats.min[axis], point[axis]);
      stats.max[axis] = std::max(stats.max[axis], point[axis]);
    }
  }
  return stats;
}

// Averages a depth image over blocks of `step` pixels, less its mean to keep float's precision.
HeightMap Downsample(const Image& image, const cv::Mat1b& mask, int step) {
  cv::Mat1f levels(image.grey - cv::mean(image.grey, mask));
  levels.setTo(0, ~mask);
  const cv::Mat1f coverage = Rescale(MaskToWeights(mask), 1.0 / step);
  return {cv::Mat1f(Rescale(levels, 1.0 / step) / cv::max(coverage, 1e-6F)),
          cv::Mat1b(coverage > 0.5)};
}

// The height scale that gives the ridges a typical height, unless that would make the whole surface
// more curved than a sherd is.
double EstimateMmPerLevel(const HeightMap& levels, double mm_per_px) {
  constexpr double kTypicalRidgeMm = 0.15;
  const std::vector<float> values = MaskedValues(levels.height, levels.mask);
  const double range = Quantile(values, 0.99) - Quantile(values, 0.01);
  const double max_range_mm = 0.3 * std::sqrt(values.size()) * mm_per_px;
  return 1 / std::max({Quantile(RidgeHeights(levels, mm_per_px), 0.9) / kTypicalRidgeMm,
                       range / max_range_mm, 1e-30});
}

// `levels` has cells of `step` pixels of an image of `size`.
Scan ToScan(const HeightMap& levels, double step, cv::Size size, double mm_per_px,
            std::optional<double> stated_mm_per_level) {
  // Beyond the clamp the object is no sherd, and the estimate affects only its preview.
  const double mm_per_level =
      stated_mm_per_level ? *stated_mm_per_level
                          : EstimateMmPerLevel(levels, std::clamp(step * mm_per_px, 0.05, 1.0));
  Scan scan{.is_depth_image = true, .has_true_height = stated_mm_per_level.has_value()};
  std::vector<cv::Point> pixels;
  cv::findNonZero(levels.mask, pixels);
  if (pixels.size() < kMinPoints) {
    Fail(ErrorKind::kBadInput, "has heights at scattered pixels only; export it again");
  }
  for (const cv::Point pixel : pixels) {
    scan.surface.AddPoint({(pixel.x + 0.5) * step, (pixel.y + 0.5) * step,
                           -levels.height(pixel) * mm_per_level / mm_per_px});
  }
  scan.normalization = {MedianPoint(scan.surface), mm_per_px};
  scan.length = MeasureLength(scan.surface, scan.normalization.centre);
  scan.findings = {.mm_per_px = mm_per_px,
                   .contents = GeometryStats{.points = pixels.size(),
                                             .max = {1.0 * size.width, 1.0 * size.height, 0}}};
  return scan;
}

Scan BackProjectDepth(const Image& image, const ScanOptions& options) {
  const cv::Mat1b mask = DepthMask(image, options);
  if (!options.mm_per_px) {
    Fail(ErrorKind::kBadInput, "is a depth image, whose pixel size is unknown; {}",
         Remedy::kGivePixelSize);
  }
  // Two points across a pixel of the height map are enough.
  const int step = std::clamp(cvFloor(kHeightMapMmPerPx / 2 / *options.mm_per_px), 1,
                              std::max(1, std::min(mask.rows, mask.cols) / 100));
  HeightMap levels = Downsample(image, mask, step);
  const Polarity polarity =
      options.polarity.value_or(options.face == Face::kPlusZ ? Polarity::kLight : Polarity::kAuto);
  if (polarity == Polarity::kDark) levels.height *= -1;
  Scan scan = ToScan(levels, step, mask.size(), *options.mm_per_px, options.mm_per_level);
  scan.findings.contents.value().points = static_cast<std::uint64_t>(cv::countNonZero(mask));
  if (polarity != Polarity::kAuto) scan.findings.polarity = polarity;
  return scan;
}

Scan BackProjectRubbing(const Image& image, const ScanOptions& options) {
  const double mm_per_px =
      options.mm_per_px ? *options.mm_per_px
                        : MmPerPxByResolution(image, std::min(image.grey.rows, image.grey.cols));
  const Polarity polarity =
      options.polarity == Polarity::kLight ? Polarity::kLight : Polarity::kDark;
  Scan scan = ToScan(TraceRubbing(image, mm_per_px, polarity), kHeightMapMmPerPx / mm_per_px,
                     image.grey.size(), mm_per_px, std::nullopt);
  scan.findings.polarity = polarity;
  scan.findings.is_rubbing = true;
  return scan;
}

}  // namespace

Scan MakeScan(RawSurface surface, const ScanOptions& options, std::uint64_t min_points) {
  if (surface.points.size() < min_points) {
    Fail(ErrorKind::kBadInput,
         "is too small to search: it has {} distinct points and {} triangles, and a scan needs at "
         "least {} points",
         surface.points.size(), surface.faces.size(), min_points);
  }
  const cv::Vec3d median = MedianPoint(surface);
  const double length = MeasureLength(surface, median);
  if (!(length > 1e-20)) {
    Fail(ErrorKind::kBadInput, "has its points all in one place; export the scan again");
  }
  const std::optional<double> stated =
      options.units ? Millimetres(*options.units) : options.mm_per_unit;
  const double mm_per_unit = stated.value_or(surface.mm_per_unit.value_or(1));
  const ScaleSource unstated = surface.mm_per_unit ? ScaleSource::kFromFile : ScaleSource::kAssumed;
  Scan scan{.normalization = {median, mm_per_unit},
            .findings = {.scale_basis = stated ? ScaleSource::kStated : unstated,
                         .contents = ComputeStats(surface)},
            .length = length};
  for (std::size_t i = 0; i < EnumNames(Units()).size(); ++i) {
    if (Millimetres(static_cast<Units>(i)) == mm_per_unit)
      scan.findings.units = static_cast<Units>(i);
  }
  if (!scan.findings.units) scan.findings.mm_per_unit = mm_per_unit;
  if (surface.dropped_points > 0) {
    scan.findings.warnings.push_back(fmt::format(
        "dropped {} points with NaN or another mark for no data", surface.dropped_points));
  }
  scan.surface = std::move(surface);
  return scan;
}

Scan BackProject(const Image& image, const ScanOptions& options) {
  if (options.face.value_or(Face::kAuto) != Face::kAuto && options.face != Face::kPlusZ) {
    Fail(ErrorKind::kBadInput, "is a picture, which has no face along {}; {}",
         NameOf(options.face.value_or(Face::kAuto)), Remedy::kGivePolarity);
  }
  Scan scan = options.kind == StatedKind::kRubbing
                  ? BackProjectRubbing(WithSquarePixels(image), options)
                  : BackProjectDepth(image, options);
  scan.findings.scale_basis = options.mm_per_px ? ScaleSource::kStated : ScaleSource::kFromFile;
  return scan;
}

}  // namespace ostraca
