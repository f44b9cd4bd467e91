#pragma once

// Weighs each hit by what else the archive knows. A sherd has one design, so designs compete for
// it; and sherds that match each other are likely to share theirs.

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "query/pattern/rerank.h"
#include "store/match_graph.h"

namespace ostraca {

// These were chosen on stamped sherds of real designs; docs/performance.md says which.
struct ContextOptions {
  // The share of its rivals' summed odds, as a logarithm, that a hit loses. The weak rivals matter
  // too: they say how well this sherd fits any design, as the cohort does in T-norm (Auckenthaler
  // et al. 2000).
  double rival_weight = 0.9;
  double min_rival_log_odds = -10;
  // A library of fewer designs than this says too little of that. The missing ones are taken to be
  // as strong as these log-odds, which is cautious.
  double full_library = 60;
  double missing_rivals_log_odds = 0;
  // So are all that are missing, if fewer than this many of a sherd's best are left as rivals.
  std::size_t min_rivals_kept = 7;
  // A rival that explains another part of the sherd may be of a second paddle, which is rare. It
  // counts as no stronger than this, if the two have less than this share of inliers in common.
  double max_other_stroke_log_odds = 2;
  double min_shared_inliers = 0.25;
  // Above this on one sherd, two drawings are checked for being of one design.
  double min_twin_log_odds = 0;
  // What a hit gains if all of its sherd's neighbours carry the design, and loses if none does.
  double max_support = 4;
  double max_opposition = 2;
  // The log-odds at which a link to a neighbour, and the neighbour's design, are as likely as not.
  double even_link_log_odds = 1;
  double even_design_log_odds = 1;
  // What a hit loses if either pattern has a regular finish.
  double finish_penalty = 1;
};

// Remembers AreOneDesign for stored designs, so that many searches may share it. Thread-safe.
class TwinMemo {
 public:
  [[nodiscard]] bool AreTwins(const FeatureStore& store, std::uint64_t serial,
                              std::uint64_t other_serial);

 private:
  std::mutex mutex_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, bool> answers_;
};

// Weighs the hits of one search. `archive` and `query` must outlive it.
class Weigher {
 public:
  Weigher(const Archive& archive, const PatternQuery& query, std::size_t num_in_scope,
          const ContextOptions& options = {},
          std::shared_ptr<TwinMemo> memo = std::make_shared<TwinMemo>());

  // Sets the `log_odds` and `support` of each hit of a round, which must be sorted by score. The
  // hits of earlier rounds are taken into account. A neighbour that `find` has not come to counts
  // against a hit, unless many more true hits are expected. Only then may a sherd be given again.
  void Weigh(std::span<Hit> round, bool has_more_to_come = false);

 private:
  void WeighDesigns(std::span<Hit> round);
  void WeighSherds(std::span<Hit> round, bool has_more_to_come);

  // The log-odds of a sherd's match with a design, against the other designs among its edges, which
  // are the best of `compared` designs.
  double Compete(const LiveObject& design, const PairMatch& match, const std::vector<Edge>& edges,
                 std::size_t compared);
  bool AreTwins(const LiveObject& design, const PairMatch& match, const Edge& rival);
  // The number of designs that the graph has compared a sherd with.
  [[nodiscard]] std::size_t CountCompared(const LiveObject& sherd) const;

  const Archive& archive_;
  const PatternQuery& query_;
  std::size_t num_in_scope_;
  ContextOptions options_;
  std::shared_ptr<TwinMemo> memo_;
  GraphCoverage coverage_;
  std::size_t designs_in_graph_ = 0;
  std::vector<Edge> designs_found_;  // By `identify`, so far.
  // Of each sherd that `find` has found so far, by its key: the log-odds after competition.
  std::map<std::uint64_t, double> sherds_found_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, bool> twins_;  // By the designs' keys.
};

}  // namespace ostraca
