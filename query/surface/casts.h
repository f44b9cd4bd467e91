#pragma once

#include <vector>

#include "features/surface/surface_features.h"
#include "matching/surface/cast_match.h"
#include "query/scope.h"

namespace ostraca {

// Registers `a` to `b` and judges them. `keypoints` and `patches` are those of b's whole object.
// Only a region may match its mirror image, since a cast never does.
[[nodiscard]] CastMatch CompareSurfaces(const SurfacePart& a, const SurfacePart& b,
                                        const Keypoints3d& keypoints, const Descriptors& patches,
                                        const TaskContext& task);

struct Cast {
  LiveObject found;
  CastMatch match;
};

// The stored reliefs that may be from one mould with this one.
[[nodiscard]] std::vector<Cast> FindCasts(const Archive& archive, const LiveObject& relief,
                                          const TaskContext& task);

}  // namespace ostraca
