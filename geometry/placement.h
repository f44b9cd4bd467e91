#pragma once

#include "base/fields.h"

namespace ostraca {

// Where a sherd lies on a design, or on another sherd, as people see it. The centre of its face
// lands `x_mm` right and `y_mm` down from the corner of the drawing's picture, or from the centre
// of the other's face. It is mirrored first, then turned.
struct Placement {
  double x_mm = 0;
  double y_mm = 0;
  double turn_deg = 0;  // Clockwise.
  double scale = 1;
  bool mirrored = false;
  OSTRACA_FIELDS(x_mm, y_mm, turn_deg, scale, mirrored)
};

}  // namespace ostraca
