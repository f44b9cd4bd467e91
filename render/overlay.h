#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "features/extracted_object.h"
#include "features/scan/height_map.h"
#include "geometry/sim2.h"

namespace ostraca {

// Two pictures of one size, at kPictureMmPerPx, in the frame of the pattern that a sherd was laid
// on.
struct Overlay {
  // That pattern's ridges in grey, under the sherd's curves: blue where they run on a ridge, orange
  // where they do not, and brown where nothing is known to compare them with.
  cv::Mat3b curves;
  cv::Mat3b sherd;  // The sherd's shaded relief in the same place.
};

[[nodiscard]] Overlay OverlayOf(const CurveSegmentation& sherd, const CurveSegmentation& under,
                                const FreeFormDeformation& under_from_sherd);

struct NamedPart {
  std::string name;
  ExtractedObject part;
};

// The sherds of a tray where they lay, each with its name. Each must have a place, and a file's
// unit is `mm_per_unit` long.
[[nodiscard]] cv::Mat3b TrayPicture(const std::vector<NamedPart>& sherds, double mm_per_unit);

}  // namespace ostraca
