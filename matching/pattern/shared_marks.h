#pragma once

#include <vector>

#include "features/scan/height_map.h"
#include "geometry/sim2.h"

namespace ostraca {

// An image of the fixed pattern, resampled on the pixels of the moving one.
[[nodiscard]] cv::Mat1f PullBack(const cv::Mat1f& fixed, const FreeFormDeformation& warp,
                                 cv::Size moving);

// What a sherd has that its drawing lacks.
struct Residual {
  cv::Mat1f height;   // Less the drawing's share, in standard deviations.
  cv::Mat1f weights;  // 1 where it could show: in the grooves of a legible impression.
};

// `warp` takes the sherd to the drawing.
[[nodiscard]] Residual SubtractDrawing(const HeightMap& sherd, const CurveSegmentation& drawing,
                                       const FreeFormDeformation& warp);

// A raised line on both of two sherds, in the first's pattern coordinates.
struct SharedMark {
  cv::Point2f from;
  cv::Point2f to;
  float score = 0;  // On the sherd that shows it less, in standard deviations.
};

// A crack in a paddle leaves a thin ridge across the grooves of every impression. This finds those
// that both residuals show, the clearest first, by a matched filter along straight lines. Both must
// be on the same pixels.
[[nodiscard]] std::vector<SharedMark> FindSharedMarks(const Residual& a, const Residual& b);

}  // namespace ostraca
