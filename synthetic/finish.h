#pragma once

#include "base/random.h"
#include "features/pattern/finish.h"
#include "synthetic/design.h"

namespace ostraca {

// The tool of a regular finish. Its drawing's grey levels are the heights that it leaves in the
// clay. `finish` must be neither plain nor complicated-stamped.
[[nodiscard]] SimulatedDesign SimulateFinishingTool(Finish finish, Random& random);

}  // namespace ostraca
