#pragma once

#include <opencv2/core/matx.hpp>
#include <vector>

#include "geometry/raw_surface.h"

namespace ostraca {

// Points without connectivity, recentred so that float suffices; in millimetres unless stated.
using PointCloud = std::vector<cv::Vec3f>;

// A right-handed frame. Its z axis is the normal of a plane.
struct Frame {
  cv::Vec3f origin;
  cv::Vec3f x{1, 0, 0};
  cv::Vec3f y{0, 1, 0};
  cv::Vec3f z{0, 0, 1};

  // The frame with this normal whose x is closest to the file's x, so that images of a scan keep
  // the scan's orientation.
  [[nodiscard]] static Frame Facing(const cv::Vec3f& origin, const cv::Vec3f& normal);

  [[nodiscard]] cv::Vec3f ToLocal(const cv::Vec3f& point) const {
    const cv::Vec3f offset = point - origin;
    return {offset.dot(x), offset.dot(y), offset.dot(z)};
  }
  [[nodiscard]] cv::Vec3f FromLocal(const cv::Vec3f& local) const {
    return origin + local[0] * x + local[1] * y + local[2] * z;
  }
  [[nodiscard]] PointCloud ToLocal(const PointCloud& cloud) const;
  [[nodiscard]] Frame Flipped() const { return Facing(origin, -z); }
};

// Maps a file's coordinates to a cloud's: recentres in double precision, then scales.
struct Normalization {
  cv::Vec3d centre;
  double scale = 1;  // The length in the cloud of one of the file's units.

  [[nodiscard]] cv::Vec3f ToCloud(const FilePoint& point) const {
    return (cv::Vec3d(point.data()) - centre) * scale;
  }
  [[nodiscard]] FilePoint ToFile(const cv::Vec3f& point) const {
    const cv::Vec3d moved = cv::Vec3d(point) / scale + centre;
    return {moved[0], moved[1], moved[2]};
  }
};

// The median of each coordinate, which is robust to outliers.
[[nodiscard]] cv::Vec3d MedianPoint(const RawSurface& surface);

// The extent along the first principal axis, in the file's units, ignoring outliers.
[[nodiscard]] double MeasureLength(const RawSurface& surface, const cv::Vec3d& median);
[[nodiscard]] inline double MeasureLength(const RawSurface& surface) {
  return MeasureLength(surface, MedianPoint(surface));
}

// The `index`th point of an even sampling of a triangle, as barycentric weights of its second and
// third vertices. Point 0 is the centroid.
[[nodiscard]] cv::Vec2f SampleTriangle(std::int64_t index);

// The vertices within `radius_mm` of the centre, with more points inside any large faces, so that a
// coarse mesh leaves no gaps.
[[nodiscard]] PointCloud SampleSurface(const RawSurface& surface,
                                       const Normalization& normalization, float radius_mm);

// The area-weighted mean of the triangle normals: of length 1 for a flat sheet, and 0 for a closed
// mesh or a point cloud.
[[nodiscard]] cv::Vec3f WindingDirection(const RawSurface& surface);

// The centroid of the points in each occupied voxel.
[[nodiscard]] PointCloud VoxelDownsample(const PointCloud& cloud, float voxel_mm);

// The median point spacing: the square root of the area for each point, by k-nearest neighbours.
[[nodiscard]] float EstimateSpacing(const PointCloud& cloud);

// The parts of a cloud that are not connected to each other (Euclidean clustering), without specks.
class Clusters {
 public:
  Clusters(const PointCloud& cloud, float spacing_mm);

  // Each cluster, downsampled to about a point a millimetre. Specks are empty.
  [[nodiscard]] const std::vector<PointCloud>& parts() const { return parts_; }
  void Drop(std::size_t part) { parts_[part].clear(); }
  // The points of the same cloud, less those of specks and of the parts that were dropped.
  [[nodiscard]] PointCloud Filter(PointCloud cloud) const;

 private:
  std::vector<PointCloud> parts_;
  std::vector<std::uint32_t> labels_;  // The part of each point.
};

// The greatest distance between two points, as callipers measure it.
[[nodiscard]] float MeasureDiameter(const PointCloud& cloud);

struct Axes {
  cv::Vec3d mean;
  cv::Matx33d rows;  // Eigenvectors of the covariance, by decreasing variance.
  cv::Vec3d variances;
};

[[nodiscard]] Axes PrincipalAxes(const PointCloud& cloud);

// The least-squares plane, through the points' mean, with its normal on the side of +z.
[[nodiscard]] Frame FitPlane(const PointCloud& cloud);

}  // namespace ostraca
