#pragma once

#include <opencv2/core/matx.hpp>
#include <optional>
#include <span>

#include "geometry/surfel.h"

namespace ostraca {

// A turn, with or without a reflection, a change of size and a shift.
struct Sim3 {
  cv::Matx33f linear = cv::Matx33f::eye();
  cv::Vec3f shift;

  [[nodiscard]] cv::Vec3f operator()(const cv::Vec3f& point) const {
    return linear * point + shift;
  }
  [[nodiscard]] float Scale() const { return static_cast<float>(cv::norm(linear.col(0))); }

  // Where a disc goes, if this moves its own local coordinates.
  [[nodiscard]] LocalFrame Within(const LocalFrame& disc) const;
};

struct PointPair {
  cv::Vec3f from;
  cv::Vec3f to;
  float weight = 1;
};

// The least-squares similarity (Umeyama 1991), or none if the points do not settle it. Points of a
// relief lie nearly in a plane, where a reflection fits about as well as a turn, so the caller says
// which it is to be.
[[nodiscard]] std::optional<Sim3> EstimateSim3(std::span<const PointPair> pairs,
                                               bool reflects = false);

}  // namespace ostraca
