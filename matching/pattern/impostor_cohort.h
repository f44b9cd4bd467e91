#pragma once

#include <vector>

#include "base/bytes.h"
#include "features/pattern/pattern.h"
#include "matching/pattern/moving_image.h"

namespace ostraca {

// A fixed set of simulated patterns that match nothing, to measure chance against. Being fixed, and
// no part of any archive, they leave a pair's score the same whatever else is stored.
struct ImpostorCohort {
  std::vector<Pattern> designs;
  std::vector<Pattern> sherds;  // Of other designs, each with its own chance on those above.
  float usual_lure = 1;
  OSTRACA_FIELDS(designs, sherds, usual_lure)

  std::vector<MovingImage> probes;  // Of the sherds. They are not in the file.
};

// The file that the build leaves among the program's data.
[[nodiscard]] Bytes MakeDecoysFile();

// Reads that file, once.
[[nodiscard]] const ImpostorCohort& LoadCohort();

}  // namespace ostraca
