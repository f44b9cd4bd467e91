#include "store/stored_features.h"

#include <algorithm>
#include <numeric>
#include <opencv2/core.hpp>
#include <span>

namespace ostraca {

StoredImage StoredImage::Of(const cv::Mat1f& image, int max_steps) {
  if (image.empty()) return {};
  const float step = QuantizationStep(image, max_steps);
  cv::Mat1s values;
  image.convertTo(values, CV_16S, 1 / step);
  for (int row = 0; row < values.rows; ++row)
    std::adjacent_difference(values[row], values[row] + values.cols, values[row]);
  for (int row = values.rows - 1; row > 0; --row) values.row(row) -= values.row(row - 1);
  return {step, CompressedMatrix::Of(values)};
}

cv::Mat1f StoredImage::Restore() const {
  cv::Mat1s values = errors.Decompress();
  for (int row = 1; row < values.rows; ++row) values.row(row) += values.row(row - 1);
  for (int row = 0; row < values.rows; ++row)
    std::partial_sum(values[row], values[row] + values.cols, values[row]);
  cv::Mat1f image;
  values.convertTo(image, CV_32F, step);
  return image;
}

StoredMask StoredMask::Of(const cv::Mat1b& mask) {
  StoredMask stored{mask.rows, mask.cols, {0}};
  std::vector<std::uint16_t>& runs = stored.runs;
  for (int row = 0; row < mask.rows; ++row) {
    for (const std::uint8_t pixel : std::span(mask[row], static_cast<std::size_t>(mask.cols))) {
      if ((pixel != 0) != (runs.size() % 2 == 0)) runs.push_back(0);
      if (runs.back() == UINT16_MAX) runs.insert(runs.end(), {0, 0});
      ++runs.back();
    }
  }
  return stored;
}

cv::Mat1b StoredMask::Restore() const {
  cv::Mat1b mask(rows, columns);
  std::uint8_t* next = mask.data;
  for (std::size_t i = 0; i < runs.size(); ++i)
    next = std::fill_n(next, runs[i], static_cast<std::uint8_t>(i % 2 == 0 ? 0 : 255));
  return mask;
}

StoredLocalFeatures StoredLocalFeatures::Of(const LocalFeatures& features) {
  cv::Mat4f keypoints(static_cast<int>(features.keypoints.size()), 1);
  for (int row = 0; const auto& [x_mm, y_mm, rotation_rad, scale] : features.keypoints)
    keypoints(row++, 0) = {x_mm, y_mm, rotation_rad, scale};
  return {keypoints, features.descriptors};
}

LocalFeatures StoredLocalFeatures::Restore() const {
  LocalFeatures features{std::vector<Keypoint>(keypoints.total()), descriptors};
  for (int row = 0; Keypoint & keypoint : features.keypoints) {
    const auto [x_mm, y_mm, rotation_rad, scale] = keypoints(row++, 0).val;
    keypoint = {x_mm, y_mm, rotation_rad, scale};
  }
  return features;
}

StoredDescriptors StoredDescriptors::Of(const Descriptors& descriptors) {
  return {descriptors.first_keypoint, descriptors.quantization_scale,
          CompressedMatrix::Of(cv::Mat(descriptors.codes))};
}

Descriptors StoredDescriptors::Restore() const {
  return {first_keypoint, quantization_scale, cv::Mat(codes.Decompress())};
}

}  // namespace ostraca
