#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/random.h"

namespace ostraca {

// A rounded rib that bends and tapers as it goes; or a groove, if its height is negative. Lengths
// are in radii of the motif, and a width is measured from the centre line.
struct CarvedStroke {
  cv::Point2d start;
  double heading = 0;
  double length = 0;
  double curl = 0;  // The total change of heading, most of it towards the end.
  double first_width = 0.1;
  double last_width = 0.1;
  double height = 1;

  static constexpr int kSteps = 40;
  [[nodiscard]] std::vector<cv::Point2d> Path() const;
};

using CarvedStrokes = std::vector<CarvedStroke>;

// A trunk with limbs that grow from it and from each other: a beast or a figure, or with much curl
// a scroll.
[[nodiscard]] CarvedStrokes Branching(Random& random, double curl);

// With its position, direction and sizes changed at random; see StyleJitter::variation.
[[nodiscard]] CarvedStroke Jittered(CarvedStroke stroke, double variation, Random& random);

// One less the squared distance from the centre line, in widths, and 0 outside the stroke. The
// image is a square that reaches `extent` from its centre.
[[nodiscard]] cv::Mat1f RasterizeStroke(const CarvedStroke& stroke, int side_px, double extent);

}  // namespace ostraca
