#pragma once

#include <optional>
#include <vector>

#include "features/pattern/pattern.h"
#include "matching/pattern/options.h"
#include "matching/pattern/registration.h"

namespace ostraca {

struct ScoredRegistration {
  Registration fit;
  double score = 0;
};

// Compares one query with any number of patterns. A sherd is always laid on a drawing, never the
// other way, so a pair has one score whichever of the two was asked for.
class Matcher {
 public:
  // Both must outlive it.
  Matcher(const Pattern& query, const SearchOptions& options);

  // Safe to call from several threads.
  [[nodiscard]] std::optional<ScoredRegistration> Match(const Pattern& other) const;

  // Where another stroke of the same design clearly covers the rest of an overstamped sherd. One of
  // the two must be a drawing, and `first` their best fit.
  [[nodiscard]] std::optional<FreeFormDeformation> FindSecondImpression(
      const Pattern& other, const FreeFormDeformation& first) const;

 private:
  const Pattern* query_;
  const SearchOptions* options_;
  std::vector<MovingImage> probes_;  // Of the query and its mirror image, unless it is a drawing.
};

}  // namespace ostraca
