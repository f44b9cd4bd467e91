#pragma once

// Stage 3 of a pattern search: the final score of each candidate on the shortlist.

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "geometry/sim2.h"
#include "matching/pattern/options.h"
#include "query/pattern/retrieve.h"
#include "store/feature_store.h"

namespace ostraca {

struct Hit {
  LiveObject found;
  double score = 0;
  FreeFormDeformation warp;  // From the moving pattern to the fixed one; see Orient.
  double chamfer_mm = 0;
  double overlap_mm2 = 0;
  // The Chamfer re-ranker gives none of these.
  std::optional<double> mean_ncc;                        // See MatchQuality::mean_ncc.
  std::optional<double> e_value;                         // See EValue.
  std::optional<FreeFormDeformation> second_impression;  // See Matcher::FindSecondImpression.
};

struct RerankOptions {
  SearchOptions search;
  // Looking for a second impression costs half a registration, and in a large collection many hits
  // pass this score by chance. So after the first few hits it also takes a verdict other than none.
  double second_impression_min_score = 1;
  std::size_t second_impression_top = 3;
};

// What a re-ranker compares candidates with. The referents must outlive the re-ranker.
struct PatternQuery {
  const Pattern& pattern;
  const CurveSegmentation& segmentation;
  Kind candidate_kind;
  std::size_t num_in_scope;
};

// Scores a candidate from the pair alone, so that no earlier stage affects the score.
class Reranker {
 public:
  virtual ~Reranker() = default;
  // Nullopt if the two cannot be aligned. Safe to call from several threads.
  [[nodiscard]] virtual std::optional<Hit> Score(const LiveObject& object) const = 0;
  // Adds what is too costly to compute for any but the final hits.
  virtual void Annotate(std::vector<Hit>& /*hits*/, const TaskContext& /*task*/) const {}
};

// By phase-based registration or by Chamfer distance, as `options.search.rank` says.
[[nodiscard]] std::unique_ptr<Reranker> MakeReranker(const FeatureStore& store,
                                                     const PatternQuery& query,
                                                     const RerankOptions& options);

// The best `top`, with ties in the order of their keys. No object may occur twice in `candidates`.
[[nodiscard]] std::vector<Hit> Rerank(const std::vector<Candidate>& candidates,
                                      const Reranker& reranker, std::size_t top,
                                      const TaskContext& task);

}  // namespace ostraca
