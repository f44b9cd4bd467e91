#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/int8_gemm.h"
#include "store/archive.h"

namespace ostraca {

// An extraction's serial in the high bits. The low bits are free for the spec's `load_vectors`.
using VectorId = std::int64_t;
inline constexpr unsigned kSerialShift = 33;

[[nodiscard]] inline std::uint64_t SerialOf(VectorId id) {
  return static_cast<std::uint64_t>(id) >> kSerialShift;
}

// Whether a search may return the vectors of the extraction with this serial.
using SerialFilter = std::function<bool(std::uint64_t)>;

struct Vectors {
  std::vector<VectorId> ids;
  Codes codes;
};

// All that a vector index knows about what it holds. See store/feature_indexes.h for those in use.
struct IndexSpec {
  std::string name;  // Of its folder, and in its keys.
  // It covers the live records of this kind, and is void once this artefact's version changes.
  Kind kind;
  Artefact artefact;
  int dimensions;
  std::function<Vectors(const Archive&, std::uint64_t serial)> load_vectors;

  // N vectors are divided into this factor times sqrt(N) inverted lists (FAISS's nlist).
  double nlist_factor;
  // Up to this many of the newest objects stay out of the segment files, and are searched flat.
  std::size_t max_unindexed;
  // Below this, a flat search is as fast as choosing lists, so no quantiser is trained.
  double min_training_vectors = 8000;
  // Bounds the memory of a merge, and the cost of rewriting a segment after a removal.
  double max_segment_vectors = 1'500'000;
};

}  // namespace ostraca
