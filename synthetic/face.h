#pragma once

// The decorated face of a simulated sherd, before it is bent into a wall.

#include <opencv2/core/mat.hpp>
#include <optional>

#include "base/random.h"
#include "features/pattern/finish.h"
#include "synthetic/design.h"

namespace ostraca {

// The tiers of wear. At the hard one, the best-tuned difference of Gaussians does as badly as Lu et
// al. found it to do on real scans.
inline constexpr double kClearWear = 0.15;
inline constexpr double kModerateWear = 0.5;
inline constexpr double kHardWear = 1;

struct FaceOptions {
  // 0 is one crisp impression. At 1 there are up to three, which cover only part of the
  // face, and are smoothed and eroded.
  double wear = kModerateWear;
  double min_area_mm2 = 500;
  double max_area_mm2 = 2500;
  // Lengths in the drawing over lengths on the sherd.
  double min_scale = 0.95;
  double max_scale = 1.05;
  // Multiplies the depth of the stamp. Below about 0.5, a hard-tier stamp is lost in the noise.
  double depth = 1;
  // Multiplies the extra roughness of the unstamped wall.
  double erosion = 1;
  // Unless it is complicated-stamped, the design is ignored.
  Finish finish = Finish::kComplicatedStamped;
  // The fraction of the face that the main impression touches. By default it follows from the wear.
  std::optional<double> coverage;
  // The most of the face that one overstamp covers, and the chance of each of two.
  double max_overstamp = 0.3;
  std::optional<double> overstamp_chance;
  // The paddle is placed anew, a few times, until it lies under this much of what it should touch.
  double min_on_paddle = 0.97;
};

// Options for one sherd of a store room: small, faint, overstamped and off scale, each to a random
// degree. `benchmark-museum` compares their difficulty with that of sherds of real designs.
[[nodiscard]] FaceOptions RandomStoreRoomOptions(Random& random);

// Images of kSimulatedMmPerPx, as seen from outside the pot.
struct SimulatedFace {
  cv::Mat1f height_mm;
  cv::Mat1b mask;
  // The true ridges: those of the deepest impression, where enough of it is left.
  cv::Mat1b curves;
  // That impression as its drawing shows it, also where little of it is left: positive on the
  // lines, negative between them, and zero where there is none.
  cv::Mat1f lines;
  // Each pixel's position in the drawing, in pixels, by that impression; negative if it is
  // illegible.
  cv::Mat2f map;
  cv::Mat1b impression;  // Which one that is, from 0 for the main one.

  // The main impression. The middle of these images lies at `centre_mm` in the drawing, and their x
  // axis is rotated by `rotation_rad` from the drawing's, clockwise.
  cv::Point2d centre_mm;
  double rotation_rad = 0;
  double scale = 1;
  cv::Mat1b footprint;  // The part of the drawing that it shows, on the drawing's pixels.
};

[[nodiscard]] SimulatedFace SimulateFace(const SimulatedDesign& design, const FaceOptions& options,
                                         Random& random);

}  // namespace ostraca
