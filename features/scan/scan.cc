#include "features/scan/scan.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "base/error.h"
#include "base/statistics.h"
#include "geometry/image_filters.h"
#include "geometry/limits.h"

namespace ostraca {
namespace {

GeometryStats ContentsOf(const Surface& surface) {
  GeometryStats contents{surface.points.size(), surface.faces.size(), surface.dropped_points,
                         surface.points.front(), surface.points.front()};
  for (const FilePoint& point : surface.points) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      contents.min[axis] = std::min(contents.min[axis], point[axis]);
      contents.max[axis] = std::max(contents.max[axis], point[axis]);
    }
  }
  return contents;
}

// A depth image's levels in blocks of `step` pixels, less their mean so that float holds them.
HeightMap Reduce(const Image& image, const cv::Mat1b& mask, int step) {
  cv::Mat1f levels(image.grey - cv::mean(image.grey, mask));
  levels.setTo(0, ~mask);
  cv::Mat1f known;
  mask.convertTo(known, CV_32F, 1.0 / 255);
  known = Rescale(known, 1.0 / step);
  return {cv::Mat1f(Rescale(levels, 1.0 / step) / cv::max(known, 1e-6F)), cv::Mat1b(known > 0.5)};
}

// The height scale at which the ridges stand as high as they do on most sherds, unless that would
// bend the whole more than a sherd bends.
double GuessMmPerLevel(const HeightMap& levels, double mm_per_px) {
  constexpr double kUsualRidgeMm = 0.15;
  const std::vector<float> values = MaskedValues(levels.height, levels.mask);
  const double range = Quantile(values, 0.99) - Quantile(values, 0.01);
  const double deepest_mm = 0.3 * std::sqrt(values.size()) * mm_per_px;
  return 1 / std::max({Quantile(RidgeHeights(levels, mm_per_px), 0.9) / kUsualRidgeMm,
                       range / deepest_mm, 1e-30});
}

}  // namespace

Scan ScanOfSurface(Surface surface, Format format, const ScanOptions& settings,
                   std::uint64_t fewest_points) {
  if (surface.points.size() < fewest_points) {
    Fail(ErrorKind::kBadInput,
         "is too small to search: it has {} distinct points and {} triangles, and a scan needs at "
         "least {} points",
         surface.points.size(), surface.faces.size(), fewest_points);
  }
  if (!(LengthOf(surface) > 1e-20)) {
    Fail(ErrorKind::kBadInput, "has its points all in one place; export the scan again");
  }
  const Units units = settings.units.value_or(IsGltf(format) ? Units::kM : Units::kMm);
  const ScaleSource unstated = IsGltf(format) ? ScaleSource::kFromFile : ScaleSource::kAssumed;
  Scan scan{.normalization = {MiddleOf(surface), Millimetres(units)},
            .findings = {.units = units,
                         .scale_basis = settings.units ? ScaleSource::kStated : unstated,
                         .contents = ContentsOf(surface)}};
  if (surface.dropped_points > 0) {
    scan.findings.warnings.push_back(
        fmt::format("dropped {} points with NaN or infinite coordinates", surface.dropped_points));
  }
  scan.surface = std::move(surface);
  return scan;
}

Scan ScanOfDepthImage(const Image& image, const ScanOptions& settings) {
  const cv::Mat1b mask = DepthMask(image);
  if (!settings.mm_per_px) {
    Fail(ErrorKind::kBadInput, "is a depth image, whose pixel size is unknown; {}",
         Remedy::kGivePixelSize);
  }
  const double mm_per_px = *settings.mm_per_px;
  // Two points across a pixel of the relief are enough.
  const int step = std::clamp(cvFloor(kHeightMapMmPerPx / 2 / mm_per_px), 1,
                              std::max(1, std::min(mask.rows, mask.cols) / 100));
  const HeightMap levels = Reduce(image, mask, step);
  // At a size that is no sherd's the guess matters only to the picture.
  const double mm_per_level =
      settings.mm_per_level ? *settings.mm_per_level
                            : GuessMmPerLevel(levels, std::clamp(step * mm_per_px, 0.05, 1.0));
  Scan scan{.is_depth_image = true, .has_true_height = settings.mm_per_level.has_value()};
  std::vector<cv::Point> pixels;
  cv::findNonZero(levels.mask, pixels);
  if (pixels.size() < kMinPoints) {
    Fail(ErrorKind::kBadInput, "has heights at scattered pixels only; export it again");
  }
  for (const cv::Point pixel : pixels) {
    scan.surface.AddPoint({(pixel.x + 0.5) * step, (pixel.y + 0.5) * step,
                           -levels.height(pixel) * mm_per_level / mm_per_px});
  }
  scan.normalization = {MiddleOf(scan.surface), mm_per_px};
  const GeometryStats contents{.points = static_cast<std::uint64_t>(cv::countNonZero(mask)),
                               .max = {1.0 * mask.cols, 1.0 * mask.rows, 0}};
  scan.findings = {
      .mm_per_px = mm_per_px, .scale_basis = ScaleSource::kStated, .contents = contents};
  return scan;
}

}  // namespace ostraca
