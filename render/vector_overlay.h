#pragma once

// Patterns and their registration as polygons, which a client can draw at any size.

#include <array>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/fields.h"
#include "features/extracted_object.h"
#include "geometry/sim2.h"

namespace ostraca {

// Millimetres right and down from the centre of a sherd's face, or the corner of a drawing's image.
using FlatPoint = std::array<double, 2>;
// Closed rings, to be filled by the even-odd rule.
using Polygons = std::vector<std::vector<FlatPoint>>;

[[nodiscard]] Polygons TraceContours(const cv::Mat1b& mask, const ScanMetadata& metadata);
// Of a sherd's mask as it is warped, in the warp's own coordinates.
[[nodiscard]] Polygons TraceContours(const cv::Mat1b& mask, const FreeFormDeformation& warp);

// A registered sherd, with its deformation, in the coordinates of the fixed pattern.
struct WarpedOverlay {
  Polygons outline;
  // The sherd's skeleton where it lies on a ridge of the fixed pattern, off one, and outside its
  // mask. These rings run along each line and back, so they are for stroking.
  Polygons agrees;
  Polygons disagrees;
  Polygons unknown;
  // The warped nodes of a square grid, by rows, starting at the corner of the sherd's image.
  double grid_step_mm = 0;
  std::vector<std::vector<FlatPoint>> grid;
  OSTRACA_FIELDS(outline, agrees, disagrees, unknown, grid_step_mm, grid)
};

[[nodiscard]] WarpedOverlay WarpOverlay(const CurveSegmentation& sherd,
                                        const ExtractedObject& fixed,
                                        const FreeFormDeformation& fixed_from_sherd);

}  // namespace ostraca
