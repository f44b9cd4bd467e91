#pragma once

// A surface as small oriented pieces. Meshes and point clouds both become these, evenly spread, so
// nothing after them depends on triangles. Lengths are in units of the square root of the whole
// object's area, so nothing depends on the file's units either.

#include <cmath>
#include <cstdint>
#include <opencv2/core/matx.hpp>
#include <unordered_map>
#include <vector>

#include "geometry/cloud.h"

namespace ostraca {

struct Surfel {
  cv::Vec3f at;
  cv::Vec3f normal;  // Out of the material.
  float area = 0;    // As seen along the normal.

  // What Analyse finds.
  float shape_index = 0.5F;
  float willmore = 0;
  bool is_salient = false;
  std::uint16_t segment = 0;  // From 1. Only nearby segments are sure to have different numbers.
};

using Surfels = std::vector<Surfel>;

// The levels of detail, each coarser than the last by the square root of 2.
inline constexpr int kLevels = 16;

[[nodiscard]] inline float SpacingAt(int level) {
  return 0.001F * std::exp2(0.5F * static_cast<float>(level));
}

// The level whose spacing is nearest, which may be one that does not exist.
[[nodiscard]] inline int LevelOf(float spacing) {
  return cvRound(2 * std::log2(spacing / SpacingAt(0)));
}

[[nodiscard]] inline float Squared(const cv::Vec3f& vector) { return vector.dot(vector); }

// A round piece of a surface. The frame's z looks out of the material, and the frame is left-handed
// where the piece is to be seen as in a mirror.
struct LocalFrame {
  Frame frame;
  float radius = 0;

  [[nodiscard]] bool IsMirrored() const { return frame.x.cross(frame.y).dot(frame.z) < 0; }
  [[nodiscard]] LocalFrame Turned(float rotation_rad) const;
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

  // The disc that lies to this one as `to` lies to `from`.
  [[nodiscard]] LocalFrame Transformed(const LocalFrame& from, const LocalFrame& to) const;
};

// Pools pieces of surface into one surfel for each cube of a level's spacing, or two where both
// sides of a thin wall pass through it.
class Pool {
 public:
  explicit Pool(int level) : spacing_(SpacingAt(level)) {}

  void Add(const cv::Vec3f& at, const cv::Vec3f& normal, float area);
  [[nodiscard]] Surfels Pooled() const;

 private:
  struct Sum {
    cv::Vec3f first;  // The rest are summed from here, to keep float's precision.
    cv::Vec3f offsets;
    cv::Vec3f normals;
    float area = 0;
  };

  float spacing_;
  std::unordered_map<std::uint64_t, std::uint32_t> numbers_;
  std::vector<Sum> sums_;
};

// Keys sort by x, then y, then z, and leave the top four bits free.
[[nodiscard]] std::uint64_t CubeKey(const cv::Vec3i& cube);
[[nodiscard]] cv::Vec3i CubeOf(const cv::Vec3f& at, float side);

[[nodiscard]] Surfels Coarsened(const Surfels& surfels, int level);

[[nodiscard]] Cloud PositionsOf(const Surfels& surfels);

}  // namespace ostraca
