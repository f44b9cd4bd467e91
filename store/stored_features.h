#pragma once

// The compressed forms in which features are stored. Each restores exactly what extraction gave.

#include <cstdint>
#include <vector>

#include "base/compression.h"
#include "features/pattern/local_features.h"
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

// A mask, as the lengths of its runs of 0 and of 255 in turn.
struct StoredMask {
  [[nodiscard]] static StoredMask Of(const cv::Mat1b& mask);
  [[nodiscard]] cv::Mat1b Restore() const;

  int rows = 0;
  int columns = 0;
  std::vector<std::uint16_t> runs;
  OSTRACA_FIELDS(rows, columns, runs)
};

struct StoredSkeleton {
  StoredMask mask;
  StoredMask skeleton;
  OSTRACA_FIELDS(mask, skeleton)
};

// A CurveSegmentation without its mask and skeleton, which searches read by themselves.
struct StoredSegmentation {
  StoredImage height;
  StoredImage restored;
  CompressedMatrix curves;
  OSTRACA_FIELDS(height, restored, curves)
};

// The keypoints are one matrix, which is read far quicker than their members one by one.
struct StoredLocalFeatures {
  [[nodiscard]] static StoredLocalFeatures Of(const LocalFeatures& features);
  [[nodiscard]] LocalFeatures Restore() const;

  cv::Mat4f keypoints;
  Codes descriptors;
  OSTRACA_FIELDS(keypoints, descriptors)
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
