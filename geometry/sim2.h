#pragma once

#include <algorithm>
#include <cmath>
#include <opencv2/core/mat.hpp>
#include <optional>

#include <numbers>
#include "base/fields.h"

namespace ostraca {

// A 2D similarity transform between two patterns, in millimetres. Since y runs down, a positive
// rotation is clockwise.
struct Sim2 {
  cv::Vec2f scaled_rotation{1, 0};  // s * (cos θ, sin θ).
  cv::Point2f translation_mm;
  OSTRACA_FIELDS(scaled_rotation[0], scaled_rotation[1], translation_mm.x, translation_mm.y)

  // The transform with this rotation and scale that maps `from` to `to`.
  [[nodiscard]] static Sim2 FromCorrespondence(cv::Point2f from, cv::Point2f to, float rotation_rad,
                                               float scale) {
    const Sim2 linear{{scale * std::cos(rotation_rad), scale * std::sin(rotation_rad)}};
    return {linear.scaled_rotation, to - linear(from)};
  }

  [[nodiscard]] cv::Point2f operator()(cv::Point2f at) const {
    return {scaled_rotation[0] * at.x - scaled_rotation[1] * at.y + translation_mm.x,
            scaled_rotation[1] * at.x + scaled_rotation[0] * at.y + translation_mm.y};
  }
  [[nodiscard]] float RotationRad() const {
    return std::atan2(scaled_rotation[1], scaled_rotation[0]);
  }
  [[nodiscard]] float Scale() const { return std::sqrt(scaled_rotation.dot(scaled_rotation)); }
  [[nodiscard]] Sim2 Inverse() const {
    const Sim2 linear{cv::Vec2f(scaled_rotation[0], -scaled_rotation[1]) /
                      scaled_rotation.dot(scaled_rotation)};
    return {linear.scaled_rotation, -linear(translation_mm)};
  }
};

// The complex product: rotates `vector` by the angle of `by`, and scales it by the length of `by`.
[[nodiscard]] inline cv::Vec2f Rotate(const cv::Vec2f& vector, const cv::Vec2f& by) {
  return {by[0] * vector[0] - by[1] * vector[1], by[1] * vector[0] + by[0] * vector[1]};
}

// Applies `first`, and then `second`.
[[nodiscard]] inline Sim2 operator*(const Sim2& second, const Sim2& first) {
  return {Rotate(first.scaled_rotation, second.scaled_rotation), second(first.translation_mm)};
}

// An optional reflection, then a free-form deformation on a bilinear grid, then a similarity.
struct FreeFormDeformation {
  Sim2 pose;
  float node_spacing_mm = 1;
  // The displacement of each grid node; the first node is at the origin. Empty for no deformation.
  cv::Mat2f displacements_mm;
  // If set, x becomes this minus x.
  std::optional<float> mirror_width_mm;
  OSTRACA_FIELDS(pose, node_spacing_mm, displacements_mm, mirror_width_mm)

  [[nodiscard]] cv::Point2f operator()(cv::Point2f at) const {
    if (mirror_width_mm) at.x = *mirror_width_mm - at.x;
    if (displacements_mm.empty()) return pose(at);
    const cv::Point2f nodes = at / node_spacing_mm;
    const int column = std::clamp(cvFloor(nodes.x), 0, displacements_mm.cols - 2);
    const int row = std::clamp(cvFloor(nodes.y), 0, displacements_mm.rows - 2);
    const float right = nodes.x - static_cast<float>(column);
    const float down = nodes.y - static_cast<float>(row);
    const auto along_row = [&](int y) {
      return displacements_mm(y, column) * (1 - right) + displacements_mm(y, column + 1) * right;
    };
    return pose(at + cv::Point2f(along_row(row) * (1 - down) + along_row(row + 1) * down));
  }

  // The point that this takes to `to`. The deformation is slight, so a fixed-point iteration
  // converges quickly.
  [[nodiscard]] cv::Point2f Unwarp(cv::Point2f to) const {
    const Sim2 back = pose.Inverse();
    const auto unmirror = [&](cv::Point2f at) {
      return cv::Point2f(mirror_width_mm ? *mirror_width_mm - at.x : at.x, at.y);
    };
    cv::Point2f guess = back(to);
    for (int step = 0; step < 3; ++step) guess += back(to) - back((*this)(unmirror(guess)));
    return unmirror(guess);
  }
};

// A sherd's pose on a design or on another sherd, as reported to users. The centre of its face lies
// `x_mm` right and `y_mm` down from the corner of the drawing's image, or from the centre of the
// other sherd's face. Mirroring comes before rotation.
struct Placement {
  double x_mm = 0;
  double y_mm = 0;
  double turn_deg = 0;  // Clockwise.
  double scale = 1;
  bool mirrored = false;
  OSTRACA_FIELDS(x_mm, y_mm, turn_deg, scale, mirrored)
};

// The transform that takes `centre` to the placement's position. Mirroring comes before it.
[[nodiscard]] inline Sim2 ToSim2(const Placement& pose, cv::Point2f centre = {}) {
  return Sim2::FromCorrespondence(centre, cv::Point2d(pose.x_mm, pose.y_mm),
                                  static_cast<float>(pose.turn_deg * std::numbers::pi / 180),
                                  static_cast<float>(pose.scale));
}

}  // namespace ostraca
