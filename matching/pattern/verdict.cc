#include "matching/pattern/verdict.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>

namespace ostraca {

namespace {

// A wrong pair reaches log-odds of x with the probability exp(intercept - slope * x).
struct Tail {
  double intercept;
  double slope;
};

// By SearchKind, as `benchmark-calibration` fits them; docs/performance.md says on what.
constexpr std::array<Tail, 6> kTails{{
    {-5.98, 1.11},  // identify
    {-6.42, 0.97},  // find DESIGN
    {-8.65, 2.38},  // find SHERD
    {-6.22, 1.22},  // identify, marked
    {-7.85, 0.99},  // find DESIGN, marked
    {-8.73, 1.97},  // find SHERD, marked
}};

}  // namespace

double ToScore(double log_odds) {
  // Softplus, shifted so that even odds give 1.
  return std::log1p((std::numbers::e - 1) * std::exp(std::min(log_odds / 4, 100.0)));
}

double EValue(double log_odds, SearchKind kind, double candidates) {
  // A small library is no safer: most designs are not in it, and some of those are much alike.
  constexpr double kMinCandidates = 100;
  const auto [intercept, slope] = kTails.at(static_cast<std::size_t>(kind));
  return std::max(candidates, kMinCandidates) *
         std::min(1.0, std::exp(intercept - slope * log_odds));
}

Verdict ClassifyEValue(double e_value) {
  // Aims at a false match in one search in twenty, when the true design is absent.
  constexpr double kMaxForMatch = 0.05;
  // Above this, such a hit is expected by chance.
  constexpr double kMaxForUncertain = 1;
  if (e_value <= kMaxForMatch) return Verdict::kMatch;
  return e_value <= kMaxForUncertain ? Verdict::kUncertain : Verdict::kNone;
}

}  // namespace ostraca
