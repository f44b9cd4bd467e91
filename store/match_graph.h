#pragma once

// The match graph: the best pairs that each sherd has been found to be in. It is derived data, kept
// by serial, so an object's edges go with its features. query/pattern/graph.h fills it.

#include <cstdint>
#include <optional>
#include <vector>

#include "base/fields.h"
#include "features/pattern/pair_match.h"
#include "store/archive.h"

namespace ostraca {

// One end of an edge, as the other end stores it.
struct Edge {
  LiveObject other;
  bool is_design = false;  // Of `other`.
  // As a search from the storing end gives it. A design stores only the log-odds.
  PairMatch match;
  // At a design: the log-odds less those of the sherd's best other design. A worn sherd fits even
  // its own design poorly, and stands out only by this.
  float lead = 0;
  OSTRACA_FIELDS(other.serial, other.key, is_design, match, lead)
};

// Every sherd up to the one serial has been compared with every design up to the other, and with
// its nearest sherds.
struct GraphCoverage {
  std::uint64_t last_sherd = 0;
  std::uint64_t last_design = 0;
  OSTRACA_FIELDS(last_sherd, last_design)

  [[nodiscard]] bool Covers(Kind kind, std::uint64_t serial) const {
    return serial != 0 && serial <= (kind == Kind::kDesign ? last_design : last_sherd);
  }
};

// For the feature versions and weights that are in use.
[[nodiscard]] GraphCoverage LoadCoverage(const Archive& archive);
[[nodiscard]] Edit PutCoverage(const Archive& archive, const GraphCoverage& coverage);

// Best first. Call it only for a live object.
[[nodiscard]] std::vector<Edge> LoadEdges(const Archive& archive, std::uint64_t serial);
[[nodiscard]] std::optional<Edge> LoadEdge(const Archive& archive, std::uint64_t from,
                                           std::uint64_t to);

// These append to `edits`. `reverse` is the match from the other sherd. `designs` must be all that
// the sherd keeps, best first.
void PutSherdEdge(const LiveObject& sherd, const Edge& edge, const PairMatch& reverse,
                  WriteBatch& edits);
void PutDesignEdges(const LiveObject& sherd, const std::vector<Edge>& designs, WriteBatch& edits);
void EraseEdge(std::uint64_t a, std::uint64_t b, WriteBatch& edits);
void EraseEdges(const Database& database, std::uint64_t serial, WriteBatch& edits);

}  // namespace ostraca
