#pragma once

// Metrics of retrieval and of curve segmentation.

#include <cstddef>
#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/fields.h"
#include "query/trace.h"

namespace ostraca {

// The mean, over all `relevant_count` relevant items, of the precision at each one's rank. An item
// that the ranking lacks counts as 0, and so does a query with no relevant item.
[[nodiscard]] double AveragePrecision(const std::vector<bool>& is_relevant_by_rank,
                                      std::size_t relevant_count);

// The cumulative match characteristic (CMC): element i is the fraction of queries whose true match
// has rank i + 1 or better. A query without a rank is a miss. All zero if there are no queries.
[[nodiscard]] std::vector<double> CumulativeMatchCurve(
    const std::vector<std::optional<std::size_t>>& ranks_from_1, std::size_t max_rank);

struct StageRecall {
  std::string stage;
  double recall = 0;
};

// The fraction of the relevant records that each stage of a search kept, which shows where they
// were lost. It is 1 if none is relevant.
[[nodiscard]] std::vector<StageRecall> MeasureRecallByStage(
    const SearchTrace& trace, const std::set<std::uint64_t>& relevant_keys);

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
