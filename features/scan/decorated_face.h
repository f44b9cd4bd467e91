#pragma once

// Chooses the side of a sherd to flatten, by cues that hold for pottery in millimetres. Surface
// normals of any object, at any scale, are oriented by other cues in features/surface/resample.h.

#include <opencv2/core/matx.hpp>
#include <optional>

#include "features/scan/depth_map.h"
#include "geometry/point_cloud.h"

namespace ostraca {

struct FaceHints {
  std::optional<cv::Vec3f> known;  // The approximate outward direction of the decorated face.
  cv::Vec3f winding;               // See WindingDirection.
};

// Weights of the cues to which side of a one-sided scan is out, relative to convexity.
struct FaceCueOptions {
  double edge_weight = 1.5;  // Fracture edges fall away from the outside.
  // Files often get the winding wrong, and need not face +z, so these two only break ties.
  double winding_weight = 0.3;
  double up_weight = 0.2;
};

// The decorated face of a sherd in any orientation. If both sides were scanned, it is the one with
// the higher ridges. If one was, it is viewed from outside the pot. The cloud must not be empty.
[[nodiscard]] DepthMap FindDecoratedFace(const PointCloud& cloud, float spacing_mm,
                                         const FaceHints& hints,
                                         const FaceCueOptions& options = {});

// A scan that is thinner than this, plus its point spacing, covers one side only.
inline constexpr float kMinSherdThicknessMm = 2;

// The object's typical thickness along the frame's z; near zero for a scan of one side.
[[nodiscard]] float EstimateThickness(const PointCloud& cloud, const Frame& frame,
                                      float spacing_mm);

}  // namespace ostraca
