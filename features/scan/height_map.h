#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/fields.h"

namespace ostraca {

// Ridges are a millimetre or more wide, so this leaves four pixels across the finest.
inline constexpr double kHeightMapMmPerPx = 0.25;
inline constexpr double kHeightMapPxPerMm = 1 / kHeightMapMmPerPx;

// A flattened decorated surface, seen from outside the pot. Pattern coordinates are millimetres
// from its top left corner, x to the right and y down; pixel (0, 0) has its centre half a pixel in.
struct HeightMap {
  cv::Mat1f height;  // Above the base surface; zero outside the mask.
  cv::Mat1b mask;    // 255 where the height is valid.
  OSTRACA_FIELDS(height, mask)

  [[nodiscard]] double AreaMm2() const;
};

[[nodiscard]] inline cv::Point2f CentreMm(cv::Point pixel) {
  return (cv::Point2f(pixel) + cv::Point2f(0.5F, 0.5F)) * kHeightMapMmPerPx;
}

[[nodiscard]] inline cv::Point MmToPixel(cv::Point2f at_mm) {
  return {cvFloor(at_mm.x / kHeightMapMmPerPx), cvFloor(at_mm.y / kHeightMapMmPerPx)};
}

// The magnitude of the band-passed height at each valid pixel, at the scale of stamped ridges.
[[nodiscard]] std::vector<float> RidgeHeights(const HeightMap& map,
                                              double mm_per_px = kHeightMapMmPerPx);

// A height map with the curves that were segmented on it.
struct CurveSegmentation {
  HeightMap height_map;
  cv::Mat1b curves;    // 255 on the ridges, at their full width.
  cv::Mat1b skeleton;  // 255 on their centre lines, one pixel wide.
  // The network's regression of the clean drawing: up to 1 on its lines, down to -1 between them,
  // and near zero where uncertain. Empty for a drawing, and for the DoG baseline.
  cv::Mat1f restored;
  OSTRACA_FIELDS(height_map, curves, skeleton, restored)
};

// Heights and restored drawings are rounded as they are made, so that they can be stored both
// compactly and exactly. The step is a power of two, and the largest magnitude comes to between
// half and all of this many.
inline constexpr int kHeightSteps = 4096;
inline constexpr int kRestoredSteps = 256;
[[nodiscard]] float QuantizationStep(const cv::Mat1f& image, int max_steps);
[[nodiscard]] cv::Mat1f Quantized(const cv::Mat1f& image, int max_steps);

// A drawing's mask extends this far beyond its outermost line, to include the groove there.
inline constexpr double kDrawingRimMm = 1;

// A drawing's raised lines as a height map, whose mask is the drawn area.
[[nodiscard]] HeightMap RasterizeDrawing(const cv::Mat1b& raised, double mm_per_px);

}  // namespace ostraca
