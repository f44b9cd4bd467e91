#pragma once

#include "features/scan/height_map.h"

namespace ostraca {

// Thins a mask to centre lines one pixel wide, preserving 8-connectivity and end points. Pixels are
// removed by the connectivity number of Yokoi et al. (1975).
[[nodiscard]] cv::Mat1b Skeletonize(const cv::Mat1b& strokes);

// Segments a clean drawing, which needs only a threshold and no network.
[[nodiscard]] CurveSegmentation SegmentDrawing(const HeightMap& height_map);

}  // namespace ostraca
