#pragma once

#include "base/fields.h"

namespace ostraca {

// A sherd's pose on a design or on another sherd, as reported to users. The centre of its face lies
// `x_mm` right and `y_mm` down from the corner of the drawing's image, or from the centre of the
// other sherd's face. Mirroring comes before rotation.
struct Placement {
  double x_mm = 0;
  double y_mm = 0;
  double turn_deg = 0;  // Clockwise.
  double scale = 1;
  bool mirrored = false;
  OSTRACA_FIELDS(x_mm, y_mm, turn_deg, scale, mirrored)
};

}  // namespace ostraca
