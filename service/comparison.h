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

[[nodiscard]] CompareResult CompareReliefs(const LoadedSurface& a, const LoadedSurface& b,
                                           const CompareRequest& request, const TaskContext& task);

[[nodiscard]] CompareResult CompareSherds(const LoadedObject& a, const LoadedObject& b,
                                          const CompareRequest& request, const Context& context);

// Three pictures of one size; see ComparisonView.
using Panels = std::array<cv::Mat3b, 3>;

// Adds them to the result's views, and as a row of its figure, as the request says. `legend` goes
// under the figure's map.
void AddPanels(const std::vector<Panels>& rows, double units_per_px,
               std::optional<double> mm_per_px, const std::string& map_caption,
               const cv::Mat3b& legend, const CompareRequest& request, CompareResult& result);

}  // namespace ostraca
