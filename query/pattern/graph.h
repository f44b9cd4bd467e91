#pragma once

// Keeps the match graph of store/match_graph.h, as COLMAP keeps its scene graph (Schönberger and
// Frahm 2016): each pair is verified once, and searches then look it up.

#include <cstddef>
#include <cstdint>
#include <functional>

#include "base/task_context.h"
#include "store/archive.h"

namespace ostraca {

struct GraphOptions {
  // A sherd keeps this many designs, which is more than `identify` shows by default.
  std::size_t designs_of_sherd = 12;
  // It registers with its nearest sherds by the index, and keeps the best that reach the log-odds.
  std::size_t sherds_verified = 128;
  std::size_t sherds_registered = 12;
  std::size_t sherds_of_sherd = 8;
  float min_sherd_log_odds = -1.5;
};

// Compares each new design with all sherds, and each new sherd with all designs and its nearest
// sherds. It commits as it goes, so a run that was stopped carries on. An object whose features
// cannot be read is passed over. Only one thread may run it at a time.
void UpdateMatchGraph(Archive& archive, const TaskContext& task, const GraphOptions& options = {});

// Makes the edges of the covered sherds anew, from the serial after `after` on, while searches go
// on using them. `on_step` gets the serial to carry on from.
void RematchGraph(Archive& archive, std::uint64_t after,
                  const std::function<void(std::uint64_t)>& on_step, const TaskContext& task,
                  const GraphOptions& options = {});

}  // namespace ostraca
