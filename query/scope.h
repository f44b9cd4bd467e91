#pragma once

#include <cstdint>
#include <optional>
#include <set>

#include "store/archive.h"

namespace ostraca {

// The records that a search may return, by key.
struct Scope {
  std::optional<std::set<std::uint64_t>> only;  // Unset means all.
  std::uint64_t except = 0;

  [[nodiscard]] bool Contains(std::uint64_t key) const {
    return key != except && (!only || only->contains(key));
  }
};

// The serials of the objects of a kind that are in scope and have a valid `artefact`.
[[nodiscard]] SerialSet SelectInScope(const Archive& archive, Kind kind, Artefact artefact,
                                      const Scope& scope);

}  // namespace ostraca
