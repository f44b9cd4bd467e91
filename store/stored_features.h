#pragma once

// The compressed forms in which features are stored. Each restores exactly what extraction gave.

#include "base/compression.h"
#include "features/scan/height_map.h"
#include "features/surface/descriptor.h"

namespace ostraca {

// A Quantized image, as the errors of predicting each pixel from its neighbours above and left.
struct StoredImage {
  [[nodiscard]] static StoredImage Of(const cv::Mat1f& image, int max_steps);
  [[nodiscard]] cv::Mat1f Restore() const;

  float step = 1;
  CompressedMatrix errors;
  OSTRACA_FIELDS(step, errors)
};

// A CurveSegmentation without its mask and skeleton, which searches read by themselves.
struct StoredSegmentation {
  StoredImage height;
  StoredImage restored;
  CompressedMatrix curves;
  OSTRACA_FIELDS(height, restored, curves)
};

struct StoredDescriptors {
  [[nodiscard]] static StoredDescriptors Of(const Descriptors& descriptors);
  [[nodiscard]] Descriptors Restore() const;

  std::uint32_t first_keypoint = 0;
  float quantization_scale = 1;
  CompressedMatrix codes;
  OSTRACA_FIELDS(first_keypoint, quantization_scale, codes)
};

}  // namespace ostraca
