#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

#include "base/fields.h"
#include "features/pattern/finish.h"
#include "geometry/sim2.h"

namespace ostraca {

// What comparing two patterns gives. It depends on those two alone.
struct PairMatch {
  static constexpr int kInlierCellMm = 4;

  // The evidence that they show one design, by the re-ranker. It is the same from either end.
  float log_odds = 0;
  FreeFormDeformation warp;  // From the moving pattern to the fixed one; see Orient.
  // Of another stroke of the paddle, if one clearly covers the rest of an overstamped sherd.
  std::optional<FreeFormDeformation> second_impression;
  float mean_ncc = 0;  // See MatchQuality.
  // The regular finish of either pattern, if one of them has one.
  Finish finish = Finish::kComplicatedStamped;
  // For each cell of the moving pattern, how much of it the first impression explains, up to 255.
  cv::Mat1b inliers;
  bool side_in_doubt = false;  // Of either pattern.
  OSTRACA_FIELDS(log_odds, warp, second_impression, mean_ncc, finish, inliers, side_in_doubt)
};

}  // namespace ostraca
