#pragma once

// Detects that the file from which a record was added has disappeared, or has come back.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "store/archive.h"

namespace ostraca {

// Updates `source_missing` in those of these records whose source is below `folder`. Returns the
// ids of those whose source is missing.
std::vector<std::string> MarkMissingSources(Archive& archive,
                                            const std::vector<std::uint64_t>& keys,
                                            const std::string& folder);

// Checking every source of a large archive would take most of a night, and far longer on a network
// share, so successive nights cycle through groups of up to `max_keys` records. Returns the keys of
// this night's group, without reading the other records.
[[nodiscard]] std::vector<std::uint64_t> SelectNightlyKeys(const Archive& archive,
                                                           std::uint64_t night,
                                                           std::size_t max_keys = 5000);

}  // namespace ostraca
