#pragma once

#include "features/scan/height_map.h"

namespace ostraca {

struct DogOptions {
  // The two sigmas. They pass ridge periods of 2 to 9 mm, the range of carved paddles.
  double narrow_mm = 0.5;
  double wide_mm = 1.6;
  // As a fraction of the sherd's typical filter response (its 70th percentile).
  double threshold = 0.15;
  double min_area_mm2 = 3;  // Smaller blobs are grains of temper.
};

// Segments ridges with a thresholded difference of Gaussians (DoG), the baseline that Lu et al.
// (2018) and our benchmarks compare the networks with.
[[nodiscard]] cv::Mat1b DogCurves(const HeightMap& height_map, const DogOptions& options = {});

}  // namespace ostraca
