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
  std::optional<std::set<std::uint64_t>> only;  // All, if none.
  std::uint64_t except = 0;

  [[nodiscard]] bool Contains(std::uint64_t key) const {
    return key != except && (!only || only->contains(key));
  }
};

// Those of a kind that have a valid `artefact` to be searched by, in the order of their serials.
[[nodiscard]] std::vector<LiveObject> InScope(const Archive& archive, Kind kind, Artefact artefact,
                                              const Scope& scope);

// The one with a serial, among some that are in that order; or null.
[[nodiscard]] const LiveObject* WithSerial(const std::vector<LiveObject>& all,
                                           std::uint64_t serial);

// Whether a serial is one of theirs.
[[nodiscard]] SerialFilter FilterOf(const std::vector<LiveObject>& all);

}  // namespace ostraca
