#pragma once

#include <string>
#include <vector>

#include "features/scan/height_map.h"
#include "render/vector_overlay.h"

namespace ostraca {

// Images of a mosaic, at kRenderMmPerPx and all in one frame. Their inputs are at
// kHeightMapMmPerPx.

// Black ridges on white, and pale grey where nothing is known.
[[nodiscard]] cv::Mat1b RenderDrawing(const cv::Mat1b& ridges, const cv::Mat1b& known);

// The same as an SVG file in millimetres, traced by Potrace (Selinger 2003).
[[nodiscard]] std::string TraceDrawing(const cv::Mat1b& ridges, const cv::Mat1b& known);

// Darker where more sherds show a place, with a legend.
[[nodiscard]] cv::Mat3b RenderSupport(const cv::Mat1b& support, const cv::Mat1b& ridges);

struct NamedOutline {
  std::string name;
  Polygons outline;
};

[[nodiscard]] cv::Mat3b RenderOutlines(const cv::Mat1b& drawing,
                                       const std::vector<NamedOutline>& sherds);

}  // namespace ostraca
