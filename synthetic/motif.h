#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

namespace ostraca {

// One carver's hand, or one mould.
struct StyleJitter {
  std::uint64_t seed = 0;
  // How far each part's place, size and depth stray from the pattern: 0 for a cast, and about 1
  // for another workshop.
  double variation = 0;
  // From 0 to 1: edges are rubbed round, and chips are lost.
  double wear = 0;
};

// A rosette, palmette, scroll, beast or figure, as heights over a square two radii wide, in radii.
// The ground is 0, rows run along y, and the motif keeps within the circle.
[[nodiscard]] cv::Mat1f SimulateMotif(std::uint64_t motif, const StyleJitter& hand);

}  // namespace ostraca
