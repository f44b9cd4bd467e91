#pragma once

#include <array>
#include <opencv2/core/mat.hpp>

#include "features/scan/height_map.h"

namespace ostraca {

// How the potter finished a wall. Only complicated stamping carries a design. The others are
// regular finishes, which look much the same whichever tool made them.
enum class Finish {
  kComplicatedStamped,
  kCheckStamped,
  kSimpleStamped,
  kCordMarked,
  kBrushed,
  kPlain,
};
constexpr auto EnumNames(Finish /*tag*/) {
  return std::array{"complicated-stamped", "check-stamped", "simple-stamped",
                    "cord-marked",         "brushed",       "plain"};
}

inline constexpr int kFinishes = EnumNames(Finish()).size();

// Whether a fit to such a face can say anything. A wall that is mostly plain may still show a
// little stamping.
[[nodiscard]] constexpr bool IsEvidence(Finish finish) {
  return finish == Finish::kComplicatedStamped || finish == Finish::kPlain;
}

// The ring-and-wedge power spectrum of a texture (Weszka, Dyer and Rosenfeld 1976), as a row for
// each ring. It is given twice: for the face as a whole, and as the mean over windows that are each
// rotated to their own strongest direction. It depends on neither rotation nor the height scale.
inline constexpr int kSpectrumRings = 12;
inline constexpr int kSpectrumWedges = 24;
[[nodiscard]] cv::Mat1f MeasureTextureSpectrum(const HeightMap& face);

// The probability that a face is complicated-stamped, by a small network on that spectrum.
[[nodiscard]] double DesignProbability(const HeightMap& face);

// By the same network. In doubt, a face is taken to be complicated-stamped.
[[nodiscard]] Finish ClassifyFinish(const HeightMap& face);

}  // namespace ostraca
