#pragma once

// The curve segmentation of Lu et al. (2018), from the networks' outputs on.

#include <opencv2/core/mat.hpp>

#include "features/scan/height_map.h"

namespace ostraca {

// What the networks make of a relief; features/segmentation/network/network.h says what each image
// is.
struct SegmenterOutput {
  cv::Mat1f heat;
  cv::Mat1f half_width_mm;
  cv::Mat1f ridge;
  cv::Mat1f lines;
  cv::Mat1f confirmed;
};

// Step I: the heat map, thinned to centre lines. It errs towards too many.
[[nodiscard]] cv::Mat1b CentreLines(const SegmenterOutput& guesses);

// Step II, equation 4: those that the second network confirms.
[[nodiscard]] cv::Mat1b PruneSkeleton(const cv::Mat1b& centre_lines,
                                      const SegmenterOutput& guesses);

// Step III, algorithm 1: around each centre pixel, as far as its scale reaches, the pixels that
// stand more than halfway from the lowest up to it in `guide`.
[[nodiscard]] cv::Mat1b RecoverWidth(const cv::Mat1b& centre_lines, const cv::Mat1f& half_width_mm,
                                     const cv::Mat1f& guide);

// All three. The guide is the network's idea of the ridges rather than the paper's raw depth, whose
// pits and grains would fray them.
[[nodiscard]] CurveSegmentation PostprocessCurves(const HeightMap& relief,
                                                  const SegmenterOutput& guesses);

}  // namespace ostraca
