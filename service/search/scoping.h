#pragma once

// What a search covers.

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "service/service.h"

namespace ostraca {

// The keys of the records that are among `names` and meet `where`, either of which may be empty.
// None if both are.
[[nodiscard]] std::optional<std::set<std::uint64_t>> KeysInScope(
    const Service& service, Collection collection, const std::vector<std::string>& names,
    const std::vector<std::string>& where);

// Says how many records of these kinds, called `plural`, are too stale to be searched. Failing
// that, it gives `if_none` if there are none to search, or else nothing.
[[nodiscard]] std::optional<std::string> CoverageWarning(const Archive& archive,
                                                         const std::vector<Kind>& kinds,
                                                         const std::string& plural,
                                                         const std::string& if_none);

}  // namespace ostraca
