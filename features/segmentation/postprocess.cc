#include "features/segmentation/postprocess.h"

#include <algorithm>
#include <opencv2/core.hpp>
#include <vector>

#include "features/segmentation/curves.h"

namespace ostraca {

cv::Mat1b CentreLines(const SegmenterOutput& guesses) {
  constexpr float kLeastHeat = 0.25F;
  return Skeleton(cv::Mat1b(guesses.heat > kLeastHeat));
}

cv::Mat1b PruneSkeleton(const cv::Mat1b& centre_lines, const SegmenterOutput& guesses) {
  return cv::Mat1b(centre_lines & (guesses.confirmed >= 0.5));
}

cv::Mat1b RecoverWidth(const cv::Mat1b& centre_lines, const cv::Mat1f& half_width_mm,
                       const cv::Mat1f& guide) {
  // The disc has to reach past the ridge's side, into the groove.
  constexpr double kBeyondMm = 0.6;
  constexpr double kWidestMm = 6;
  std::vector<cv::Point> centres;
  cv::findNonZero(centre_lines, centres);
  cv::Mat1b curves(centre_lines.size(), 0);
  for (const cv::Point centre : centres) {
    const double radius =
        std::clamp(half_width_mm(centre) + kBeyondMm, kBeyondMm, kWidestMm) / kHeightMapMmPerPx;
    const cv::Point reach(cvFloor(radius), cvFloor(radius));
    const cv::Rect box =
        cv::Rect(centre - reach, centre + reach + cv::Point(1, 1)) & cv::Rect({}, curves.size());
    const auto for_each_near = [&](const auto& visit) {
      for (cv::Point at = box.tl(); at.y < box.br().y; ++at.y) {
        for (at.x = box.x; at.x < box.br().x; ++at.x) {
          if ((at - centre).dot(at - centre) <= radius * radius) visit(at);
        }
      }
    };
    float lowest = guide(centre);
    for_each_near([&](cv::Point at) { lowest = std::min(lowest, guide(at)); });
    for_each_near([&](cv::Point at) {
      if (guide(at) >= (guide(centre) + lowest) / 2) curves(at) = 255;
    });
  }
  return curves;
}

CurveSegmentation PostprocessCurves(const HeightMap& relief, const SegmenterOutput& guesses) {
  const cv::Mat1b skeleton = PruneSkeleton(CentreLines(guesses), guesses);
  const cv::Mat1b curves(RecoverWidth(skeleton, guesses.half_width_mm, guesses.ridge) &
                         relief.mask);
  return {relief, curves, skeleton, guesses.lines};
}

}  // namespace ostraca
