#pragma once

#include <opencv2/core/mat.hpp>

#include "base/random.h"
#include "synthetic/design.h"

namespace ostraca {

// A millimetre in the pixels of simulated images, as in `0.5 * kMm`.
inline constexpr double kMm = 1 / kSimulatedMmPerPx;

// Noise with a standard deviation of about 1 that changes smoothly over `grain_px`.
[[nodiscard]] cv::Mat1f SmoothNoise(cv::Size size, double grain_px, Random& random);

// A smooth step from 0, well below zero, to 1, well above it.
[[nodiscard]] cv::Mat1f Logistic(const cv::Mat& values);

// A map for cv::remap: the identity plus a smooth random displacement.
[[nodiscard]] cv::Mat2f RandomWarpMap(cv::Size size, double grain_px, double shift_px,
                                      Random& random);

}  // namespace ostraca
