#pragma once

#include "store/record.h"

namespace ostraca {

// Adds to a record the sidecar files (materials and textures) that `arrived` with the same scan,
// and returns whether it changed. If one replaces a file of the same name, the record gets a new
// version with the same features, so that both files are kept.
bool MergeAppearance(Record& record, const Original& arrived);

}  // namespace ostraca
