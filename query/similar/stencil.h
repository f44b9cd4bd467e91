#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "features/shape/skin.h"
#include "features/shape/view.h"
#include "query/similar/marking.h"
#include "query/similar/remnant.h"
#include "query/similar/warp_model.h"

namespace ostraca {

struct StencilOptions {
  float px_per_radius = 0;
  // Between the nodes of the warp, in radii. Without any, it is affine.
  float node_radii = 0;
  int steps = 0;
  // Whether to compare only the remnant that agrees best, if one does. Or else both are cut down to
  // a given one, which also keeps the break from disturbing what is left.
  bool seeks_break = false;
  Remnant remnant;
};

struct Laid {
  Disc disc;  // The similarity that comes nearest to the warp.
  // The correlation of the two decorations, less the strain of the warp and any difference in
  // depth: 1 for a cast.
  float agreement = 0;
  Remnant remnant;  // What was compared.
};

// A marking's decoration at one resolution, ready to be laid on many places. Safe to use from
// several threads.
class Stencil {
 public:
  Stencil(const Marking& marking, const StencilOptions& options);

  // Slides, turns and bends it from `disc` until the two decorations agree best.
  [[nodiscard]] Laid LayOn(const Skin& skin, const Disc& disc) const;

 private:
  struct Pixel {
    cv::Vec3f at;
    float weight = 0;  // They sum to 1.
    Quad value;        // Scaled so that the mean square is 1.
    Quad along_x;      // Its change per radius.
    Quad along_y;
    std::size_t cell = 0;
  };

  struct Overlap {
    Remnant remnant;
    float correlation = 0;
    float gain = 0;  // Gives what is seen the stencil's strength there.
  };

  [[nodiscard]] bool Holds(Remnant remnant, std::size_t cell) const {
    return (cells_[cell] >> remnant.number & 1U) != 0;
  }
  [[nodiscard]] Overlap BestOverlap(const std::vector<Quad>& seen) const;

  [[nodiscard]] WarpModel::Warp Fit(const Decoration& decoration) const;
  [[nodiscard]] float Correlation(const std::vector<Quad>& seen, Remnant remnant) const;
  [[nodiscard]] std::vector<Quad> Seen(const Square& square, const WarpModel::Warp& warp) const;

  StencilOptions options_;
  float reach_;
  float depth_ = 0;
  std::vector<Pixel> pixels_;
  // Pixels that lie in the same remnants are a cell, which has a bit for each of those.
  std::vector<unsigned> cells_;
  WarpModel model_;
};

}  // namespace ostraca
