#pragma once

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

}  // namespace ostraca
