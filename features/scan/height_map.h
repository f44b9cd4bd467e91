#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/fields.h"

namespace ostraca {

// Ridges are a millimetre or more wide, so this leaves four pixels across the finest.
inline constexpr double kHeightMapMmPerPx = 0.25;

// A decorated surface laid flat, as seen from outside the pot. Pattern coordinates are millimetres
// from its top left corner, x to the right and y down; pixel (0, 0) has its centre half a pixel in.
struct HeightMap {
  cv::Mat1f height;  // Above the wall; zero outside the mask.
  cv::Mat1b mask;    // 255 where the surface is known.
  OSTRACA_FIELDS(height, mask)

  [[nodiscard]] double AreaMm2() const;
};

[[nodiscard]] inline cv::Point2f CentreMm(cv::Point pixel) {
  return (cv::Point2f(pixel) + cv::Point2f(0.5F, 0.5F)) * kHeightMapMmPerPx;
}

[[nodiscard]] inline cv::Point PixelAt(cv::Point2f at_mm) {
  return {cvFloor(at_mm.x / kHeightMapMmPerPx), cvFloor(at_mm.y / kHeightMapMmPerPx)};
}

// How far each known pixel stands above or below its surroundings at the size of a stamp's ridges.
[[nodiscard]] std::vector<float> RidgeHeights(const HeightMap& relief,
                                              double mm_per_px = kHeightMapMmPerPx);

// A relief with the curves that were found on it.
struct CurveSegmentation {
  HeightMap relief;
  cv::Mat1b curves;    // 255 on the ridges, at their full width.
  cv::Mat1b skeleton;  // 255 on their centre lines, one pixel wide.
  // The drawing that a scan's relief seems to have come from: up to 1 on its lines, down to -1
  // between them, and nearer zero the more doubt there is. Empty for a drawing, and for the
  // baseline.
  cv::Mat1f lines;
  OSTRACA_FIELDS(relief, curves, skeleton, lines)
};

// The groove beside a drawing's outermost line is known too, so its relief is larger by this rim.
inline constexpr double kDrawingRimMm = 1;

// A drawing's raised lines as a relief. The mask is the drawn area: beyond it nothing is known.
[[nodiscard]] HeightMap RasterizeDrawing(const cv::Mat1b& raised, double mm_per_px);

}  // namespace ostraca
