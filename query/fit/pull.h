#pragma once

#include <algorithm>
#include <cmath>

#include "features/pattern/pose.h"
#include "query/fit/probe.h"

namespace ostraca {

// A sample's term in a Gauss-Newton step: it would move `force / stiffness` millimetres across its
// ridges to come into phase with the wave under it. Along its ridges it is free to slide.
struct Pull {
  float stiffness = 0;
  float force = 0;
};

// `turn` is the unit vector of the angle that the sample is turned by.
[[nodiscard, gnu::always_inline]] inline Pull PullOn(const Sample& sample, const Wave& under,
                                                     const cv::Vec2f& turn) {
  const float odd = under.odd.dot(Turned(sample.across, turn));
  const float cosine = sample.wave.even * under.even + sample.odd * odd;
  const float sine = sample.wave.even * odd - sample.odd * under.even;
  const float size = std::sqrt(cosine * cosine + sine * sine);
  // Ridges that cross, or lie on grooves, are likely of another impression and have little say.
  const float parallel = Turned(sample.wave.across2, Turned(turn, turn)).dot(under.across2);
  const float say = sample.wave.weight * under.weight * std::max(0.0F, parallel + 0.1F) *
                    (1 + 0.6F * cosine / (size + 1e-6F));
  // The sine falls short of the angle, so a full step would too.
  constexpr float kOverstep = 1.2F;
  return {say * size * under.rad_per_mm * under.rad_per_mm,
          kOverstep * say * sine * under.rad_per_mm};
}

}  // namespace ostraca
