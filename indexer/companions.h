#pragma once

#include "store/record.h"

namespace ostraca {

// Gives a record the materials and textures that have arrived with the same scan, and returns
// whether that changed it. If one takes the place of another, the record gets a new version with
// the same features, so that both are kept.
bool MergeAppearance(Record& record, const Original& arrived);

}  // namespace ostraca
