#include "matching/pattern/verdict.h"

#include <algorithm>
#include <cmath>

namespace ostraca {

double EValue(double score, const MatchQuality& evidence, double candidates) {
  // A small library is no safer: most designs are not in it, and some of those are much alike.
  constexpr double kFewestCandidates = 100;
  // The upper tail of wrong pairs, as `benchmark-calibration` fits it on simulated sherds.
  const double log_chance = 1.02 - 10.78 * std::log(score) - 5.97 * evidence.agreement -
                            0.39 * std::log(evidence.overlap_mm2 / 1000);
  return std::max(candidates, kFewestCandidates) * std::min(1.0, std::exp(log_chance));
}

Verdict VerdictOf(double chance_hits) {
  // About one search in twenty, for a design that is not there, should end in a match.
  constexpr double kMostForMatch = 0.05;
  // Beyond this a hit is just what chance was expected to bring.
  constexpr double kMostForUncertain = 1;
  if (chance_hits <= kMostForMatch) return Verdict::kMatch;
  return chance_hits <= kMostForUncertain ? Verdict::kUncertain : Verdict::kNone;
}

}  // namespace ostraca
