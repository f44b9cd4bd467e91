#pragma once

// Groups sherds by design, in three steps. Those that match a drawn design join it. Of the others,
// the surest edges of the graph start groups. Each group is then pieced together, and takes in the
// sherds and groups that fit its mosaic, which shows more and is less noisy than any one sherd.

#include <vector>

#include "base/task_context.h"
#include "store/groups.h"

namespace ostraca {

// Each limit is an E-value: how many wrong links one sherd or group may be expected to make. They
// were chosen on stamped sherds of real designs; docs/performance.md says which.
struct GroupingOptions {
  double max_design_e_value = 0.01;  // To a drawn design.
  double max_pair_e_value = 0.3;     // Between two lone sherds.
  double max_edge_e_value = 0.003;   // To a sherd of a group, by that one edge alone.
  double max_mosaic_e_value = 0.3;   // To a group's mosaic.
  // The evidence that a union needs, for each e-fold of the smaller group's size.
  double union_penalty = 5;
  // A group's mosaic is made of its surest sherds only.
  std::size_t max_mosaic_sherds = 16;
  int max_rounds = 5;
};

// Extends `groups` by what the match graph covers beyond `grouped`. Sherds that are newer than that
// are grouped anew, so with no coverage the groups give only their numbers.
[[nodiscard]] std::vector<StoredGroup> GroupSherds(const Archive& archive,
                                                   const std::vector<StoredGroup>& groups,
                                                   const GraphCoverage& grouped,
                                                   const TaskContext& task,
                                                   const GroupingOptions& options = {});

}  // namespace ostraca
