#pragma once

#include <memory>

#include "features/scan/height_map.h"
#include "features/segmentation/postprocess.h"
#include "features/segmentation/weights.h"

namespace ostraca {

// Runs the networks on the calling thread.
class Segmenter {
 public:
  explicit Segmenter(const Weights& weights);

  // A relief is taken in tiles of this size, which bounds the memory and does not change the
  // result.
  static constexpr int kTilePx = 768;
  [[nodiscard]] SegmenterOutput Infer(const HeightMap& relief, int tile_px = kTilePx) const;

  [[nodiscard]] CurveSegmentation Segment(const HeightMap& relief) const {
    return PostprocessCurves(relief, Infer(relief));
  }

 private:
  struct Loaded;
  std::shared_ptr<const Loaded> loaded_;
};

}  // namespace ostraca
