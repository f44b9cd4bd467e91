#include "features/pattern/curves.h"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "base/statistics.h"
#include "features/pattern/filters.h"

namespace ostraca {
namespace {

constexpr double kPxPerMm = 1 / kReliefMmPerPx;

// Whether a pixel can go without cutting a stroke or shortening a line: it has two or more
// neighbours, and Yokoi's connectivity number is 1.
bool IsSpare(const cv::Mat1b& mask, cv::Point at) {
  static const std::array<cv::Point, 8> kRing{
      {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  const auto is_set = [&](std::size_t i) { return mask(at + kRing.at(i % 8)) != 0; };
  int neighbours = 0;
  int branches = 0;
  for (std::size_t i = 0; i < 8; ++i) {
    if (is_set(i)) ++neighbours;
    if (i % 2 == 0 && !is_set(i) && (is_set(i + 1) || is_set(i + 2))) ++branches;
  }
  return neighbours >= 2 && branches == 1;
}

}  // namespace

cv::Mat1b DogCurves(const Relief& relief, const DogOptions& options) {
  const cv::Mat1f band(MaskedBlur(relief.height, relief.mask, options.narrow_mm * kPxPerMm) -
                       MaskedBlur(relief.height, relief.mask, options.wide_mm * kPxPerMm));
  const float typical = Quantile(MaskedValues(cv::Mat1f(cv::abs(band)), relief.mask), 0.7);
  const cv::Mat1b raised((band > options.threshold * typical) & relief.mask);
  return WithoutSmallParts(raised, options.min_area_mm2 * kPxPerMm * kPxPerMm);
}

Tracing TraceDrawing(const Relief& relief) {
  // Hairlines never fill a pixel, so the level is set by the fullest.
  double full = 0;
  cv::minMaxLoc(relief.height, nullptr, &full);
  const cv::Mat1b curves(relief.height > 0.45 * full);
  return {relief, curves, Skeleton(curves)};
}

cv::Mat1b Skeleton(const cv::Mat1b& strokes) {
  cv::Mat1b mask;
  cv::copyMakeBorder(strokes, mask, 1, 1, 1, 1, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
  // Peels one side at a time, so that the line that is left runs down the middle.
  std::vector<cv::Point> left;
  cv::findNonZero(mask, left);
  for (std::size_t before = 0; before != left.size();) {
    before = left.size();
    for (const cv::Point side : {cv::Point(0, -1), {0, 1}, {-1, 0}, {1, 0}}) {
      std::vector<cv::Point> exposed;
      std::ranges::copy_if(left, std::back_inserter(exposed),
                           [&](cv::Point at) { return mask(at + side) == 0 && IsSpare(mask, at); });
      for (const cv::Point at : exposed) {
        if (IsSpare(mask, at)) mask(at) = 0;
      }
      std::erase_if(left, [&](cv::Point at) { return mask(at) == 0; });
    }
  }
  return mask(cv::Rect({1, 1}, strokes.size())).clone();
}

}  // namespace ostraca
