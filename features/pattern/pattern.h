#pragma once

#include "base/fields.h"
#include "features/pattern/local_features.h"
#include "features/pattern/phase_field.h"

namespace ostraca {

// A pattern's scores against a fixed cohort of unrelated patterns, for score normalisation.
struct CohortStats {
  // The mean of a sherd's best raw scores on the impostors (adaptive T-norm).
  float top_impostor_mean = 1;
  // How well impostor sherds score on this pattern (Z-norm): 1 for an ordinary design, and more for
  // one so large, dense or varied that part of it fits any sherd.
  float hubness = 1;
  OSTRACA_FIELDS(top_impostor_mean, hubness)
};

// All that a search needs of a sherd or a design.
struct Pattern {
  PhaseField field;
  LocalFeatures local_features;
  CohortStats cohort_stats;
  bool is_drawing = false;
  // The relative uncertainty of its scale, beyond the shrinkage of clay.
  double scale_range = 0;
  OSTRACA_FIELDS(field, local_features, cohort_stats, is_drawing, scale_range)
};

}  // namespace ostraca
