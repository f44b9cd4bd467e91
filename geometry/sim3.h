#pragma once

#include <opencv2/core/matx.hpp>
#include <optional>
#include <span>

#include "geometry/surfel.h"

namespace ostraca {

// A 3D similarity transform, which may include a reflection.
struct Sim3 {
  cv::Matx33f linear = cv::Matx33f::eye();
  cv::Vec3f translation;

  [[nodiscard]] cv::Vec3f operator()(const cv::Vec3f& point) const {
    return linear * point + translation;
  }
  [[nodiscard]] float Scale() const { return static_cast<float>(cv::norm(linear.col(0))); }

  // Applies this transform to `region`, taking it to be expressed in the region's own coordinates.
  [[nodiscard]] LocalFrame Apply(const LocalFrame& region) const;

  // The transform that maps one frame, with its radius, to the other.
  [[nodiscard]] static Sim3 Between(const LocalFrame& from, const LocalFrame& to);
  [[nodiscard]] Sim3 Inverse() const {
    const cv::Matx33f inverse = linear.t() * (1 / (Scale() * Scale()));
    return {inverse, -(inverse * translation)};
  }
  // These move something that is in the coordinates which the transform starts from.
  [[nodiscard]] Surfel Moved(Surfel surfel) const;
  [[nodiscard]] LocalFrame Moved(const LocalFrame& region) const;
};

struct PointPair {
  cv::Vec3f from;
  cv::Vec3f to;
  float weight = 1;
};

// The weighted least-squares similarity (Umeyama 1991), or none if the points are degenerate.
// Points of a relief are nearly coplanar, where a reflection fits about as well as a rotation, so
// the caller chooses which.
[[nodiscard]] std::optional<Sim3> EstimateSim3(std::span<const PointPair> pairs,
                                               bool reflects = false);

}  // namespace ostraca
