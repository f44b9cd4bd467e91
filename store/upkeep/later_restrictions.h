#pragma once

#include <string>
#include <vector>

#include "store/archive.h"

namespace ostraca {

// Copies to a restored archive the holds, withheld columns, tokens and, unless it `keeps_removed`,
// removals of a `later` state of the archive. Restrictions are only ever added. Returns warnings
// for the user. A purge is then owed.
std::vector<std::string> AdoptRestrictions(Archive& restored, const Archive& later,
                                           bool keeps_removed);

}  // namespace ostraca
