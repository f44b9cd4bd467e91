#pragma once

#include <vector>

#include "base/bytes.h"
#include "features/pattern/pattern.h"
#include "matching/pattern/moving_image.h"

namespace ostraca {

// Simulated patterns that match nothing, for score normalisation. The set is fixed and is no part
// of any archive, so a pair's score does not depend on what else is stored.
struct ImpostorCohort {
  std::vector<Pattern> designs;
  std::vector<Pattern> sherds;  // Stamped with designs other than those above.
  float mean_design_hubness = 1;
  OSTRACA_FIELDS(designs, sherds, mean_design_hubness)

  std::vector<MovingImage> moving_images;  // Of the sherds; rebuilt on loading.
};

// The contents of decoys.bin, which the build writes to the program's data folder.
[[nodiscard]] Bytes MakeCohortFile();

// Reads that file, once.
[[nodiscard]] const ImpostorCohort& LoadCohort();

}  // namespace ostraca
