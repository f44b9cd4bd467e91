#pragma once

#include <string>
#include <vector>

#include "render/figure.h"

namespace ostraca {

// Sherds and drawings as the panels of a figure, in the coordinates of FlatPoint. None has a
// caption.

// A shaded sherd, or a drawing. A `region` is outlined on it.
[[nodiscard]] Panel MakePatternPanel(const ExtractedObject& object,
                                     const std::vector<FlatPoint>& region = {});

// The ridges of a drawing or of a sherd, in grey, to lay sherds on.
[[nodiscard]] Panel MakeGroundPanel(const ExtractedObject& fixed);

// These lay a sherd on such a panel, and widen that to hold it. The first draws its curves: blue
// where they lie on a ridge, orange where they do not, and brown where nothing is known.
void LayCurves(const WarpedOverlay& overlay, Panel& panel);
void LayRelief(const HeightMap& sherd, const FreeFormDeformation& warp, const ScanMetadata& fixed,
               Panel& panel);
// The colour follows from the number, which is written on it.
void LayOutline(const Polygons& outline, std::size_t number, bool is_dashed, Panel& panel);

}  // namespace ostraca
