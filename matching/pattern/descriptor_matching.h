#pragma once

#include <cstddef>
#include <vector>

#include "base/int8_gemm.h"

namespace ostraca {

// Two patches that are alike, by their numbers.
struct FeatureMatch {
  float similarity = 0;
  std::size_t from = 0;
  std::size_t to = 0;
  bool is_reversed = false;  // The first is taken the other way along its ridge.
};

// The `most` that are most alike, best first, with up to four for each patch of `from` either way.
[[nodiscard]] std::vector<FeatureMatch> MatchDescriptors(const PackedCodes& from, const Codes& to,
                                                         std::size_t most);

}  // namespace ostraca
