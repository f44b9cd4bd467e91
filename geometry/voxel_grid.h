#pragma once

// Voxel hashing: a sparse grid of cubes, of which only the occupied ones are stored.

#include <algorithm>
#include <cstdint>
#include <opencv2/core/matx.hpp>
#include <unordered_map>
#include <vector>

namespace ostraca {

// The voxel that holds `at`. The default offset, in voxels, keeps a flat face through the origin
// from being split between two layers.
[[nodiscard]] inline cv::Vec3i VoxelCoordinates(const cv::Vec3f& at, float side,
                                                float offset = 0.37F) {
  const auto along = [&](int i) { return cvFloor(std::clamp(at[i] / side + offset, -1e6F, 1e6F)); };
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

// A value for each occupied voxel, in order of first use, so results do not depend on the hash.
template <class Value>
struct VoxelGrid {
  std::unordered_map<std::uint64_t, std::uint32_t> indices;  // Into `values`, by VoxelKey.
  std::vector<Value> values;

  // The reference is valid until the next call.
  Value& FindOrInsert(std::uint64_t key, const Value& initial = {}) {
    const auto [entry, is_new] = indices.try_emplace(key, values.size());
    return is_new ? values.emplace_back(initial) : values[entry->second];
  }
};

}  // namespace ostraca
