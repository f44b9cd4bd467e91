#pragma once

#include <array>

#include "query/fit/evidence.h"

namespace ostraca {

// From the surest down. A match claims the same design, which need not be the same paddle.
enum class Verdict { kMatch, kUncertain, kNone };
constexpr auto EnumNames(Verdict /*tag*/) { return std::array{"match", "uncertain", "none"}; }

// How many of `candidates` unrelated patterns are expected to score as high on as large an overlap.
[[nodiscard]] double ChanceHits(double score, const Evidence& evidence, double candidates);

[[nodiscard]] Verdict VerdictOf(double chance_hits);

}  // namespace ostraca
