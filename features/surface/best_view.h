#pragma once

#include <optional>
#include <vector>

#include "features/surface/surfel_pyramid.h"

namespace ostraca {

// The default view of an object: a frame whose radius just contains it. Its z is `facing` if that
// is known, and otherwise the principal direction that shows the most surface detail.
[[nodiscard]] LocalFrame BestView(const SurfelPyramid& pyramid,
                                  const std::optional<cv::Vec3f>& facing);

// The three axes, each followed by its opposite.
[[nodiscard]] std::vector<cv::Vec3f> AxisDirections(const Axes& axes);

}  // namespace ostraca
