#pragma once

// Images of one pattern, all at kRenderMmPerPx.

#include <opencv2/core/mat.hpp>

#include "features/scan/height_map.h"

namespace ostraca {

inline constexpr double kRenderMmPerPx = kHeightMapMmPerPx / 2;

// Resamples a height map or mask to kRenderMmPerPx. An 8-bit mask becomes 0 to 1.
[[nodiscard]] cv::Mat1f Upsample(const cv::Mat& pixels);

// The height map in clay colour, under a raking light from the top left.
[[nodiscard]] cv::Mat3b Shaded(const HeightMap& map);

// The ridges, dark within a pale outline.
[[nodiscard]] cv::Mat3b RenderCurves(const CurveSegmentation& segmentation);

// Blends `colour` over the image, with `alpha` from 0 to 1.
void Tint(cv::Mat3b& image, const cv::Mat1f& alpha, const cv::Vec3b& colour);

}  // namespace ostraca
