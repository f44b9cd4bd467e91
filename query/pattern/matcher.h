#pragma once

#include <optional>
#include <vector>

#include "features/pattern/pattern.h"
#include "query/fit/fit.h"
#include "query/pattern/options.h"

namespace ostraca {

struct ScoredFit {
  Fit fit;
  double score = 0;
};

// Compares one query with any number of patterns. A sherd is always laid on a drawing, never the
// other way, so a pair has one score whichever of the two was asked for.
class Matcher {
 public:
  // Both must outlive it.
  Matcher(const Pattern& query, const SearchOptions& options);

  // Safe to call from several threads.
  [[nodiscard]] std::optional<ScoredFit> Match(const Pattern& other) const;

  // Where another stroke of the same design clearly covers the rest of an overstamped sherd. One of
  // the two must be a drawing, and `first` their best fit.
  [[nodiscard]] std::optional<Warp> SecondStroke(const Pattern& other, const Warp& first) const;

 private:
  const Pattern* query_;
  const SearchOptions* options_;
  std::vector<Probe> probes_;  // Of the query and its mirror image, unless it is a drawing.
};

}  // namespace ostraca
