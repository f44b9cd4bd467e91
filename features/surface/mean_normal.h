#pragma once

// Which way a piece of surface faces, and how far it is from flat.

#include "geometry/surfel_block.h"

namespace ostraca {

// The area that faces a direction, weighted by the squared cosine.
[[nodiscard]] float ProjectedArea(const Surfels& surfels, const cv::Vec3f& direction);

// The weighted mean of the normals within the ball that roughly agree with `seed`, by mean shift.
[[nodiscard]] cv::Vec3f MeanNormal(const SurfelBall& ball, const cv::Vec3f& seed);
[[nodiscard]] cv::Vec3f MeanNormal(const Surfels& surfels, const cv::Vec3f& centre, float radius,
                                   const cv::Vec3f& seed);

// The weighted mean tilt from `facing`, clamped, of the normals within the ball that face that way.
[[nodiscard]] float Roughness(const SurfelBall& ball, const cv::Vec3f& facing);

}  // namespace ostraca
