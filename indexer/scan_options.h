#pragma once

// What users state of a file, against what is stored or was found.

#include <vector>

#include "features/features.h"
#include "store/record.h"

namespace ostraca {

// Whether what was stated of a stored file is how it is being read.
[[nodiscard]] bool AgreesWithRecord(const ScanOptions& stated, const Record& record);

// A new scale replaces the old one, however either was stated.
[[nodiscard]] ScanOptions ApplyChanges(ScanOptions settings, const ScanOptions& changes);

// Throws kBadInput, with the cause, if extraction could not do as `stated` says. Extraction itself
// does not fail for that, so that what is stored can always be extracted again.
void RequireHonoured(const ScanOptions& stated, const std::vector<Features>& extracted);

}  // namespace ostraca
