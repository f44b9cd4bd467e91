#include "matching/pattern/chamfer.h"

#include <algorithm>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "base/bytes.h"
#include "matching/pattern/nearest.h"

namespace ostraca {
namespace {

// Row by row. It skips the gaps between thin lines, which cv::findNonZero reads pixel by pixel.
std::vector<cv::Point> PixelsOf(const cv::Mat1b& skeleton) {
  std::vector<cv::Point> pixels;
  for (int y = 0; y < skeleton.rows; ++y) {
    const std::string_view row = AsText({skeleton[y], static_cast<std::size_t>(skeleton.cols)});
    for (std::size_t x = row.find('\xFF'); x != std::string_view::npos; x = row.find('\xFF', x + 1))
      pixels.emplace_back(static_cast<int>(x), y);
  }
  return pixels;
}

std::vector<cv::Point2f> PointsMm(const cv::Mat1b& skeleton) {
  const std::vector<cv::Point> pixels = PixelsOf(skeleton);
  std::vector<cv::Point2f> points(pixels.size());
  std::ranges::transform(pixels, points.begin(), CentreMm);
  return points;
}

cv::Point CellAt(cv::Point2f at_mm, double step_mm) {
  return {cvFloor(at_mm.x / step_mm), cvFloor(at_mm.y / step_mm)};
}

// The exact distance from each cell of `box` to the nearest that holds one of the points.
cv::Mat1f DistancesMm(const std::vector<cv::Point2f>& points, const cv::Rect& box, double step_mm) {
  cv::Mat1b empty(box.size(), 255);
  for (const cv::Point2f point : points) empty(CellAt(point, step_mm) - box.tl()) = 0;
  cv::Mat1f distances;
  cv::distanceTransform(empty, distances, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  return cv::Mat1f(distances * step_mm);
}

bool IsKnown(const HeightMap& relief, cv::Point pixel) {
  return cv::Rect({}, relief.mask.size()).contains(pixel) && relief.mask(pixel) != 0;
}

}  // namespace

ChamferFit ChamferAt(const CurveSegmentation& sherd, const CurveSegmentation& under,
                     const FreeFormDeformation& warp) {
  ChamferFit fit{warp};
  // A point for each square millimetre is enough for an area.
  constexpr int kStep = 4;
  for (cv::Point pixel(0, kStep / 2); pixel.y < sherd.relief.mask.rows; pixel.y += kStep) {
    for (pixel.x = kStep / 2; pixel.x < sherd.relief.mask.cols; pixel.x += kStep) {
      if (sherd.relief.mask(pixel) != 0 && IsKnown(under.relief, PixelAt(warp(CentreMm(pixel)))))
        fit.overlap_mm2 += kStep * kHeightMapMmPerPx * kStep * kHeightMapMmPerPx;
    }
  }
  std::vector<cv::Point> pixels;
  for (const cv::Point2f point : PointsMm(sherd.skeleton)) pixels.push_back(PixelAt(warp(point)));
  const std::vector<cv::Point> lines = PixelsOf(under.skeleton);
  if (pixels.empty() || lines.empty()) return fit;
  const auto is_unknown = [&](cv::Point pixel) { return !IsKnown(under.relief, pixel); };
  if (!std::ranges::all_of(pixels, is_unknown)) std::erase_if(pixels, is_unknown);
  fit.distance_mm = MeanDistance(pixels, lines) * kHeightMapMmPerPx;
  return fit;
}

std::optional<ChamferFit> LeastChamfer(const CurveSegmentation& sherd,
                                       const CurveSegmentation& under,
                                       const ChamferOptions& options) {
  const std::vector<cv::Point2f> points = PointsMm(sherd.skeleton);
  const std::vector<cv::Point2f> lines = PointsMm(under.skeleton);
  if (points.empty() || lines.empty()) return std::nullopt;
  const float step_mm = options.step_mm;
  const cv::Point2f middle =
      cv::Point2f(cv::Point(sherd.skeleton.size())) * (kHeightMapMmPerPx / 2);
  const cv::Point reach = cv::Point(1, 1) * (cvCeil(cv::norm(middle) / step_mm) + 1);
  const cv::Point last =
      CellAt(CentreMm(cv::Point(under.skeleton.size()) - cv::Point(1, 1)), step_mm);
  const cv::Mat1f distances = DistancesMm(lines, {-reach, last + reach + cv::Point(1, 1)}, step_mm);

  std::optional<ChamferFit> best;
  for (int trial = 0; trial < options.turns * (options.mirror ? 2 : 1); ++trial) {
    const auto rotation_rad = static_cast<float>(2 * std::numbers::pi * trial / options.turns);
    FreeFormDeformation warp{
        Sim2::FromCorrespondence(middle, cv::Point2f(step_mm, step_mm) / 2, rotation_rad, 1)};
    if (trial >= options.turns) warp.mirror_width_mm = 2 * middle.x;
    // Correlating the distances with a picture of the points gives their sum at every shift at
    // once.
    cv::Mat1f counts(cv::Size(2 * reach) + cv::Size(1, 1), 0);
    for (const cv::Point2f point : points) counts(CellAt(warp(point), step_mm) + reach) += 1;
    cv::Mat1f sums;
    cv::matchTemplate(distances, counts, sums, cv::TM_CCORR);
    double least = 0;
    cv::Point shift;
    cv::minMaxLoc(sums, &least, nullptr, &shift);
    warp.pose.shift_mm += cv::Point2f(shift) * step_mm;
    const double distance_mm = std::max(0.0, least) / static_cast<double>(points.size());
    if (!best || distance_mm < best->distance_mm) best = {warp, distance_mm};
  }
  if (best) best->overlap_mm2 = ChamferAt(sherd, under, best->warp).overlap_mm2;
  return best;
}

}  // namespace ostraca
