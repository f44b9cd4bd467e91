#include "features/segmentation/postprocess.h"

#include <algorithm>
#include <opencv2/core.hpp>
#include <vector>

#include "features/segmentation/skeleton.h"

namespace ostraca {

cv::Mat1b DetectSkeleton(const SegmenterOutput& output, const PostprocessOptions& options) {
  return Skeletonize(cv::Mat1b(output.skeleton_heat > options.min_skeleton_heat));
}

cv::Mat1b PruneSkeleton(const cv::Mat1b& skeleton, const SegmenterOutput& output,
                        const PostprocessOptions& options) {
  return cv::Mat1b(skeleton & (output.refined_heat >= options.min_refined_heat));
}

cv::Mat1b RecoverWidth(const cv::Mat1b& skeleton, const cv::Mat1f& half_width_mm,
                       const cv::Mat1f& guide, const PostprocessOptions& options) {
  std::vector<cv::Point> centres;
  cv::findNonZero(skeleton, centres);
  cv::Mat1b curves(skeleton.size(), 0);
  for (const cv::Point centre : centres) {
    const double radius = std::clamp(half_width_mm(centre) + options.margin_mm, options.margin_mm,
                                     options.max_radius_mm) /
                          kHeightMapMmPerPx;
    const cv::Point extent(cvFloor(radius), cvFloor(radius));
    const cv::Rect box =
        cv::Rect(centre - extent, centre + extent + cv::Point(1, 1)) & cv::Rect({}, curves.size());
    const auto for_each_in_window = [&](const auto& visit) {
      for (cv::Point at = box.tl(); at.y < box.br().y; ++at.y) {
        for (at.x = box.x; at.x < box.br().x; ++at.x) {
          if ((at - centre).dot(at - centre) <= radius * radius) visit(at);
        }
      }
    };
    float min_value = guide(centre);
    for_each_in_window([&](cv::Point at) { min_value = std::min(min_value, guide(at)); });
    for_each_in_window([&](cv::Point at) {
      if (guide(at) >= (guide(centre) + min_value) / 2) curves(at) = 255;
    });
  }
  return curves;
}

CurveSegmentation PostprocessCurves(const HeightMap& height_map, const SegmenterOutput& output) {
  const cv::Mat1b skeleton = PruneSkeleton(DetectSkeleton(output), output);
  const cv::Mat1b curves(RecoverWidth(skeleton, output.half_width_mm, output.ridge) &
                         height_map.mask);
  return {height_map, curves, skeleton, Quantized(output.restored, kRestoredSteps)};
}

}  // namespace ostraca
