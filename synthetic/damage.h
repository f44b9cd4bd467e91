#pragma once

// Simulated surface noise and damage on a sherd's face. Heights are in millimetres.

#include <opencv2/core/mat.hpp>

#include "base/random.h"

namespace ostraca {

// Multi-scale roughness of the bare wall, sometimes with the marks of a brush or cloth.
[[nodiscard]] cv::Mat1f Roughness(cv::Size size, double wear, Random& random);

// Grains of temper, the pits that they leave, cracks, scratches, and the step of a folded rim.
[[nodiscard]] cv::Mat1f Blemishes(cv::Size size, double wear, Random& random);

// 1 where flakes have come off, most of them at the edges.
[[nodiscard]] cv::Mat1f Chips(const cv::Mat1b& mask, double wear, Random& random);

// A laser scanner's speckle, and the stripes along its lines.
[[nodiscard]] cv::Mat1f ScannerNoise(cv::Size size, double wear, Random& random);

}  // namespace ostraca
