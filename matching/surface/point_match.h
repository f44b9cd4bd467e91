#pragma once

#include <vector>

#include "matching/surface/bayesian_fusion.h"
#include "matching/surface/region.h"

namespace ostraca {

// Similarity of salient points (Itskovich and Tal 2011, section 3; algorithm 1, step 1.3). The
// probability is 1 / (epsilon + descriptor distance), normalised with a term for having no match.
[[nodiscard]] std::vector<Correspondence> MatchPoints(const Region& a, const Region& b);

}  // namespace ostraca
