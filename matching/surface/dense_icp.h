#pragma once

#include <map>
#include <optional>
#include <vector>

#include "geometry/kd_tree.h"
#include "geometry/sim3.h"
#include "matching/surface/surface_part.h"

namespace ostraca {

// One level of a surface, to measure the distance to.
class DistanceTarget {
 public:
  DistanceTarget(Surfels surfels, int level);

  struct Contact {
    cv::Vec3f normal;  // Between those of the two surfaces (Rusinkiewicz 2019).
    float height = 0;  // Of this surface above the other, along that normal.
  };
  // None if the surface is out of reach, ends before it passes the surfel, or faces the other way.
  [[nodiscard]] std::optional<Contact> Find(const Surfel& other, float reach) const;

  [[nodiscard]] float spacing() const { return spacing_; }

 private:
  Surfels surfels_;
  KdTree tree_;
  float spacing_;
};

// The mean curvature of a surface, a little smoothed. Wear takes off in proportion to it.
class WearModel {
 public:
  WearModel(const Surfels& surfels, int level);

  // From -1 in a crease to 1 on an edge.
  [[nodiscard]] float Exposure(const cv::Vec3f& at) const;

 private:
  KdTree tree_;
  std::vector<float> exposures_;
};

// Point-to-plane ICP with scale (Chen and Medioni 1992) from one surface to another, with Tukey's
// weights, since either may be broken. Poses map the first pyramid to the second.
class DenseIcp {
 public:
  // Both must outlive it.
  DenseIcp(const SurfacePart& from, const SurfelPyramid& to) : from_(&from), to_(&to) {}

  // From a pose that is right only near `seed`, over a ball that grows until it holds everything
  // (Stewart, Tsai and Roysam 2003). It works on coarse levels.
  [[nodiscard]] Sim3 Grow(const LocalFrame& seed, Sim3 pose);
  // Carries on to the finest level that both have, and allows for wear.
  [[nodiscard]] Sim3 Refine(Sim3 pose, const WearModel& wear);
  [[nodiscard]] WearModel ModelWear(const Sim3& pose) const;

  // The surfels of a coarse level of the first surface that lie on the second.
  [[nodiscard]] Surfels Overlap(const Sim3& pose);

  // The finest level of the first surface that the second resolves too.
  [[nodiscard]] int FinestLevel(const Sim3& pose) const;
  // The second surface, at about the spacing of this level of the first.
  [[nodiscard]] const DistanceTarget& TargetFor(int level, const Sim3& pose);

 private:
  [[nodiscard]] int CoarseLevel(const Sim3& pose) const;

  const SurfacePart* from_;
  const SurfelPyramid* to_;
  std::map<int, DistanceTarget> targets_;
};

}  // namespace ostraca
