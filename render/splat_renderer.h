#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "base/bytes.h"
#include "features/surface/surfel_pyramid.h"

namespace ostraca {

// Its argument refers to an element of the surfels that are being rendered.
using Colouring = std::function<cv::Vec3b(const Surfel&)>;

inline const cv::Vec3b kClay{214, 184, 150};

// Orthographic surface splatting (after Zwicker et al. 2001): a visibility pass, then a blending
// pass. It views surfels from a region's +z, with its x to the right and its y up.
class SplatRenderer {
 public:
  // Shows `extent` radii each way from the region's centre, in depth too.
  SplatRenderer(const Surfels& surfels, float spacing, const LocalFrame& region, float extent,
                int side_px, const Colouring& colour_of);

  // Under a raking light from the top left, with shallow detail boosted in contrast.
  [[nodiscard]] cv::Mat3b Shaded() const;
  // With little shading, so that colours can be read against a legend.
  [[nodiscard]] cv::Mat3b Coloured() const;

  // A binary PLY mesh with a colour at each vertex, in the frame and units of the object's file.
  [[nodiscard]] Bytes ToPly(const Normalization& from_file) const;

  // The pixel that a point projects to, unless it is occluded.
  [[nodiscard]] std::optional<cv::Point> FindVisiblePixel(const cv::Vec3f& point) const;
  [[nodiscard]] float px_per_unit() const { return px_per_unit_; }

 private:
  [[nodiscard]] cv::Vec3f Project(const cv::Vec3f& point) const;

  LocalFrame region_;
  float px_per_unit_;
  float layer_px_;  // Surfels within this depth of the nearest are the same surface.
  cv::Mat1b mask_;
  cv::Mat1f height_px_;
  cv::Mat3f normals_;
  cv::Mat3f colours_;
};

}  // namespace ostraca
