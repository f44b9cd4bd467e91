#pragma once

#include <opencv2/core/matx.hpp>
#include <vector>

#include "geometry/surface.h"

namespace ostraca {

// Points near enough to the origin for float; in millimetres, unless their user says otherwise.
using Cloud = std::vector<cv::Vec3f>;

// A right-handed frame. Its z axis is the normal of a plane.
struct Frame {
  cv::Vec3f origin;
  cv::Vec3f x{1, 0, 0};
  cv::Vec3f y{0, 1, 0};
  cv::Vec3f z{0, 0, 1};

  // The frame whose x is as near to the file's x as the normal allows, so that pictures of a scan
  // stand as the scan does.
  [[nodiscard]] static Frame Facing(const cv::Vec3f& origin, const cv::Vec3f& normal);

  [[nodiscard]] cv::Vec3f ToLocal(const cv::Vec3f& point) const {
    const cv::Vec3f offset = point - origin;
    return {offset.dot(x), offset.dot(y), offset.dot(z)};
  }
  [[nodiscard]] cv::Vec3f FromLocal(const cv::Vec3f& local) const {
    return origin + local[0] * x + local[1] * y + local[2] * z;
  }
  [[nodiscard]] Cloud ToLocal(const Cloud& cloud) const;
  [[nodiscard]] Frame Flipped() const { return Facing(origin, -z); }
};

// How a file's coordinates become a cloud's: recentred in double, then scaled.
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

// The median of each coordinate, which stray points do not move.
[[nodiscard]] cv::Vec3d MiddleOf(const Surface& surface);

// The object's length in its file's units, whatever its orientation and stray points.
[[nodiscard]] double LengthOf(const Surface& surface);

// The shares of two edges that lead to a point of a triangle. Any number of these, counted from 0,
// cover it evenly; the first is its centre.
[[nodiscard]] cv::Vec2f WithinTriangle(std::int64_t number);

// The vertices within `reach_mm` of the centre, with more points inside any large faces, so that a
// coarse mesh leaves no gaps.
[[nodiscard]] Cloud SampleSurface(const Surface& surface, const Normalization& normalization,
                                  float reach_mm);

// Where a mesh's winding says that its faces look, on average: of length 1 for a flat sheet, and 0
// for a closed mesh or a point cloud.
[[nodiscard]] cv::Vec3f WindingDirection(const Surface& surface);

// The mean of the points in each occupied cube.
[[nodiscard]] Cloud VoxelDownsample(const Cloud& cloud, float cube_mm);

// The side of the square that each point has to itself, typically.
[[nodiscard]] float Spacing(const Cloud& cloud);

// Drops the small clusters that float apart from the rest.
[[nodiscard]] Cloud RemoveSmallClusters(Cloud cloud, float spacing_mm);

struct Axes {
  cv::Vec3d mean;
  cv::Matx33d rows;  // The longest direction first.
  cv::Vec3d variances;
};

[[nodiscard]] Axes PrincipalAxes(const Cloud& cloud);

// The least-squares plane, through the points' mean, with its normal on the side of +z.
[[nodiscard]] Frame FitPlane(const Cloud& cloud);

}  // namespace ostraca
