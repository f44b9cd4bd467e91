#include "render/raster_panel.h"

#include <algorithm>

namespace ostraca {

Panel MakeRasterPanel(const cv::Mat3b& pixels, double units_per_px,
                      std::optional<double> mm_per_unit) {
  const cv::Rect2d box({}, cv::Size2d(pixels.size()) * (units_per_px * mm_per_unit.value_or(1)));
  return {.box = box,
          .layers = {RasterLayer{pixels, box}},
          .file_units_per_mm = mm_per_unit ? std::nullopt : std::optional(1.0)};
}

bool SizeUnknownPanels(std::vector<Panel>& panels) {
  constexpr double kNominalMm = 40;
  double width_mm = 0;
  for (const Panel& panel : panels)
    width_mm = std::max(width_mm, panel.file_units_per_mm ? 0 : panel.box.width);
  bool has_any = false;
  for (Panel& panel : panels) {
    if (!panel.file_units_per_mm) continue;
    has_any = true;
    const double factor = (width_mm > 0 ? width_mm : kNominalMm) / panel.box.width;
    panel.box = std::get<RasterLayer>(panel.layers.at(0)).box = {{}, panel.box.size() * factor};
    *panel.file_units_per_mm /= factor;
  }
  return has_any;
}

}  // namespace ostraca
