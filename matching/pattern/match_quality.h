#pragma once

// Scores an alignment by local normalised cross-correlation (NCC) of the two phase fields.

#include "features/pattern/phase_field.h"
#include "geometry/sim2.h"
#include "matching/pattern/moving_image.h"

namespace ostraca {

// A sample's weight is 1 + gain * incoherence. Straight parallel ridges occur on every design, so
// they prove less than curls and junctions.
inline constexpr float kIncoherenceGain = 5;

struct MatchQuality {
  // The sum of weight * (max(ncc, 0)³ - 0.03): roughly the weighted area in mm² over which the
  // ridges agree. Being a sum, it keeps a small but perfect overlap from winning. Disagreement
  // costs little, since overstamping may have erased part of the impression.
  float raw_score = 0;
  float overlap_mm2 = 0;
  float mean_ncc = 0;  // The weighted mean over the overlap, from -1 to 1.
  cv::Mat1f ncc;       // At each fine sample of the moving image; 0 where it has none.
};

// `warp` must use the control grid of `moving`. Its mirroring is ignored: mirror `moving` instead.
[[nodiscard]] MatchQuality ScoreAlignment(const MovingImage& moving, const PhaseField& fixed,
                                          const FreeFormDeformation& warp);

}  // namespace ostraca
