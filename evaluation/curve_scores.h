#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/fields.h"

namespace ostraca {

// How well found curves cover the true ones, pixel by pixel.
struct CurveScores {
  double precision = 0;
  double recall = 0;
  double f = 0;
  OSTRACA_FIELDS(precision, recall, f)
};

// Where there is nothing to find, or nothing was found, the share that would be 0 / 0 is 1.
[[nodiscard]] CurveScores CompareCurves(const cv::Mat1b& found, const cv::Mat1b& truth);

// Each image counts the same, as in Lu et al.
[[nodiscard]] CurveScores MeanOf(const std::vector<CurveScores>& scores);

}  // namespace ostraca
