#pragma once

// Section 5 of Itskovich and Tal: what the segments, and a salient point's neighbours, say of its
// correspondences.

#include <cstddef>
#include <opencv2/core/mat.hpp>
#include <vector>

namespace ostraca {

// That salient point `to` of B is salient point `from` of A.
struct Correspondence {
  std::size_t from = 0;
  std::size_t to = 0;
  double probability = 0;
};

// P(v in A_i), for a point that lies where segments meet.
struct Membership {
  int segment = 0;
  double share = 1;
};

struct Segmentation {
  std::vector<std::vector<Membership>> of_a;  // For each salient point, the greatest share first.
  std::vector<int> of_b;
  std::vector<double> areas_of_b;  // The paper's beta: each segment's share of B.
  cv::Mat1d matches;               // P(A_i B_j).
};

// Each point's likeliest correspondence, or one of no probability if it has none.
[[nodiscard]] std::vector<Correspondence> Likeliest(const std::vector<Correspondence>& all,
                                                    std::size_t points);

// The naive approach: each probability times that of its segments.
[[nodiscard]] std::vector<Correspondence> PlainProduct(std::vector<Correspondence> all,
                                                       const Segmentation& segmentation);

// Equations 3 to 8. Every probability must be under 1. The state of each other point is its
// likeliest correspondence. The results are not normalised over a point's matches, as the paper's
// last step does: that would leave each point's best match the same, and make every place look
// sure.
[[nodiscard]] std::vector<Correspondence> Fuse(std::vector<Correspondence> all,
                                               const Segmentation& segmentation);

}  // namespace ostraca
