#include "evaluation/curve_scores.h"

#include <opencv2/core.hpp>

namespace ostraca {

CurveScores CompareCurves(const cv::Mat1b& found, const cv::Mat1b& truth) {
  const auto ratio = [](double part, double whole) { return whole > 0 ? part / whole : 1; };
  const int both = cv::countNonZero(found & truth);
  const int found_area = cv::countNonZero(found);
  const int true_area = cv::countNonZero(truth);
  return {ratio(both, found_area), ratio(both, true_area), ratio(2 * both, found_area + true_area)};
}

CurveScores MeanScores(const std::vector<CurveScores>& scores) {
  CurveScores mean;
  const auto count = static_cast<double>(scores.size());
  for (const CurveScores& one : scores) {
    mean.precision += one.precision / count;
    mean.recall += one.recall / count;
    mean.f += one.f / count;
  }
  return mean;
}

}  // namespace ostraca
