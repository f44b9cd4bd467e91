#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "store/archive.h"
#include "store/index/index_spec.h"

namespace ostraca {

// The records that a search may return, by key.
struct Scope {
  std::optional<std::set<std::uint64_t>> only;  // Unset means all.
  std::uint64_t except = 0;

  [[nodiscard]] bool Contains(std::uint64_t key) const {
    return key != except && (!only || only->contains(key));
  }
};

// The objects of a kind that are in scope and have a valid `artefact`, sorted by serial.
[[nodiscard]] std::vector<LiveObject> ListInScope(const Archive& archive, Kind kind,
                                                  Artefact artefact, const Scope& scope);

// Binary search in objects that are sorted by serial. Null if it is absent.
[[nodiscard]] const LiveObject* FindBySerial(const std::vector<LiveObject>& objects,
                                             std::uint64_t serial);

// A filter that accepts only these objects, which must be sorted by serial.
[[nodiscard]] SerialFilter MakeSerialFilter(const std::vector<LiveObject>& objects);

}  // namespace ostraca
