#pragma once

#include <opencv2/core/matx.hpp>
#include <vector>

#include "base/random.h"
#include "geometry/raw_surface.h"

namespace ostraca {

[[nodiscard]] RawSurface Moved(RawSurface surface, const cv::Matx33d& linear,
                               const cv::Vec3d& translation = {});
[[nodiscard]] cv::Matx33d RandomRotation(Random& random);
// Of their points only, and with their faces too.
[[nodiscard]] RawSurface Joined(const std::vector<RawSurface>& surfaces);
[[nodiscard]] RawSurface JoinedMeshes(const std::vector<RawSurface>& meshes);

}  // namespace ostraca
