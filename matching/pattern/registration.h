#pragma once

// Coarse-to-fine registration of two patterns: pose hypotheses from descriptor matches, refinement
// of a similarity transform, free-form deformation, and scoring by local correlation.

#include <cstddef>
#include <optional>

#include "features/pattern/pattern.h"
#include "geometry/sim2.h"
#include "matching/pattern/match_quality.h"
#include "matching/pattern/moving_image.h"
#include "matching/pattern/refinement.h"

namespace ostraca {

// How many hypotheses enter each refinement, at most. A quarter of the similarities are finished.
struct RefinementCounts {
  std::size_t similarities;
  std::size_t deformations;
};

struct RegistrationOptions {
  RefinementCounts first{32, 4};
  RefinementCounts second{12, 1};
  // A pose is deformed only if its coarse score is at least this share of the best.
  float min_score_share = 0.75F;
  // The quick schedule, which ranks pairs as well as the careful one.
  DeformationSchedule schedule{20, 1.4F, 1};
  // Smaller overlaps match almost anything by chance.
  float min_overlap_mm2 = 60;
  // Raw score lost per mm² of strain. A wrong design needs more deformation than the right one.
  float strain_cost = 5;
  // The part of the sherd that correlates this well belongs to the first impression.
  float min_inlier_ncc = 0.5F;
};

// The alignment of one stroke of a paddle.
struct Impression {
  FreeFormDeformation warp;  // From the moving pattern to the fixed one.
  MatchQuality quality;      // With the cost of the strain subtracted.
  float strain = 0;          // See DeformationResult.
  // A soft count of the distinct poses that fit nearly as well. Plain nested curves have many.
  float ambiguity = 0;
};

struct Registration {
  Impression first;
  // The best alignment of the rest of the sherd, which may be overstamped. Usually there is one,
  // however poor.
  std::optional<Impression> second;
};

// The best alignment, or nullopt if none overlaps enough. Safe to call from several threads.
[[nodiscard]] std::optional<Registration> Register(const MovingImage& moving, const Pattern& fixed,
                                                   const RegistrationOptions& options = {});

}  // namespace ostraca
