#pragma once

// The archive's vector indexes: which descriptors each holds, and what its ids encode.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "features/features.h"
#include "store/index/compactor.h"
#include "store/index/index_spec.h"

namespace ostraca {

// Each kind has its own indexes, so that a museum's many sherds do not crowd out its few reliefs.
[[nodiscard]] IndexSpec MakeIndexSpec(Kind kind, DescriptorType type);
[[nodiscard]] std::vector<IndexSpec> ListIndexes(Collection collection);

[[nodiscard]] Vectors LoadVectors(const Archive& archive, DescriptorType type,
                                  std::uint64_t serial);
// The id of a pattern descriptor holds its keypoint's pose, so voting reads nothing but the index.
[[nodiscard]] Keypoint UnpackKeypoint(VectorId id);
// The id of a surface descriptor holds its keypoint's index.
[[nodiscard]] inline std::uint32_t UnpackKeypointIndex(VectorId id) {
  return static_cast<std::uint32_t>(id);
}

// Compacts a collection's indexes, one thread at a time. kQuick returns at once if another is busy.
void UpdateIndexes(Archive& archive, Collection collection, CompactionMode mode,
                   const TaskContext& task);

// Updates the indexes at intervals during a bulk write, so that concurrent searches need not hold
// many unindexed objects in memory.
class FlushTrigger {
 public:
  void OnStored(Archive& archive, const std::vector<Record>& records, const TaskContext& task);

 private:
  std::size_t weight_ = 0;
};

}  // namespace ostraca
