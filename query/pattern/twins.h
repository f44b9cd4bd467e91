#pragma once

#include <vector>

#include "store/archive.h"

namespace ostraca {

// The keys of the other designs that show what a stored design shows, at any turn.
[[nodiscard]] std::vector<std::uint64_t> FindTwins(const Archive& archive, const Record& design,
                                                   const TaskContext& task);

}  // namespace ostraca
