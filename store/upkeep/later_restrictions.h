#pragma once

#include <string>
#include <vector>

#include "store/archive.h"

namespace ostraca {

// What a restored archive has to learn from what happened after its backup was made.

// Carries over the holds, withheld columns, tokens and, unless it `keeps_removed`, removals of a
// `later` state of the archive. Restrictions are only ever added. Returns a line for each thing
// that people should know. A scrub is then owed.
std::vector<std::string> AdoptRestrictions(Archive& restored, const Archive& later,
                                           bool keeps_removed);

}  // namespace ostraca
