#include "query/pattern/describe.h"

#include "query/pattern/chance.h"
#include "query/pattern/decoys.h"

namespace ostraca {

Pattern Describe(const Part& part) {
  // Printing, photocopying and scanning a drawing can change its size by this much.
  constexpr double kApproximateScaleRange = 0.15;
  Pattern pattern{.field = FieldOf(part.tracing),
                  .is_drawing = part.findings.kind == Kind::kDesign,
                  .scale_range = part.findings.approximate_scale ? kApproximateScaleRange : 0};
  pattern.patches = CutPatches(pattern.field, {.scale_range = pattern.scale_range});
  if (!pattern.is_drawing) pattern.chance = ChanceOnDecoys(pattern, TheDecoys());
  pattern.chance.lure = LureOf(pattern, TheDecoys());
  return pattern;
}

}  // namespace ostraca
