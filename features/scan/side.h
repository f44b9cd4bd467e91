#pragma once

// Which side of a scan is decorated, and so which way is up. Each cue votes with a bounded weight.
// The answer is in doubt where the votes nearly cancel.

#include <opencv2/core/matx.hpp>
#include <optional>

#include "features/scan/depth_map.h"
#include "features/scan/scan.h"
#include "features/surface/resample.h"
#include "geometry/point_cloud.h"
#include "io/source.h"

namespace ostraca {

// What a file says of its side, and what the user does.
struct SideHints {
  Face stated = Face::kAuto;
  // The way that the file faces, of length up to 1: by its winding, its normals, or the convention
  // that brighter is higher.
  cv::Vec3f normal;
  bool is_picture = false;
  std::optional<cv::Vec3f> floor_normal;  // Of what it lies on.
};

[[nodiscard]] SideHints GatherSideHints(const Scan& scan, const ScanOptions& options);

struct SideOptions {
  // Files get these wrong often enough that the shape must be able to overrule them.
  double normal_weight = 0.7;
  double up_weight = 0.15;  // Scanners tend to look down z.
  // A sherd that was scanned from one side.
  double bulge_weight = 1.3;    // A pot is convex outside.
  double sure_bulge_mm2 = 700;  // A smaller face may lie in a dent, so its bulge counts for less.
  double edge_weight = 1.5;     // Fracture edges fall away from the outside.
  double min_margin = 0.5;

  // A sherd that was scanned from both. Its inside may be scraped more deeply than it is stamped.
  double outside_weight = 2;
  double design_weight = 2;
  double ridge_weight = 1;
  double min_two_sided_margin = 0.8;

  // An open relief.
  double lift_weight = 1.7;    // It stands proud of its own rim.
  double crease_weight = 1.1;  // Its sharpest creases are hollows, since wear rounds the others.
  double min_relief_margin = 0.7;
};

struct SherdFace {
  DepthMap depth;
  bool in_doubt = false;
};

// The decorated face of a sherd that lies near the xy plane of `frame`. The cloud must not be
// empty.
[[nodiscard]] SherdFace FindDecoratedFace(const PointCloud& cloud, const Frame& frame,
                                          float spacing_mm, const SideHints& hints,
                                          const SideOptions& options = {});

struct ReliefSide {
  Side side;
  HeightMap front_view;  // At an arbitrary scale, about 500 pixels long.
};

// The carved side of any other object, at any scale.
[[nodiscard]] ReliefSide FindCarvedSide(const Scan& scan, const SideHints& hints,
                                        const SideOptions& options = {});

// A scan that is thinner than this, plus its point spacing, covers one side only.
inline constexpr float kMinSherdThicknessMm = 2;

// The object's typical thickness along the frame's z; near zero for a scan of one side.
[[nodiscard]] float EstimateThickness(const PointCloud& cloud, const Frame& frame,
                                      float spacing_mm);

}  // namespace ostraca
