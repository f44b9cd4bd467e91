#pragma once

#include <cstddef>
#include <vector>

#include "base/int8_gemm.h"

namespace ostraca {

// A putative match between two keypoints, by their indices.
struct FeatureMatch {
  float similarity = 0;
  std::size_t from = 0;
  std::size_t to = 0;
  bool is_flipped = false;  // `from` matches when rotated by 180°.
};

// Brute-force matching by dot product, best first. Each descriptor of `from` gives at most four
// matches as it is, and four when rotated by 180°.
[[nodiscard]] std::vector<FeatureMatch> MatchDescriptors(const PackedCodes& from, const Codes& to,
                                                         std::size_t max_matches);

}  // namespace ostraca
