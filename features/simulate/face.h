#pragma once

// The decorated face of a simulated sherd, before it is bent into a wall.

#include <opencv2/core/mat.hpp>

#include "base/random.h"
#include "features/simulate/design.h"

namespace ostraca {

struct FaceOptions {
  // 0 is a crisp single impression. At 1 it is shallow, uneven, smoothed, pitted and overstamped.
  double wear = 0.5;
  double min_area_mm2 = 500;
  double max_area_mm2 = 2500;
  // How far the clay's scale may be from the drawing's.
  double shrinkage = 0.05;
};

// Images of kSimulatedMmPerPx, as seen from outside the pot.
struct SimulatedFace {
  cv::Mat1f height_mm;
  cv::Mat1b mask;
  cv::Mat1b curves;  // The true ridges, of whichever impression lies on top.

  // The main impression. The middle of these images lies at `centre_mm` in the drawing, and their x
  // axis is turned by `turn_rad` from the drawing's, clockwise.
  cv::Point2d centre_mm;
  double turn_rad = 0;
  double scale = 1;     // Lengths in the drawing over lengths on the sherd.
  cv::Mat1b footprint;  // The part of the drawing that it shows, on the drawing's pixels.
};

[[nodiscard]] SimulatedFace SimulateFace(const SimulatedDesign& design, const FaceOptions& options,
                                         Random& random);

}  // namespace ostraca
