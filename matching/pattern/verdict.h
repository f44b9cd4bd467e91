#pragma once

#include <array>

#include "matching/pattern/match_quality.h"

namespace ostraca {

// Most confident first. A match claims the same design, which need not be the same paddle.
enum class Verdict { kMatch, kUncertain, kNone };
constexpr auto EnumNames(Verdict /*tag*/) { return std::array{"match", "uncertain", "none"}; }

// The expected number of false hits, as in BLAST (Altschul et al. 1990): how many of `candidates`
// unrelated patterns would score as high with the same overlap and mean NCC.
[[nodiscard]] double EValue(double score, const MatchQuality& quality, double candidates);

[[nodiscard]] Verdict ClassifyEValue(double e_value);

}  // namespace ostraca
