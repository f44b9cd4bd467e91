#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

#include "geometry/raw_surface.h"
#include "geometry/surfel.h"

namespace ostraca {

// A carved subject among whatever surrounds it, as a scan would show it.
struct SimulatedCarving {
  static constexpr double kExtentRadii = 1.7;
  static constexpr int kSidePx = 48;
  static constexpr float kSpacingRadii = static_cast<float>(2 * kExtentRadii / kSidePx);

  // The two slopes, the height in radii, and the coverage, over a square around the subject.
  cv::Mat4f pixels;

  // In radii of the subject, with its centre at the origin and its front towards +z.
  [[nodiscard]] Surfels ToSurfels() const;
  [[nodiscard]] RawSurface ToMesh() const;
  // The point of the surface above a position.
  [[nodiscard]] cv::Vec3f At(cv::Point2d position) const;
};

// The same subject by another `hand` differs in its parts' layout and proportions, in the section
// of its ribs, in depth from low relief to the round, in texture, surroundings, wear and mesh.
[[nodiscard]] SimulatedCarving SimulateCarving(std::uint64_t subject, std::uint64_t hand);

}  // namespace ostraca
