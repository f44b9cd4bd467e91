#pragma once

#include "features/learned/layers.h"
#include "features/scan/height_map.h"
#include "features/segmentation/postprocess.h"
#include "features/segmentation/weights.h"

namespace ostraca {

// Three channels that do not depend on the height scale: the high-passed height, the height with
// its local contrast normalised, and the mask.
[[nodiscard]] cv::Mat3f MakeNetworkInput(const HeightMap& height_map);

// The whole curve segmentation of Lu et al. (2018): the networks (unet.h) and then the three steps
// (postprocess.h). It runs on the calling thread.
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
  Layers layers_;
};

}  // namespace ostraca
