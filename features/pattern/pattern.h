#pragma once

#include "base/fields.h"
#include "features/pattern/finish.h"
#include "features/pattern/local_features.h"
#include "features/pattern/phase_field.h"

namespace ostraca {

// All that a search needs of a sherd or a design.
struct Pattern {
  PhaseField field;
  LocalFeatures local_features;
  Finish finish = Finish::kComplicatedStamped;
  bool is_drawing = false;
  // The relative uncertainty of its scale, beyond the shrinkage of clay.
  double scale_range = 0;
  bool side_in_doubt = false;  // See ScanMetadata.
  OSTRACA_FIELDS(field, local_features, finish, is_drawing, scale_range, side_in_doubt)
};

}  // namespace ostraca
