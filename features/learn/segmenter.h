#pragma once

#include <memory>

#include "features/pattern/relief.h"
#include "features/pattern/three_steps.h"
#include "features/pattern/weights.h"

namespace ostraca {

// Runs the networks on the calling thread.
class Segmenter {
 public:
  explicit Segmenter(const Weights& weights);

  // A relief is taken in tiles of this size, which bounds the memory and does not change the
  // result.
  static constexpr int kTilePx = 768;
  [[nodiscard]] Guesses Look(const Relief& relief, int tile_px = kTilePx) const;

  [[nodiscard]] Tracing Trace(const Relief& relief) const {
    return ThreeSteps(relief, Look(relief));
  }

 private:
  struct Loaded;
  std::shared_ptr<const Loaded> loaded_;
};

}  // namespace ostraca
