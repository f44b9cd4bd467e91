#pragma once

#include <span>

#include "matching/mosaic/stroke.h"

namespace ostraca {

// What a mosaic shows, at kHeightMapMmPerPx.
struct MosaicMaps {
  HeightMap relief;   // The blended relief. Its mask is what is known.
  cv::Mat1b ridges;   // A mask.
  cv::Mat1b support;  // How many strokes show each place.
};

// Of the strokes as LayOut leaves them, with a margin.
[[nodiscard]] cv::Size MeasureMosaic(std::span<const Stroke> strokes);

[[nodiscard]] MosaicMaps MapMosaic(std::span<const Stroke> strokes, cv::Size size);

}  // namespace ostraca
