#include "features/scan/scan.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <utility>

#include "base/error.h"
#include "base/statistics.h"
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

}  // namespace

Scan MakeScan(RawSurface surface, Format format, const ScanOptions& options,
              std::uint64_t min_points) {
  if (surface.points.size() < min_points) {
    Fail(ErrorKind::kBadInput,
         "is too small to search: it has {} distinct points and {} triangles, and a scan needs at "
         "least {} points",
         surface.points.size(), surface.faces.size(), min_points);
  }
  if (!(MeasureLength(surface) > 1e-20)) {
    Fail(ErrorKind::kBadInput, "has its points all in one place; export the scan again");
  }
  const Units units = options.units.value_or(IsGltf(format) ? Units::kM : Units::kMm);
  const ScaleSource unstated = IsGltf(format) ? ScaleSource::kFromFile : ScaleSource::kAssumed;
  Scan scan{.normalization = {MedianPoint(surface), Millimetres(units)},
            .findings = {.units = units,
                         .scale_basis = options.units ? ScaleSource::kStated : unstated,
                         .contents = ComputeStats(surface)}};
  if (surface.dropped_points > 0) {
    scan.findings.warnings.push_back(
        fmt::format("dropped {} points with NaN or infinite coordinates", surface.dropped_points));
  }
  scan.surface = std::move(surface);
  return scan;
}

Scan BackProjectDepthImage(const Image& image, const ScanOptions& options) {
  const cv::Mat1b mask = DepthMask(image);
  if (!options.mm_per_px) {
    Fail(ErrorKind::kBadInput, "is a depth image, whose pixel size is unknown; {}",
         Remedy::kGivePixelSize);
  }
  const double mm_per_px = *options.mm_per_px;
  // Two points across a pixel of the height map are enough.
  const int step = std::clamp(cvFloor(kHeightMapMmPerPx / 2 / mm_per_px), 1,
                              std::max(1, std::min(mask.rows, mask.cols) / 100));
  const HeightMap levels = Downsample(image, mask, step);
  // Beyond the clamp the object is no sherd, and the estimate affects only its preview.
  const double mm_per_level =
      options.mm_per_level ? *options.mm_per_level
                           : EstimateMmPerLevel(levels, std::clamp(step * mm_per_px, 0.05, 1.0));
  Scan scan{.is_depth_image = true, .has_true_height = options.mm_per_level.has_value()};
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
  const GeometryStats contents{.points = static_cast<std::uint64_t>(cv::countNonZero(mask)),
                               .max = {1.0 * mask.cols, 1.0 * mask.rows, 0}};
  scan.findings = {
      .mm_per_px = mm_per_px, .scale_basis = ScaleSource::kStated, .contents = contents};
  return scan;
}

}  // namespace ostraca
