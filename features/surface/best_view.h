#pragma once

#include <optional>

#include "features/surface/surfel_pyramid.h"

namespace ostraca {

// The side from which to show an object first: a disc that just holds it, looking along `facing`
// if that is known, and else along the axis that shows the most relief.
[[nodiscard]] LocalFrame BestView(const SurfelPyramid& pyramid,
                                  const std::optional<cv::Vec3f>& facing);

}  // namespace ostraca
