#include "geometry/kd_tree.h"

#include <nanoflann.hpp>
#include <opencv2/core/utility.hpp>

namespace ostraca {

// The tree is its own nanoflann data set.
struct KdTree::Tree {
  static constexpr std::size_t kLeafPoints = 24;

  explicit Tree(PointCloud cloud) : points(std::move(cloud)), index(3, *this, {kLeafPoints}) {}

  // NOLINTBEGIN(readability-identifier-naming): nanoflann chooses these names.
  [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
  [[nodiscard]] float kdtree_get_pt(std::size_t i, std::size_t axis) const {
    return points[i].val[axis];
  }
  bool kdtree_get_bbox(auto& /*box*/) const { return false; }
  // NOLINTEND(readability-identifier-naming)

  PointCloud points;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Tree>, Tree, 3> index;
};

KdTree::KdTree(PointCloud points) : tree_(std::make_unique<Tree>(std::move(points))) {}
KdTree::~KdTree() = default;

void KdTree::RadiusSearch(const cv::Vec3f& at, float radius, std::vector<Neighbour>& found) const {
  tree_->index.radiusSearch(at.val, radius * radius, found, {32, 0, false});
}

void KdTree::Nearest(const cv::Vec3f& at, std::size_t count, std::vector<Neighbour>& found) const {
  cv::AutoBuffer<std::uint32_t, 32> indices(count);
  cv::AutoBuffer<float, 32> squares(count);
  found.resize(tree_->index.knnSearch(at.val, count, indices.data(), squares.data()));
  for (std::size_t i = 0; i < found.size(); ++i) found[i] = {indices[i], squares[i]};
}

KdTree::Neighbour KdTree::Nearest(const cv::Vec3f& at) const {
  Neighbour found;
  tree_->index.knnSearch(at.val, 1, &found.first, &found.second);
  return found;
}

std::optional<KdTree::Neighbour> KdTree::NearestWithin(const cv::Vec3f& at, float radius) const {
  Neighbour found;
  nanoflann::KNNResultSet<float, std::uint32_t> results(1);
  results.init(&found.first, &found.second);
  found.second = radius * radius;  // The search takes this for the distance to beat.
  if (!tree_->points.empty()) tree_->index.findNeighbors(results, at.val, {});
  return results.size() == 1 ? std::optional(found) : std::nullopt;
}

}  // namespace ostraca
