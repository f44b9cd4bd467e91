#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/bytes.h"
#include "render/figure_options.h"
#include "render/vector_overlay.h"

namespace ostraca {

// Figures for print: panels in rows, all at one scale, each with a scale bar and a caption. Cairo
// draws every format from the same description. Coordinates are the objects' true millimetres.

struct ShapeLayer {
  Polygons rings;
  std::optional<cv::Vec3b> fill;
  std::optional<cv::Vec3b> line;
  double line_mm = 0.15;  // On the page.
  bool is_dashed = false;
};

struct RasterLayer {
  cv::Mat3b pixels;
  cv::Rect2d box;
  Polygons clip;  // If not empty, only what is inside is drawn.
};

struct LabelLayer {
  std::string text;
  FlatPoint centre{};
};

using PanelLayer = std::variant<ShapeLayer, RasterLayer, LabelLayer>;

struct Panel {
  std::vector<std::string> caption;  // The first line is bold.
  cv::Rect2d box;
  std::vector<PanelLayer> layers;  // From the bottom up.
  // Set for an object whose true size is unknown. Its box is then nominal, and its bar is in the
  // units of its file.
  std::optional<double> file_units_per_mm;
};

struct Figure {
  std::string title;
  std::vector<Panel> panels;
  std::size_t columns = 4;  // At most.
  std::string legend;
  std::string colour_range;  // If not empty, the value at the ends of a bar of DivergingColour.
  std::string credit;        // In small print at the foot.
  std::string description;   // For the file's metadata.
};

// Throws kUsage if a panel is wider than the page at the given scale, or a PNG file would have too
// many pixels.
[[nodiscard]] Bytes EncodeFigure(const Figure& figure, const PageOptions& page);

}  // namespace ostraca
