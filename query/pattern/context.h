#pragma once

// Weighs each hit by what else the archive knows. A sherd has one design, so designs compete for
// it; and sherds that match each other are likely to share theirs.

#include <span>

#include "query/pattern/rerank.h"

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
  int min_rivals_kept = 8;
  // A rival that explains another part of the sherd may be of a second paddle, which is rare. It
  // counts as no stronger than this, if the two have less than this share of inliers in common.
  double max_other_stroke_log_odds = 2;
  double min_shared_inliers = 0.25;
  // Above this on one sherd, two drawings are checked for being of one design.
  double min_twin_log_odds = 0;
  // What a hit gains if all of its sherd's neighbours carry the design, and loses if none does.
  double max_support = 3;
  double max_opposition = 3;
  // The log-odds at which a link to a neighbour, and the neighbour's design, are as likely as not.
  double even_link_log_odds = 1;
  double even_design_log_odds = 1;
  // What a hit loses if either pattern has a regular finish.
  double finish_penalty = 1;
};

// Sets the `log_odds` and `support` of each of `hits`, which must be sorted by score. The `earlier`
// hits of the same search are taken into account, and left as they are.
void WeighInContext(const Archive& archive, const PatternQuery& query, std::size_t num_in_scope,
                    std::span<const Hit> earlier, std::span<Hit> hits,
                    const ContextOptions& options = {});

}  // namespace ostraca
