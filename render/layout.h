#pragma once

// Captions and scale bars. Colour pictures are RGB.

#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

namespace ostraca {

inline const cv::Vec3b kPaper{255, 255, 255};
inline const cv::Vec3b kInk{30, 30, 30};

// Writes one line of plain text in any script, from its top left corner. What would not fit in the
// picture is left out of the middle.
void DrawText(cv::Mat3b& picture, const std::string& text, cv::Point corner, int height_px);

// The picture with a margin, lines of text above it, and below it a scale bar if its scale is
// known.
[[nodiscard]] cv::Mat3b Captioned(const cv::Mat3b& picture, const std::vector<std::string>& lines,
                                  std::optional<double> mm_per_px);

}  // namespace ostraca
