#pragma once

#include <array>
#include <cstddef>

#include "base/fields.h"

namespace ostraca {

enum class PatternReranker {
  kFit,      // Phase-based registration; see registration.h.
  kChamfer,  // The baseline of Lu et al. It is always exhaustive, and rigid.
};
constexpr auto EnumNames(PatternReranker /*tag*/) { return std::array{"fit", "chamfer"}; }

inline constexpr double kWidestScaleRange = 0.6;

struct SearchOptions {
  std::size_t top = 10;
  // Clay shrinks by up to about this fraction, which varies from pot to pot.
  double scale_range = 0.07;
  // A drawing may show the paddle rather than its impression.
  bool mirror = false;
  // Re-ranks every candidate. The earlier stages only select, so the scores are the same.
  bool exhaustive = false;
  PatternReranker rank = PatternReranker::kFit;
  OSTRACA_FIELDS(top, scale_range, mirror, exhaustive, rank)
};

}  // namespace ostraca
