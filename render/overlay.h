#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "features/extracted_object.h"
#include "features/scan/height_map.h"
#include "geometry/sim2.h"

namespace ostraca {

// Two images of one size, at kRenderMmPerPx, in the frame of the fixed pattern.
struct Overlay {
  // The fixed pattern's ridges in grey, under the sherd's curves: blue where they lie on a ridge,
  // orange where they do not, and brown outside the fixed pattern's mask.
  cv::Mat3b curves;
  cv::Mat3b sherd;  // The sherd's shaded height map in the same pose.
};

[[nodiscard]] Overlay RenderOverlay(const CurveSegmentation& sherd, const CurveSegmentation& fixed,
                                    const FreeFormDeformation& fixed_from_sherd);

struct NamedObject {
  std::string name;
  ExtractedObject extracted;
};

// The sherds of a tray as they lay, each labelled. Each must have a TrayPlace. `mm_per_unit` is the
// length of the file's unit.
[[nodiscard]] cv::Mat3b RenderTray(const std::vector<NamedObject>& sherds, double mm_per_unit);

}  // namespace ostraca
