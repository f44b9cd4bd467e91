#pragma once

#include "features/scan/height_map.h"

namespace ostraca {

// For timing only, with random weights: the networks of Lu et al. as written. The FCN, with the
// widths of the FCN-8s that it starts from, runs at 0.1 mm a pixel; then the second network runs on
// a 45 x 45 window for each pixel that the skeleton would have at that size.
void RunPaperNetworks(const CurveSegmentation& segmentation);

}  // namespace ostraca
