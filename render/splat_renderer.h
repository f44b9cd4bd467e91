#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "base/bytes.h"
#include "features/surface/surfel_pyramid.h"

namespace ostraca {

using Colouring = std::function<cv::Vec3b(const Surfel&)>;

inline const cv::Vec3b kClay{214, 184, 150};

// The part of a skin that can be seen from a disc's z axis, with the disc's x to the right and its
// y up.
class SplatRenderer {
 public:
  // It shows `reach` radii each way from the centre, and as far before and behind it.
  SplatRenderer(const Surfels& surfels, float spacing, const LocalFrame& disc, float reach,
                int side_px, const Colouring& colour_of);

  // Under a raking light from the top left, with shallow relief made as plain as deep.
  [[nodiscard]] cv::Mat3b Shaded() const;

  // A binary PLY mesh with a colour at each vertex, in the frame and units of the object's file.
  [[nodiscard]] Bytes ToPly(const Normalization& from_file) const;

  // The pixel at which a point shows, unless it is hidden.
  [[nodiscard]] std::optional<cv::Point> PixelOf(const cv::Vec3f& point) const;
  [[nodiscard]] float px_per_unit() const { return px_per_unit_; }

 private:
  [[nodiscard]] cv::Vec3f Projected(const cv::Vec3f& point) const;

  LocalFrame disc_;
  float px_per_unit_;
  float layer_px_;  // Surfels within this depth of the nearest are the same surface.
  cv::Mat1b is_seen_;
  cv::Mat1f height_px_;
  cv::Mat3f normals_;
  cv::Mat3f colours_;
};

}  // namespace ostraca
