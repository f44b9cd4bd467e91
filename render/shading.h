#pragma once

// Pictures of one pattern, all at kPictureMmPerPx.

#include <opencv2/core/mat.hpp>

#include "features/scan/height_map.h"

namespace ostraca {

inline constexpr double kPictureMmPerPx = kHeightMapMmPerPx / 2;

// A relief's pixels at the size of a picture's, with smooth edges.
[[nodiscard]] cv::Mat1f Enlarged(const cv::Mat& pixels);

// The relief in clay colour, under a raking light from the top left.
[[nodiscard]] cv::Mat3b Shaded(const HeightMap& relief);

// The ridges, dark within a pale outline.
[[nodiscard]] cv::Mat3b CurvesPicture(const CurveSegmentation& tracing);

// Lays `colour` over the picture as far as `cover`, from 0 to 1, says.
void Paint(cv::Mat3b& picture, const cv::Mat1f& cover, const cv::Vec3b& colour);

}  // namespace ostraca
