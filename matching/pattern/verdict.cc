#include "matching/pattern/verdict.h"

#include <algorithm>
#include <cmath>

namespace ostraca {

double EValue(double score, const MatchQuality& quality, double candidates) {
  // A small library is no safer: most designs are not in it, and some of those are much alike.
  constexpr double kMinCandidates = 100;
  // The upper tail of wrong pairs, as `benchmark-calibration` fits it on simulated sherds.
  const double log_p_value = 1.02 - 10.78 * std::log(score) - 5.97 * quality.mean_ncc -
                             0.39 * std::log(quality.overlap_mm2 / 1000);
  return std::max(candidates, kMinCandidates) * std::min(1.0, std::exp(log_p_value));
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
