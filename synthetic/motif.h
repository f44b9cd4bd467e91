#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

namespace ostraca {

// How one instance of a motif differs from its prototype.
struct StyleJitter {
  std::uint64_t seed = 0;
  // The jitter of each part's position, size and depth: 0 for a cast from the same mould, and about
  // 1 for another workshop.
  double variation = 0;
  double wear = 0;  // From 0 to 1: how rounded and chipped it is.
};

// A rosette, palmette, scroll, beast or figure, as heights over a square two radii wide, in radii.
// The ground is 0, rows run along y, and the motif keeps within the circle.
[[nodiscard]] cv::Mat1f SimulateMotif(std::uint64_t motif, const StyleJitter& jitter);

}  // namespace ostraca
