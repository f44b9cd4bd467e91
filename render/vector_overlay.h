#pragma once

// Patterns, and how two of them lie on each other, as lines that a client can draw at any size.

#include <array>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/fields.h"
#include "features/extracted_object.h"
#include "geometry/sim2.h"

namespace ostraca {

// Millimetres right and down from the centre of a sherd's face, or from the corner of a drawing's
// picture.
using FlatPoint = std::array<double, 2>;
// Closed lines. They enclose what lies within an odd number of them.
using Polygons = std::vector<std::vector<FlatPoint>>;

[[nodiscard]] Polygons TraceContours(const cv::Mat1b& mask, const ScanMetadata& findings);

// The centre lines of a sherd's curves, by what they land on.
struct Agreement {
  cv::Mat1b on_ridge;
  cv::Mat1b off_ridge;
  cv::Mat1b unknown;  // Nothing is known there to compare them with.
};

[[nodiscard]] Agreement AgreementOf(const CurveSegmentation& sherd, const CurveSegmentation& under,
                                    const FreeFormDeformation& under_from_sherd);

// A sherd as it was fitted, bend and all, in the coordinates of the pattern under it.
struct WarpedOverlay {
  Polygons outline;
  // See Agreement. These rings run along each line and back, so they are for stroking.
  Polygons agrees;
  Polygons disagrees;
  Polygons unknown;
  // Where the nodes of a square grid land, by rows. It starts at the corner of the sherd's picture.
  double grid_step_mm = 0;
  std::vector<std::vector<FlatPoint>> grid;
  OSTRACA_FIELDS(outline, agrees, disagrees, unknown, grid_step_mm, grid)
};

[[nodiscard]] WarpedOverlay WarpOverlay(const CurveSegmentation& sherd,
                                        const ExtractedObject& under,
                                        const FreeFormDeformation& under_from_sherd);

}  // namespace ostraca
