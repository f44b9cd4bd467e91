#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "geometry/cloud.h"

namespace ostraca {

// A k-d tree (nanoflann) over its own copy of the points. Safe to search from several threads.
class KdTree {
 public:
  // A point's index and squared distance.
  using Found = std::pair<std::uint32_t, float>;

  explicit KdTree(Cloud points);
  KdTree(const KdTree&) = delete;
  KdTree& operator=(const KdTree&) = delete;
  ~KdTree();

  // Replaces `found` with those within `radius`, in no particular order.
  void Within(const cv::Vec3f& at, float radius, std::vector<Found>& found) const;
  // Replaces `found` with up to `count`, nearest first.
  void Nearest(const cv::Vec3f& at, std::size_t count, std::vector<Found>& found) const;
  // The tree must not be empty.
  [[nodiscard]] Found Nearest(const cv::Vec3f& at) const;

 private:
  struct Tree;
  std::unique_ptr<Tree> tree_;
};

}  // namespace ostraca
