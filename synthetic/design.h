#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

#include "features/scan/height_map.h"

namespace ostraca {

inline constexpr double kSimulatedMmPerPx = kHeightMapMmPerPx;

struct SimulatedDesign {
  cv::Mat1b drawing;  // 255 on the lines that stand raised on a sherd, with smooth edges.
  cv::Mat1b paddle;   // 255 within the paddle's outline.
};

// A random design in the style of carved paddles: overlapping eyes, nested loops, spirals, ribbons
// and bands, with hatching between them. Most are approximately symmetric. The members of one
// family have the same layout, and about half of their motifs in common.
[[nodiscard]] SimulatedDesign SimulateDesign(std::uint64_t family, std::uint64_t member = 0);

// The design as its paddle stamps it after cracking along the grain: with one more raised line, 0.7
// to 1.2 mm wide, right across. `crack` is set to that line alone.
[[nodiscard]] SimulatedDesign CrackPaddle(const SimulatedDesign& design, std::uint64_t seed,
                                          cv::Mat1b& crack);

}  // namespace ostraca
