#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/point_cloud.h"

namespace ostraca {

// For each point, the indices of those within a radius, itself included. They are found with cell
// lists, which for evenly spaced points is several times as fast as searching a k-d tree.
class RadiusGraph {
 public:
  // Given a normal for each point, neighbours must also have normals whose dot product exceeds
  // `min_cosine`. That leaves out the back of a thin wall.
  RadiusGraph(const PointCloud& points, float radius, const PointCloud& normals = {},
              float min_cosine = -1);

  [[nodiscard]] std::span<const std::uint32_t> Of(std::size_t point) const {
    return std::span(indices_).subspan(runs_[point].first, runs_[point].count);
  }

 private:
  struct Run {
    std::size_t first = 0;
    std::size_t count = 0;
  };

  std::vector<Run> runs_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace ostraca
