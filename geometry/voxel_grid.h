#pragma once

// Voxel hashing: a sparse grid of cubes, of which only the occupied ones are stored.

#include <tsl/robin_map.h>
#include <algorithm>
#include <cstdint>
#include <opencv2/core/matx.hpp>
#include <vector>

namespace ostraca {

// In voxels. It keeps a flat face through the origin from being split between two layers.
inline constexpr float kVoxelOffset = 0.37F;

// The voxel that holds `at`.
[[nodiscard]] inline cv::Vec3i VoxelCoordinates(const cv::Vec3f& at, float side,
                                                float offset = kVoxelOffset) {
  const auto along = [&](int i) { return cvFloor(std::clamp(at[i] / side + offset, -1e8F, 1e8F)); };
  return {along(0), along(1), along(2)};
}

// Packs coordinates, clamped to 20 bits each. Keys sort by x, y, then z; the top 4 bits are free.
[[nodiscard]] inline std::uint64_t VoxelKey(const cv::Vec3i& voxel) {
  constexpr int kHalfRange = 1 << 19;
  std::uint64_t key = 0;
  for (const int value : voxel.val) {
    key = key << 20U |
          static_cast<std::uint64_t>(std::clamp(value, -kHalfRange, kHalfRange - 1) + kHalfRange);
  }
  return key;
}

// Fibonacci hashing. The table uses the low bits, which in a key depend on z alone.
struct VoxelHash {
  std::size_t operator()(std::uint64_t key) const {
    return (key ^ key >> 32U) * 0x9E3779B97F4A7C15U >> 32U;
  }
};

// A value for each occupied voxel, in order of first use, so results do not depend on the hash.
template <class Value>
struct VoxelGrid {
  tsl::robin_map<std::uint64_t, std::uint32_t, VoxelHash> indices;  // Into `values`, by VoxelKey.
  std::vector<Value> values;

  // The reference is valid until the next call.
  Value& FindOrInsert(std::uint64_t key, const Value& initial = {}) {
    const auto [entry, is_new] =
        indices.try_emplace(key, static_cast<std::uint32_t>(values.size()));
    return is_new ? values.emplace_back(initial) : values[entry->second];
  }
};

}  // namespace ostraca
