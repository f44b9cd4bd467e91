#pragma once

#include "base/fields.h"
#include "features/pattern/local_features.h"
#include "features/pattern/phase_field.h"

namespace ostraca {

// How a pattern fares with patterns that have nothing to do with it.
struct CohortStats {
  // The evidence that a sherd gathers on those that suit it best.
  float top_impostor_mean = 1;
  // How much they gather when they are laid on it: 1 for an ordinary design, and more for one that
  // is large, dense or varied enough to offer something to any sherd.
  float hubness = 1;
  OSTRACA_FIELDS(top_impostor_mean, hubness)
};

// All that a search needs of a sherd or a design.
struct Pattern {
  PhaseField field;
  LocalFeatures patches;
  CohortStats chance;
  bool is_drawing = false;
  // How far its size may be from the truth, as a share, beyond what clay shrinks.
  double scale_range = 0;
  OSTRACA_FIELDS(field, patches, chance, is_drawing, scale_range)
};

}  // namespace ostraca
