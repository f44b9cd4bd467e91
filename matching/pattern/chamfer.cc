#include "matching/pattern/chamfer.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "matching/pattern/chamfer.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ostraca::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, 16> kTag;
constexpr std::size_t kBlock = 64;

double SumDistances(const std::vector<cv::Point>& points, const std::vector<cv::Point>& others) {
  // The last point is repeated to fill the last block.
  const std::size_t blocks = (others.size() + kBlock - 1) / kBlock;
  std::vector<float> xs(blocks * kBlock);
  std::vector<float> ys(xs.size());
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const cv::Point2f other = others[std::min(i, others.size() - 1)];
    xs[i] = other.x;
    ys[i] = other.y;
  }
  double sum = 0;
  std::size_t start = 0;
  for (const cv::Point2f point : points) {
    float min_squared = INFINITY;
    // Returns false once the gap in y alone rules out this block, and so all further ones.
    const auto visit = [&](std::size_t block) HWY_ATTR {
      const std::size_t first = block * kBlock;
      const float gap = std::max({0.0F, ys[first] - point.y, point.y - ys[first + kBlock - 1]});
      if (gap * gap >= min_squared) return false;
      auto squares = Set(kTag, min_squared);
      for (std::size_t i = first; i < first + kBlock; i += Lanes(kTag)) {
        const auto x = LoadU(kTag, &xs[i]) - Set(kTag, point.x);
        const auto y = LoadU(kTag, &ys[i]) - Set(kTag, point.y);
        squares = Min(squares, MulAdd(x, x, y * y));
      }
      min_squared = GetLane(MinOfLanes(kTag, squares));
      return true;
    };
    // The block at its level is near that of the last point.
    while (start + 1 < blocks && ys[(start + 1) * kBlock - 1] < point.y) ++start;
    while (start > 0 && ys[start * kBlock - 1] >= point.y) --start;
    for (std::size_t block = start; block < blocks && visit(block);) ++block;
    for (std::size_t block = start; block > 0 && visit(block - 1);) --block;
    sum += std::sqrt(min_squared);
  }
  return sum;
}

std::vector<cv::Point> ListSetPixels(const cv::Mat1b& image) {
  constexpr hn::CappedTag<std::int32_t, 16> kInts;
  constexpr hn::Rebind<std::uint8_t, decltype(kInts)> kBytes;
  const auto lanes = static_cast<int>(Lanes(kInts));
  std::vector<cv::Point> pixels;
  std::vector<std::int32_t> columns(static_cast<std::size_t>(image.cols + lanes));
  for (int y = 0; y < image.rows; ++y) {
    const std::uint8_t* const row = image[y];
    std::int32_t* next = columns.data();
    int x = 0;
    for (; x + lanes <= image.cols; x += lanes) {
      const auto is_set = PromoteTo(kInts, LoadU(kBytes, row + x)) > Zero(kInts);
      StoreU(Compress(Iota(kInts, 0) + Set(kInts, x), is_set), kInts, next);
      next += CountTrue(kInts, is_set);
    }
    for (; x < image.cols; ++x) {
      if (row[x] != 0) *next++ = x;
    }
    for (const std::int32_t* it = columns.data(); it != next; ++it) pixels.emplace_back(*it, y);
  }
  return pixels;
}

}  // namespace
}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ostraca {
namespace {

HWY_EXPORT(ListSetPixels);

// In row-major order. Far faster than cv::findNonZero on thin lines.
std::vector<cv::Point> ListPixels(const cv::Mat1b& skeleton) {
  return HWY_DYNAMIC_DISPATCH(ListSetPixels)(skeleton);
}

std::vector<cv::Point2f> PointsMm(const cv::Mat1b& skeleton) {
  const std::vector<cv::Point> pixels = ListPixels(skeleton);
  std::vector<cv::Point2f> points(pixels.size());
  std::ranges::transform(pixels, points.begin(), CentreMm);
  return points;
}

cv::Point ToCell(cv::Point2f at_mm, double step_mm) {
  return {cvFloor(at_mm.x / step_mm), cvFloor(at_mm.y / step_mm)};
}

// The exact distance from each cell of `box` to the nearest that holds one of the points.
cv::Mat1f DistanceTransformMm(const std::vector<cv::Point2f>& points, const cv::Rect& box,
                              double step_mm) {
  cv::Mat1b empty(box.size(), 255);
  for (const cv::Point2f point : points) empty(ToCell(point, step_mm) - box.tl()) = 0;
  cv::Mat1f distances;
  cv::distanceTransform(empty, distances, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  return cv::Mat1f(distances * step_mm);
}

bool IsValid(const HeightMap& heights, cv::Point pixel) {
  return cv::Rect({}, heights.mask.size()).contains(pixel) && heights.mask(pixel) != 0;
}

}  // namespace

HWY_EXPORT(SumDistances);

double MeanDistance(const std::vector<cv::Point>& points, const std::vector<cv::Point>& others) {
  return HWY_DYNAMIC_DISPATCH(SumDistances)(points, others) / static_cast<double>(points.size());
}

ChamferFit MeasureChamfer(const CurveSegmentation& moving, const CurveSegmentation& fixed,
                          const FreeFormDeformation& warp) {
  ChamferFit fit{warp};
  // One sample per square millimetre is enough to measure the overlap.
  constexpr int kStep = 4;
  for (cv::Point pixel(0, kStep / 2); pixel.y < moving.height_map.mask.rows; pixel.y += kStep) {
    for (pixel.x = kStep / 2; pixel.x < moving.height_map.mask.cols; pixel.x += kStep) {
      if (moving.height_map.mask(pixel) != 0 &&
          IsValid(fixed.height_map, MmToPixel(warp(CentreMm(pixel)))))
        fit.overlap_mm2 += kStep * kHeightMapMmPerPx * kStep * kHeightMapMmPerPx;
    }
  }
  std::vector<cv::Point> pixels;
  for (const cv::Point2f point : PointsMm(moving.skeleton))
    pixels.push_back(MmToPixel(warp(point)));
  const std::vector<cv::Point> fixed_points = ListPixels(fixed.skeleton);
  if (pixels.empty() || fixed_points.empty()) return fit;
  const auto is_invalid = [&](cv::Point pixel) { return !IsValid(fixed.height_map, pixel); };
  if (!std::ranges::all_of(pixels, is_invalid)) std::erase_if(pixels, is_invalid);
  fit.distance_mm = MeanDistance(pixels, fixed_points) * kHeightMapMmPerPx;
  return fit;
}

std::optional<ChamferFit> MinimizeChamfer(const CurveSegmentation& moving,
                                          const CurveSegmentation& fixed,
                                          const ChamferOptions& options) {
  const std::vector<cv::Point2f> points = PointsMm(moving.skeleton);
  const std::vector<cv::Point2f> fixed_points = PointsMm(fixed.skeleton);
  if (points.empty() || fixed_points.empty()) return std::nullopt;
  const float step_mm = options.step_mm;
  const cv::Point2f centre =
      cv::Point2f(cv::Point(moving.skeleton.size())) * (kHeightMapMmPerPx / 2);
  const cv::Point margin = cv::Point(1, 1) * (cvCeil(cv::norm(centre) / step_mm) + 1);
  const cv::Point last =
      ToCell(CentreMm(cv::Point(fixed.skeleton.size()) - cv::Point(1, 1)), step_mm);
  const cv::Mat1f distances =
      DistanceTransformMm(fixed_points, {-margin, last + margin + cv::Point(1, 1)}, step_mm);

  std::optional<ChamferFit> best;
  for (int trial = 0; trial < options.num_rotations * (options.mirror ? 2 : 1); ++trial) {
    const auto rotation_rad =
        static_cast<float>(2 * std::numbers::pi * trial / options.num_rotations);
    FreeFormDeformation warp{
        Sim2::FromCorrespondence(centre, cv::Point2f(step_mm, step_mm) / 2, rotation_rad, 1)};
    if (trial >= options.num_rotations) warp.mirror_width_mm = 2 * centre.x;
    // Correlating the distance transform with the point counts sums it for all translations.
    cv::Mat1f counts(cv::Size(2 * margin) + cv::Size(1, 1), 0);
    for (const cv::Point2f point : points) counts(ToCell(warp(point), step_mm) + margin) += 1;
    cv::Mat1f sums;
    cv::matchTemplate(distances, counts, sums, cv::TM_CCORR);
    double min_sum = 0;
    cv::Point translation;
    cv::minMaxLoc(sums, &min_sum, nullptr, &translation);
    warp.pose.translation_mm += cv::Point2f(translation) * step_mm;
    const double distance_mm = std::max(0.0, min_sum) / static_cast<double>(points.size());
    if (!best || distance_mm < best->distance_mm) best = {warp, distance_mm};
  }
  if (best) best->overlap_mm2 = MeasureChamfer(moving, fixed, best->warp).overlap_mm2;
  return best;
}

}  // namespace ostraca
#endif
