#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/fields.h"

namespace ostraca {

// Pixel-wise precision, recall and F-measure of a curve segmentation (Lu et al. 2018).
struct CurveScores {
  double precision = 0;
  double recall = 0;
  double f = 0;
  OSTRACA_FIELDS(precision, recall, f)
};

// A ratio that would be 0 / 0, because a mask is empty, is 1.
[[nodiscard]] CurveScores CompareCurves(const cv::Mat1b& found, const cv::Mat1b& truth);

// The mean over images, not over pixels, as in the paper.
[[nodiscard]] CurveScores MeanScores(const std::vector<CurveScores>& scores);

}  // namespace ostraca
