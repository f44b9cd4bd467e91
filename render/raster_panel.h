#pragma once

#include "render/figure.h"

namespace ostraca {

// A picture as a panel, at its true size if the unit of its object's file is known.
[[nodiscard]] Panel MakeRasterPanel(const cv::Mat3b& pixels, double units_per_px,
                                    std::optional<double> mm_per_unit);

// Makes those whose true size is unknown as large as the largest of the others, or as each other.
// Returns whether there are any.
bool SizeUnknownPanels(std::vector<Panel>& panels);

}  // namespace ostraca
