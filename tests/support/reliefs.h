#pragma once

// Scores relief searches against labelled motifs.

#include <string>
#include <vector>

#include "evaluation/datasets.h"
#include "service/similar.h"
#include "synthetic/relief.h"

namespace ostraca {

[[nodiscard]] MotifLabel MakeMotifLabel(const std::string& object, const MotifGroundTruth& truth);

[[nodiscard]] SimilarRequest MakeSimilarRequest(const MotifLabel& query,
                                                const SimilarOptions& options = {});

// Whether the hit is centred within `radii` radii of the instance.
[[nodiscard]] bool IsOn(const SimilarHit& hit, const MotifLabel& instance, double radii = 0.5);

// For each of `others`, the rank (from 1) of the first hit on it, or 0 if there is none. A hit
// matches at most one, and hits on the query itself are skipped.
[[nodiscard]] std::vector<int> FindRanks(const std::vector<SimilarHit>& hits,
                                         const MotifLabel& query,
                                         const std::vector<MotifLabel>& others);

// Of the ranks above.
[[nodiscard]] double AveragePrecision(const std::vector<int>& ranks);

}  // namespace ostraca
