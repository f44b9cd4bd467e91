#pragma once

#include "store/archive.h"

namespace ostraca {

// Takes out of a record the paths of its sources and, if it is georeferenced, its position on the
// map. Its coordinates then count from its own middle.
void Redact(Record& record, const Archive& archive);

}  // namespace ostraca
