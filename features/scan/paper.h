#pragma once

// Undoes what paper, light and pen have done to a drawing. Ink is 255.

#include <opencv2/core/mat.hpp>
#include <optional>

namespace ostraca {

// Flat-field correction: divides by the tone of the paper, which a grey-scale closing gives. It is
// for dark lines on light paper. None if they are too faint for that to be what it shows.
[[nodiscard]] std::optional<cv::Mat1f> EvenOutLight(const cv::Mat1f& grey);

// The ink without the lines of squared or ruled paper: those that are thin, straight and
// everywhere.
[[nodiscard]] cv::Mat1b RemoveRuling(cv::Mat1b ink);

// Whether the lines are too thin and close to be ridges, and so must be the ridges' two edges.
[[nodiscard]] bool AreOutlines(const cv::Mat1b& ink, double mm_per_px);

// Fills every other area, counted from the outside. None if gaps or crossings leave that unclear.
[[nodiscard]] std::optional<cv::Mat1b> FillOutlines(const cv::Mat1b& ink, double mm_per_px);

// The mean width of the lines, in pixels.
[[nodiscard]] double MeasureLineWidth(const cv::Mat1b& ink);

}  // namespace ostraca
