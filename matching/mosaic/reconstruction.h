#pragma once

// Pieces a design together as incremental structure from motion does (Schönberger and Frahm 2016):
// from the surest pair, by registering each further sherd to all that is there, and adjusting the
// whole as it grows.

#include <cstddef>
#include <span>
#include <vector>

#include "base/task_context.h"
#include "matching/mosaic/mosaic.h"

namespace ostraca {

struct ReconstructionOptions {
  // The log-odds that two sherds need to start a piece. They are low, since the sherds are already
  // believed to share a design, and lower once one piece bears that out. They and the others were
  // chosen on stamped sherds of real designs.
  float min_first_seed_log_odds = -1.5F;
  float min_seed_log_odds = -2.5F;
  // What a sherd needs to join a piece, and to stay in it; and a piece to join another.
  float min_log_odds = 0;
  float min_kept_log_odds = -1.5F;
  float min_join_log_odds = 1.5F;
  // Above this, several are added before the mosaic is described again.
  float sure_log_odds = 6;
  // Each sherd is compared with this many others, to find the surest pair.
  std::size_t max_partners = 16;
  bool is_draft = false;  // Leaves out the last round, in which each sherd is placed again.
};

// The pieces, the largest first. A sherd that is in none overlaps no other surely enough.
[[nodiscard]] std::vector<Mosaic> Reconstruct(std::span<const MosaicSherd* const> sherds,
                                              const TaskContext& task,
                                              const ReconstructionOptions& options = {});

// Moves a sherd to the `rank`-th best of its other poses on a mosaic, counting from 1, or adds it
// there. Returns false if it has too few.
[[nodiscard]] bool PlaceElsewhere(Mosaic& mosaic, const MosaicSherd& sherd, std::size_t rank);

[[nodiscard]] std::vector<Stroke> ListStrokes(std::span<const Mosaic> pieces);

// Moves the pieces into rows, each upright in its smallest box, with a margin around all.
void LayOut(std::span<Mosaic> pieces);

}  // namespace ostraca
