#pragma once

#include <cstdint>

#include "synthetic/stroke.h"

namespace ostraca {

// What is carved, as opposed to how. It keeps roughly within the unit circle.
struct SubjectLayout {
  CarvedStrokes masses;    // They make the outline, and the higher covers the lower.
  CarvedStrokes features;  // Ridges, knobs and hollows on top of the masses.
  CarvedStrokes stems;  // Masses that run out of the circle, to whatever the subject is a part of.
};

// One carver's layout of a subject, from a grammar of fans, bundles, branches, symmetric and
// irregular bodies, and pairs of those. `hand` decides how many of a repeated part there are, which
// details are left out, and how far each part strays; see StyleJitter::variation.
[[nodiscard]] SubjectLayout LayOutSubject(std::uint64_t subject, double variation, Random& hand);

}  // namespace ostraca
