#pragma once

// Text, captions, scale bars and plots. Colour images are RGB.

#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

namespace ostraca {

inline const cv::Vec3b kPaper{255, 255, 255};
inline const cv::Vec3b kInk{30, 30, 30};

// The palette of Okabe and Ito (2008), over and over.
[[nodiscard]] cv::Vec3b DistinctColour(std::size_t index);

// To 1, 2 or 5 times a power of ten, for a scale bar.
[[nodiscard]] double RoundLengthDown(double longest);

// Draws one line of plain text in any script, from its top left corner. Text that does not fit is
// ellipsised in the middle.
void DrawText(cv::Mat3b& image, const std::string& text, cv::Point corner, int height_px);

// The image with a margin, lines of text above it, and a scale bar below if its scale is known.
[[nodiscard]] cv::Mat3b Captioned(const cv::Mat3b& image, const std::vector<std::string>& lines,
                                  std::optional<double> mm_per_px);

}  // namespace ostraca
