#pragma once

#include "base/fields.h"
#include "features/pattern/field.h"
#include "features/pattern/patches.h"

namespace ostraca {

// How a pattern fares with patterns that have nothing to do with it.
struct Chance {
  // The evidence that a sherd gathers on those that suit it best.
  float rival = 1;
  // How much they gather when they are laid on it: 1 for an ordinary design, and more for one that
  // is large, dense or varied enough to offer something to any sherd.
  float lure = 1;
  OSTRACA_FIELDS(rival, lure)
};

// All that a search needs of a sherd or a design.
struct Pattern {
  Field field;
  Patches patches;
  Chance chance;
  bool is_drawing = false;
  // How far its size may be from the truth, as a share, beyond what clay shrinks.
  double scale_range = 0;
  OSTRACA_FIELDS(field, patches, chance, is_drawing, scale_range)
};

}  // namespace ostraca
