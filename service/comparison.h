#pragma once

#include "matching/surface/surface_part.h"
#include "service/compare.h"

namespace ostraca {

// The two kinds of comparison behind Compare.

struct LoadedSurface {
  Record record;
  SurfacePart part;
  Keypoints3d keypoints;
  Descriptors patches;
};

// Three pictures of one size; see ComparisonView.
using AlignedPictures = std::array<cv::Mat3b, 3>;

// A result without its views and figure, and what those are made from.
struct Comparison {
  CompareResult result;
  std::vector<AlignedPictures> sides;  // Empty unless the request wants pictures.
  double units_per_px = 0;
  std::optional<double> mm_per_unit;
  std::string map_caption;
  std::string colour_range;  // See Figure.
};

[[nodiscard]] Comparison CompareReliefs(const LoadedSurface& a, const LoadedSurface& b,
                                        const CompareRequest& request, const TaskContext& task);

[[nodiscard]] Comparison CompareSherds(const LoadedObject& a, const LoadedObject& b,
                                       const CompareRequest& request, const Context& context);

}  // namespace ostraca
