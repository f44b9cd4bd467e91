#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "geometry/point_cloud.h"

namespace ostraca {

// A k-d tree (nanoflann) over its own copy of the points. Safe to search from several threads.
class KdTree {
 public:
  // A point's index and squared distance.
  using Neighbour = std::pair<std::uint32_t, float>;

  explicit KdTree(PointCloud points);
  ~KdTree();

  // Replaces `found` with those within `radius`, in no particular order.
  void RadiusSearch(const cv::Vec3f& at, float radius, std::vector<Neighbour>& found) const;
  // Replaces `found` with up to `count`, nearest first.
  void Nearest(const cv::Vec3f& at, std::size_t count, std::vector<Neighbour>& found) const;
  // The tree must not be empty.
  [[nodiscard]] Neighbour Nearest(const cv::Vec3f& at) const;
  // Far quicker than Nearest for a point that is far from them all.
  [[nodiscard]] std::optional<Neighbour> NearestWithin(const cv::Vec3f& at, float radius) const;

 private:
  struct Tree;
  std::unique_ptr<Tree> tree_;
};

}  // namespace ostraca
