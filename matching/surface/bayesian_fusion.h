#pragma once

// Bayesian integration of point similarity and segment similarity (Itskovich and Tal 2011, section
// 5; algorithm 1, step 3).

#include <cstddef>
#include <opencv2/core/mat.hpp>
#include <vector>

namespace ostraca {

// The hypothesis that salient point `from` of A matches salient point `to` of B.
struct Correspondence {
  std::size_t from = 0;
  std::size_t to = 0;
  double probability = 0;
};

// P(v in A_i), for a point that lies where segments meet.
struct Membership {
  int segment = 0;
  double weight = 1;
};

struct SegmentEvidence {
  std::vector<std::vector<Membership>> segments_of_a;  // For each salient point, heaviest first.
  std::vector<int> segment_of_b;
  std::vector<double> fractions_of_b;  // Each segment's fraction of B's area: the paper's beta.
  cv::Mat1d matches;                   // P(A_i B_j).
};

// Each point's most probable correspondence, or one of probability 0 if it has none.
[[nodiscard]] std::vector<Correspondence> MostProbable(const std::vector<Correspondence>& all,
                                                       std::size_t points);

// The paper's naive approach: each probability times that of its segments.
[[nodiscard]] std::vector<Correspondence> PlainProduct(std::vector<Correspondence> all,
                                                       const SegmentEvidence& evidence);

// Equations 3 to 8. Probabilities must be below 1. Each other point's state is its most probable
// correspondence. Unlike the paper, this does not finally normalise over a point's matches: that
// changes no point's best match, and would make every candidate region look certain.
[[nodiscard]] std::vector<Correspondence> FuseCorrespondences(std::vector<Correspondence> all,
                                                              const SegmentEvidence& evidence);

}  // namespace ostraca
