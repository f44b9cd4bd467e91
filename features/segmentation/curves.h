#pragma once

#include <opencv2/core/mat.hpp>

#include "features/scan/height_map.h"

namespace ostraca {

struct DogOptions {
  // Together they pass ridges that repeat every 2 to 9 mm, as those of carved paddles do.
  double narrow_mm = 0.5;
  double wide_mm = 1.6;
  // A ridge must stand this far above its surroundings, as a share of the sherd's typical relief.
  double threshold = 0.15;
  // Smaller blobs are grains of temper.
  double min_area_mm2 = 3;
};

// A scan's ridges by a difference of Gaussians: the baseline that the networks are measured
// against.
[[nodiscard]] cv::Mat1b DogCurves(const HeightMap& relief, const DogOptions& options = {});

// A drawing's ridges are its lines.
[[nodiscard]] CurveSegmentation TraceDrawing(const HeightMap& relief);

// The centre lines of a mask's strokes: one pixel wide, and connected as the strokes are.
[[nodiscard]] cv::Mat1b Skeleton(const cv::Mat1b& strokes);

}  // namespace ostraca
