#pragma once

#include <opencv2/core/mat.hpp>

#include "base/random.h"
#include "synthetic/design.h"

namespace ostraca {

// One stroke of a paddle, on a face's pixels.
struct Impression {
  cv::Point2d centre_mm;  // See SimulatedFace.
  double rotation_rad = 0;
  cv::Mat2f map;    // Each pixel's position in the drawing.
  cv::Mat1f drawn;  // The lines as the drawing has them, from 0 to 1.
  cv::Mat1f shape;  // The clay at full depth, from about -0.5 to 0.5.
  cv::Mat1b ridges;
  cv::Mat1f depth;  // As a fraction of the full depth.
};

// A flat paddle touches a curved wall only around one point, so it presses unevenly, and on about
// the fraction `coverage` of the face.
[[nodiscard]] Impression SimulateImpression(const SimulatedDesign& design, const cv::Mat1b& mask,
                                            double scale, double coverage, double wear,
                                            Random& random);

}  // namespace ostraca
