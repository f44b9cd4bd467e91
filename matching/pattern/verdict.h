#pragma once

#include <array>

#include "matching/pattern/match_quality.h"

namespace ostraca {

// From the surest down. A match claims the same design, which need not be the same paddle.
enum class Verdict { kMatch, kUncertain, kNone };
constexpr auto EnumNames(Verdict /*tag*/) { return std::array{"match", "uncertain", "none"}; }

// How many of `candidates` unrelated patterns are expected to score as high on as large an overlap.
[[nodiscard]] double EValue(double score, const MatchQuality& evidence, double candidates);

[[nodiscard]] Verdict VerdictOf(double chance_hits);

}  // namespace ostraca
