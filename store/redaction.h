#pragma once

#include "store/archive.h"

namespace ostraca {

// Removes a record's source paths and, if it is georeferenced, its position on the map. Its
// coordinates are then relative to its own centre.
void Redact(Record& record, const Archive& archive);

}  // namespace ostraca
