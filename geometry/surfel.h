#pragma once

// Surfels (Pfister et al. 2000): small oriented surface elements. Meshes and point clouds are both
// resampled to evenly spaced surfels, so later stages do not depend on the triangulation. Lengths
// are in units of the square root of the object's area, so they do not depend on the file's units.

#include <cmath>
#include <cstdint>
#include <opencv2/core/matx.hpp>
#include <vector>

#include "geometry/point_cloud.h"
#include "geometry/voxel_grid.h"

namespace ostraca {

struct Surfel {
  cv::Vec3f at;
  cv::Vec3f normal;  // Out of the material.
  float area = 0;    // Projected along the normal.

  // Set by ExtractSurfaceFeatures.
  float shape_index = 0.5F;
  float willmore = 0;
  bool is_salient = false;
  std::uint16_t segment = 0;  // From 1. Only nearby segments are sure to have different numbers.
};

using Surfels = std::vector<Surfel>;

// The pyramid's levels, each coarser than the last by the square root of 2.
inline constexpr int kLevels = 16;

[[nodiscard]] inline float LevelSpacing(int level) {
  return 0.001F * std::exp2(0.5F * static_cast<float>(level));
}

// The level with the nearest spacing; not clamped to [0, kLevels).
[[nodiscard]] inline int NearestLevel(float spacing) {
  return cvRound(2 * std::log2(spacing / LevelSpacing(0)));
}

[[nodiscard]] inline float SquaredNorm(const cv::Vec3f& vector) { return vector.dot(vector); }

// A local reference frame with a support radius, which defines a circular surface region. Its z is
// the outward normal. It is left-handed if the region is to be mirrored.
struct LocalFrame {
  Frame frame;
  float radius = 0;

  [[nodiscard]] bool IsMirrored() const { return frame.x.cross(frame.y).dot(frame.z) < 0; }
  [[nodiscard]] LocalFrame Rotated(float rotation_rad) const;
  [[nodiscard]] LocalFrame Mirrored() const {
    return {{frame.origin, frame.x, -frame.y, frame.z}, radius};
  }

  // Local coordinates are in radii.
  [[nodiscard]] cv::Vec3f ToLocal(const cv::Vec3f& point) const {
    return frame.ToLocal(point) * (1 / radius);
  }
  [[nodiscard]] cv::Vec3f FromLocal(const cv::Vec3f& local) const {
    return frame.FromLocal(local * radius);
  }

  // This frame under the similarity that maps `from` to `to`.
  [[nodiscard]] LocalFrame Transformed(const LocalFrame& from, const LocalFrame& to) const;
};

// Voxel-grid downsampling of oriented samples: one surfel for each voxel of a level's spacing, or
// two where both sides of a thin wall pass through it.
class SurfelGrid {
 public:
  explicit SurfelGrid(int level) : spacing_(LevelSpacing(level)) {}

  void Add(const cv::Vec3f& at, const cv::Vec3f& normal, float area);
  [[nodiscard]] Surfels ToSurfels() const;

 private:
  struct Sum {
    cv::Vec3f first;  // Offsets are relative to this, to keep float's precision.
    cv::Vec3f offsets;
    cv::Vec3f normals;
    float area = 0;
  };

  float spacing_;
  VoxelGrid<Sum> sums_;
};

[[nodiscard]] Surfels DownsampleSurfels(const Surfels& surfels, int level);

[[nodiscard]] PointCloud CopyPositions(const Surfels& surfels);
[[nodiscard]] PointCloud CopyNormals(const Surfels& surfels);

}  // namespace ostraca
