#pragma once

#include <vector>

#include "matching/mosaic/reconstruction.h"
#include "query/pattern/rerank.h"
#include "store/match_graph.h"

namespace ostraca {

// A sherd's fit to a mosaic.
struct MosaicFit {
  LiveObject sherd;
  // Weighed by the sherd's fits to designs and to other sherds, as in context.h.
  double log_odds = 0;
};

// The logarithm of a sherd's summed odds with designs, or a cautious stand-in if there are few.
[[nodiscard]] double RivalLogOdds(const std::vector<Edge>& edges);

// The other sherds that fit a mosaic of `members` best, of `among`. The
// candidates are the members' neighbours in the graph, and what the index gives for the mosaic.
[[nodiscard]] std::vector<MosaicFit> SearchWithMosaic(const Archive& archive,
                                                      const std::vector<Mosaic>& pieces,
                                                      const std::vector<LiveObject>& members,
                                                      SerialSet among, const TaskContext& task);

}  // namespace ostraca
