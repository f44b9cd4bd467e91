#pragma once

#include <opencv2/core/matx.hpp>
#include <optional>

#include "features/scan/depth_map.h"
#include "geometry/cloud.h"

namespace ostraca {

struct FaceHints {
  // A direction that the decorated face is known to look along, more or less.
  std::optional<cv::Vec3f> known;
  // See WindingDirection. Files get it wrong often enough that it only breaks ties.
  cv::Vec3f winding;
};

// The decorated face of a sherd that lies in any orientation. Where both sides were scanned, it is
// the one with ridges. Where one was, the question is which way is out: pots bulge outwards, and
// broken edges and pits fall inwards. The cloud must not be empty.
[[nodiscard]] DepthMap FindFace(const Cloud& cloud, float spacing_mm, const FaceHints& hints);

// What is thinner than this, beyond its points' spacing, was scanned from one side only.
inline constexpr float kThinnestSherdMm = 2;

// How deep the object is behind the frame's plane, typically; near zero for a scan of one side.
[[nodiscard]] float Thickness(const Cloud& cloud, const Frame& frame, float spacing_mm);

}  // namespace ostraca
