#pragma once

// Random fields, and the roughness and damage that are made of them. Heights are in millimetres.

#include <cmath>
#include <opencv2/core/mat.hpp>

#include "base/random.h"
#include "synthetic/design.h"

namespace ostraca {

// A millimetre in the pixels of simulated images, as in `0.5 * kMm`.
inline constexpr double kMm = 1 / kSimulatedMmPerPx;

[[nodiscard]] inline cv::Point2d Heading(double rad) { return {std::cos(rad), std::sin(rad)}; }

// Noise with a standard deviation of about 1 that changes smoothly over `grain_px`.
[[nodiscard]] cv::Mat1f SmoothNoise(cv::Size size, double grain_px, Random& random);

// A smooth step from 0, well below zero, to 1, well above it.
[[nodiscard]] cv::Mat1f Logistic(const cv::Mat& values);

// A map for cv::remap: the identity plus a smooth random displacement.
[[nodiscard]] cv::Mat2f RandomWarpMap(cv::Size size, double grain_px, double shift_px,
                                      Random& random);

// A map that is applied after another random warp, usually a finer one.
[[nodiscard]] cv::Mat2f Roughen(const cv::Mat2f& map, double grain_px, double shift_px,
                                Random& random);

// 1 on about the fraction `share` of a mask and 0 on the rest, with a soft, curved edge between.
[[nodiscard]] cv::Mat1f RandomSide(const cv::Mat1b& mask, double share, Random& random);

// Anisotropic noise, at a random orientation.
[[nodiscard]] cv::Mat1f Streaks(cv::Size size, double across_mm, double along_mm, Random& random);

// Multi-scale roughness of the bare wall, sometimes with the marks of a brush or cloth.
[[nodiscard]] cv::Mat1f Roughness(cv::Size size, double wear, Random& random);

// Grains of temper, the pits that they leave, cracks, scratches, and the step of a folded rim.
[[nodiscard]] cv::Mat1f Blemishes(cv::Size size, double wear, Random& random);

// 1 where flakes have come off, most of them at the edges.
[[nodiscard]] cv::Mat1f Chips(const cv::Mat1b& mask, double wear, Random& random);

// A laser scanner's speckle, and the stripes along its lines.
[[nodiscard]] cv::Mat1f ScannerNoise(cv::Size size, double wear, Random& random);

}  // namespace ostraca
