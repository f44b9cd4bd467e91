#pragma once

// Stage 3 of a pattern search: the final score of each candidate on the shortlist.

#include <memory>
#include <optional>
#include <vector>

#include "features/pattern/pair_match.h"
#include "matching/pattern/options.h"
#include "store/archive.h"
#include "store/feature_store.h"

namespace ostraca {

struct Hit {
  LiveObject found;
  double score = 0;
  PairMatch match;  // The Chamfer re-ranker gives only its warp.

  // The evidence once the rest of the archive is considered, and its E-value; see context.h.
  double log_odds = 0;
  double support = 0;  // The part of that which is due to the sherd's neighbours.
  std::optional<double> e_value;
  double chamfer_mm = 0;
  double overlap_mm2 = 0;
};

// What a search compares candidates with. The referents must outlive the search.
struct PatternQuery {
  const Pattern& pattern;
  const CurveSegmentation& segmentation;
  Kind candidate_kind;
  LiveObject stored;     // Zeros for a file. The serial is 0 too if its stored pattern is stale.
  bool is_part = false;  // A marked region of that file or object.
};

[[nodiscard]] Hit MakeHit(const LiveObject& found, const PairMatch& match);

// Scores a candidate from the pair alone, so that no earlier stage affects the score.
class Reranker {
 public:
  virtual ~Reranker() = default;
  // Nullopt if the two cannot be aligned. Safe to call from several threads.
  [[nodiscard]] virtual std::optional<Hit> Score(const LiveObject& object) const = 0;
};

// By registration and the pair network, or by Chamfer distance, as `options.rank` says.
[[nodiscard]] std::unique_ptr<Reranker> MakeReranker(const FeatureStore& store,
                                                     const PatternQuery& query,
                                                     const SearchOptions& options);

// Best first, with ties in the order of their keys.
void SortByScore(std::vector<Hit>& hits);

// The candidates that can be aligned, in that order.
[[nodiscard]] std::vector<Hit> Rerank(const std::vector<LiveObject>& candidates,
                                      const Reranker& reranker, const TaskContext& task);

}  // namespace ostraca
