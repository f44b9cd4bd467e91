#pragma once

#include "store/record.h"

namespace ostraca {

// Takes out of a record the paths of its sources and, if it is georeferenced, its position on the
// map. Its coordinates then count from the middle of its file's box.
void Redact(Record& record);

}  // namespace ostraca
