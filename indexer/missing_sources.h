#pragma once

// Noticing that the file from which a record was added has gone, or is back.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "store/archive.h"

namespace ostraca {

// Of these records, marks those whose source files below `folder` are gone, and clears the mark of
// those that are back. Returns the ids of those that are missing.
std::vector<std::string> MarkMissingSources(Archive& archive,
                                            const std::vector<std::uint64_t>& keys,
                                            const std::string& folder);

// Looking for every source of a large archive would take most of a quiet night, and on a share far
// more than that, so the nights take turns. Gives the keys of up to `most` records, without reading
// the others.
[[nodiscard]] std::vector<std::uint64_t> KeysForNight(const Archive& archive, std::uint64_t night,
                                                      std::size_t most = 5000);

}  // namespace ostraca
