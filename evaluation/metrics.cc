#include "evaluation/metrics.h"

#include <algorithm>
#include <opencv2/core.hpp>

namespace ostraca {

double AveragePrecision(const std::vector<bool>& is_relevant_by_rank, std::size_t relevant_count) {
  double sum = 0;
  double found = 0;
  for (double rank = 1; const bool is_relevant : is_relevant_by_rank) {
    if (is_relevant) sum += ++found / rank;
    ++rank;
  }
  return relevant_count == 0 ? 0 : sum / static_cast<double>(relevant_count);
}

std::vector<double> CumulativeMatchCurve(
    const std::vector<std::optional<std::size_t>>& ranks_from_1, std::size_t max_rank) {
  std::vector<double> curve(max_rank);
  for (std::size_t i = 0; i < max_rank && !ranks_from_1.empty(); ++i) {
    const auto found = std::ranges::count_if(
        ranks_from_1, [&](const auto& rank) { return rank && *rank <= i + 1; });
    curve[i] = static_cast<double>(found) / static_cast<double>(ranks_from_1.size());
  }
  return curve;
}

std::vector<StageRecall> MeasureRecallByStage(const SearchTrace& trace,
                                              const std::set<std::uint64_t>& relevant_keys) {
  std::vector<StageRecall> recalls;
  recalls.reserve(trace.stages.size());
  for (const SearchTrace::Stage& stage : trace.stages) {
    const auto kept = static_cast<double>(std::ranges::count_if(
        relevant_keys, [&](std::uint64_t key) { return std::ranges::count(stage.keys, key) > 0; }));
    recalls.push_back(
        {stage.name, relevant_keys.empty() ? 1 : kept / static_cast<double>(relevant_keys.size())});
  }
  return recalls;
}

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
