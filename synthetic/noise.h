#pragma once

#include <opencv2/core/mat.hpp>

#include "base/random.h"

namespace ostraca {

// Noise with a standard deviation of about 1 that changes smoothly over `grain_px`.
[[nodiscard]] cv::Mat1f SmoothNoise(cv::Size size, double grain_px, Random& random);

// A smooth step from 0, well below zero, to 1, well above it.
[[nodiscard]] cv::Mat1f Logistic(const cv::Mat& values);

// Each pixel's own position, pushed about by smooth noise: a map for cv::remap.
[[nodiscard]] cv::Mat2f WobblyMap(cv::Size size, double grain_px, double shift_px, Random& random);

}  // namespace ostraca
