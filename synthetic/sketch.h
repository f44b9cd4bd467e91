#pragma once

#include <opencv2/core/mat.hpp>

#include "base/random.h"
#include "synthetic/design.h"

namespace ostraca {

// A paddle's design as a person has pieced it together from sherds, and drawn it by hand.
struct Sketch {
  cv::Mat1b drawing;  // As SimulatedDesign::drawing, and of the same size.
  cv::Mat2f map;      // Each pixel's position on the paddle, in pixels.

  // Where a position on the paddle was drawn, in pixels.
  [[nodiscard]] cv::Point2f Locate(cv::Point2f on_paddle) const;
};

// Its proportions are a little wrong, and its lines too bold or too fine. It may lack a part, have
// guesswork in a few places, or be speckled by copying.
[[nodiscard]] Sketch SimulateSketch(const SimulatedDesign& design, Random& random);

}  // namespace ostraca
