#pragma once

#include <cmath>
#include <numbers>

namespace ostraca {

// What is left of a marking if it, or what it is compared with, is broken: all that lies short of a
// straight line, in one of twelve directions. Remnant 0 is the whole.
struct OcclusionMask {
  static constexpr unsigned kCount = 13;

  unsigned number = 0;

  [[nodiscard]] bool IsWhole() const { return number == 0; }

  // How far a place lies towards the break. A break that takes a third of a disc is at 0.26 radii.
  [[nodiscard]] float Towards(float x, float y) const {
    if (IsWhole()) return -1e9F;
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(number) / (kCount - 1);
    return x * std::cos(angle) + y * std::sin(angle);
  }

  // Half of anything agrees with something by chance, so its shortcomings count for more.
  [[nodiscard]] float PenalizedScore(float correlation) const {
    return IsWhole() ? correlation : 1 - 1.1F * (1 - correlation);
  }
};

}  // namespace ostraca
