#include "features/pattern/describe.h"

namespace ostraca {

Pattern Describe(const ExtractedObject& object) {
  // Printing, photocopying and scanning a drawing can change its size by this much.
  constexpr double kApproximateScaleRange = 0.15;
  Pattern pattern{.field = ComputePhaseField(object.segmentation),
                  .is_drawing = object.findings.kind == Kind::kDesign,
                  .scale_range = object.findings.approximate_scale ? kApproximateScaleRange : 0,
                  .side_in_doubt = object.findings.side_in_doubt};
  pattern.local_features =
      ExtractLocalFeatures(pattern.field, {.scale_range = pattern.scale_range});
  if (!pattern.is_drawing) pattern.finish = ClassifyFinish(object.segmentation.height_map);
  return pattern;
}

}  // namespace ostraca
