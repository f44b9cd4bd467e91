#pragma once

#include <cstdint>
#include <set>

#include "service/service.h"
#include "store/upkeep/runs.h"

namespace ostraca {

// Searches with each sherd and design whose features are new, and stores what stands out from
// chance. One that cannot be searched with is counted among the run's failures. Returns the keys of
// the sherds that something was found for.
std::set<std::uint64_t> ProposeMatches(Service& service, ReindexRun& run);

}  // namespace ostraca
