#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "features/pattern/pattern.h"
#include "matching/pattern/options.h"
#include "matching/pattern/registration.h"

namespace ostraca {

struct ScoredRegistration {
  Registration registration;
  double score = 0;  // See NormalizeScore.
};

struct SecondImpressionOptions {
  // The rest of the sherd must correlate closely, and score nearly as high as the whole sherd does
  // on its best impostors.
  float min_mean_ncc = 0.6F;
  double min_score = 0.8;
  // An impression that is so clear is among the first few hypotheses.
  RegistrationOptions registration{.num_similarity_refinements = 16, .num_deformations = 2};
};

// Registers and scores one query against any number of candidates; see Orient for which of a pair
// moves. Safe to call from several threads.
class Matcher {
 public:
  // `query` must outlive the matcher.
  Matcher(const Pattern& query, const SearchOptions& options);

  [[nodiscard]] std::optional<ScoredRegistration> Match(const Pattern& candidate) const;

  // For an overstamped sherd: removes the inliers of `first`, the pair's best warp, and registers
  // the rest to the same design. One of the two patterns must be a drawing.
  [[nodiscard]] std::optional<FreeFormDeformation> FindSecondImpression(
      const Pattern& candidate, const FreeFormDeformation& first,
      const SecondImpressionOptions& options = {}) const;

 private:
  // Of a pattern and then, on request, of its mirror image.
  using MovingImages = std::shared_ptr<const std::vector<MovingImage>>;
  [[nodiscard]] MovingImages Prepare(const Pattern& moving) const;

  const Pattern* query_;
  SearchOptions options_;
  MovingImages query_images_;  // Prepared once if the query is what moves.
};

}  // namespace ostraca
