#include "geometry/radius_graph.h"

#include <algorithm>
#include <array>

#include "geometry/voxel_grid.h"

namespace ostraca {
namespace {

struct Member {
  std::uint64_t cell;
  std::uint32_t index;

  auto operator<=>(const Member&) const = default;
};

// The points of the 27 cells around one, as a structure of arrays.
struct Nearby {
  std::vector<std::uint32_t> indices;
  std::array<std::vector<float>, 6> values;  // Position, and then normal.

  void Load(const PointCloud& points, const PointCloud& normals) {
    for (std::size_t row = 0; row < values.size(); ++row) {
      values[row].resize(indices.size());
      const PointCloud& from = row < 3 ? points : normals;
      for (std::size_t i = 0; i < indices.size() && !from.empty(); ++i)
        values[row][i] = from[indices[i]].val[row % 3];
    }
  }
};

}  // namespace

RadiusGraph::RadiusGraph(const PointCloud& points, float radius, const PointCloud& normals,
                         float min_cosine)
    : runs_(points.size()) {
  std::vector<Member> members(points.size());
  for (std::uint32_t i = 0; i < points.size(); ++i)
    members[i] = {VoxelKey(VoxelCoordinates(points[i], radius)), i};
  std::ranges::sort(members);
  // Keys sort by z last, so the cells around one are nine runs, whose starts only ever advance.
  std::array<std::size_t, 9> starts{};
  Nearby nearby;
  std::vector<std::uint32_t> found;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const cv::Vec3f& at = points[members[i].index];
    if (i == 0 || members[i].cell != members[i - 1].cell) {
      nearby.indices.clear();
      for (int column = 0; std::size_t& start : starts) {
        const cv::Vec3i middle =
            VoxelCoordinates(at, radius) + cv::Vec3i(column / 3 - 1, column % 3 - 1, 0);
        ++column;
        const std::uint64_t first = VoxelKey(middle - cv::Vec3i(0, 0, 1));
        const std::uint64_t last = VoxelKey(middle + cv::Vec3i(0, 0, 1));
        while (start < members.size() && members[start].cell < first) ++start;
        for (std::size_t j = start; j < members.size() && members[j].cell <= last; ++j)
          nearby.indices.push_back(members[j].index);
      }
      nearby.Load(points, normals);
      found.resize(nearby.indices.size());
    }
    const cv::Vec3f normal = normals.empty() ? cv::Vec3f() : normals[members[i].index];
    const auto& [xs, ys, zs, normal_xs, normal_ys, normal_zs] = nearby.values;
    const std::array<const float*, 6> rows{xs.data(),        ys.data(),        zs.data(),
                                           normal_xs.data(), normal_ys.data(), normal_zs.data()};
    std::uint32_t* const flags = found.data();
    const std::size_t size = found.size();
#pragma omp simd
    for (std::size_t j = 0; j < size; ++j) {
      const float x = rows[0][j] - at[0];
      const float y = rows[1][j] - at[1];
      const float z = rows[2][j] - at[2];
      const float cosine = rows[3][j] * normal[0] + rows[4][j] * normal[1] + rows[5][j] * normal[2];
      flags[j] = x * x + y * y + z * z < radius * radius && cosine > min_cosine ? 1 : 0;
    }
    std::size_t count = 0;
    for (std::size_t j = 0; j < size; ++j) {
      const std::uint32_t flag = flags[j];
      flags[count] = nearby.indices[j];
      count += flag;
    }
    runs_[members[i].index] = {indices_.size(), count};
    indices_.insert(indices_.end(), flags, flags + count);
  }
}

}  // namespace ostraca
