#pragma once

#include <memory>

#include "features/scan/height_map.h"
#include "features/segmentation/postprocess.h"
#include "features/segmentation/weights.h"

namespace ostraca {

// The whole curve segmentation of Lu et al. (2018): the networks (unet.h) and then the three steps
// (../postprocess.h). It runs on the calling thread.
class Segmenter {
 public:
  explicit Segmenter(const Weights& weights);

  // Inference is tiled, which bounds the memory and does not change the result.
  static constexpr int kTilePx = 768;
  [[nodiscard]] SegmenterOutput Infer(const HeightMap& height_map, int tile_px = kTilePx) const;

  [[nodiscard]] CurveSegmentation Segment(const HeightMap& height_map) const {
    return PostprocessCurves(height_map, Infer(height_map));
  }

 private:
  struct Loaded;
  std::shared_ptr<const Loaded> loaded_;
};

}  // namespace ostraca
