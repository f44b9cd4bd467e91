#pragma once

#include <optional>
#include <vector>

#include "features/pattern/pair_match.h"
#include "features/pattern/pattern.h"
#include "matching/pattern/moving_image.h"
#include "matching/pattern/options.h"

namespace ostraca {

// Registers and scores one query against any number of candidates; see Orient for which of a pair
// moves. Safe to call from several threads.
class Matcher {
 public:
  // `query` must outlive the matcher.
  Matcher(const Pattern& query, const SearchOptions& options);

  // Two sherds are registered in both directions, and get the mean of the two log-odds. `reverse`
  // then gets their match as the candidate's own search would give it.
  [[nodiscard]] std::optional<PairMatch> Match(const Pattern& candidate,
                                               PairMatch* reverse = nullptr) const;

 private:
  // Of a pattern and then, on request, of its mirror image.
  using MovingImages = std::vector<MovingImage>;
  [[nodiscard]] MovingImages Prepare(const Pattern& moving) const;

  const Pattern* query_;
  SearchOptions options_;
  MovingImages query_images_;  // Empty for a drawing, which never moves.
};

// Whether two drawings show one design, as two copies or two people's drawings of it do. Either may
// be a part.
[[nodiscard]] bool AreOneDesign(const Pattern& a, const Pattern& b);

// The deformation that fits best near a given pose, rather than anywhere. It has no log-odds.
// `warp` must have no displacements, and be mirrored about the width of the moving phase field.
[[nodiscard]] PairMatch MatchNear(const Pattern& moving, const Pattern& fixed,
                                  const FreeFormDeformation& warp, cv::Point2f anchor_mm);

}  // namespace ostraca
