#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "features/surface/normal_map.h"
#include "features/surface/surfel_pyramid.h"
#include "matching/surface/occlusion_mask.h"
#include "matching/surface/query_region.h"
#include "matching/surface/warp_model.h"

namespace ostraca {

struct StencilOptions {
  float px_per_radius = 0;
  // Between the nodes of the warp, in radii. Without any, it is affine.
  float node_radii = 0;
  int steps = 0;
  // Whether to compare only the remnant that agrees best, if one does. Or else both are cut down to
  // a given one, which also keeps the break from disturbing what is left.
  bool search_occlusion = false;
  OcclusionMask remnant;
};

struct AlignmentResult {
  LocalFrame disc;  // The similarity that comes nearest to the warp.
  // The correlation of the two decorations, less the strain of the warp and any difference in
  // depth: 1 for a cast.
  float agreement = 0;
  OcclusionMask remnant;  // What was compared.
};

// A marking's decoration at one resolution, ready to be laid on many places. Safe to use from
// several threads.
class TemplateAligner {
 public:
  TemplateAligner(const QueryRegion& marking, const StencilOptions& options);

  // Slides, turns and bends it from `disc` until the two decorations agree best.
  [[nodiscard]] AlignmentResult Align(const SurfelPyramid& pyramid, const LocalFrame& disc) const;

 private:
  struct Pixel {
    cv::Vec3f at;
    float weight = 0;  // They sum to 1.
    Float4 value;      // Scaled so that the mean square is 1.
    Float4 along_x;    // Its change per radius.
    Float4 along_y;
    std::size_t cell = 0;
  };

  struct Overlap {
    OcclusionMask remnant;
    float correlation = 0;
    float gain = 0;  // Gives what is seen the stencil's strength there.
  };

  [[nodiscard]] bool Holds(OcclusionMask remnant, std::size_t cell) const {
    return (cells_[cell] >> remnant.number & 1U) != 0;
  }
  [[nodiscard]] Overlap BestOverlap(const std::vector<Float4>& seen) const;

  [[nodiscard]] WarpModel::AlignmentWarp Fit(const DetailMap& decoration) const;
  [[nodiscard]] float Correlation(const std::vector<Float4>& seen, OcclusionMask remnant) const;
  [[nodiscard]] std::vector<Float4> Seen(const PatchImage& square,
                                         const WarpModel::AlignmentWarp& warp) const;

  StencilOptions options_;
  float reach_;
  float depth_ = 0;
  std::vector<Pixel> pixels_;
  // Pixels that lie in the same remnants are a cell, which has a bit for each of those.
  std::vector<unsigned> cells_;
  WarpModel model_;
};

}  // namespace ostraca
