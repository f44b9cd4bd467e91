#include "store/stored_features.h"

#include <numeric>
#include <opencv2/core.hpp>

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

StoredDescriptors StoredDescriptors::Of(const Descriptors& descriptors) {
  return {descriptors.first_keypoint, descriptors.quantization_scale,
          CompressedMatrix::Of(cv::Mat(descriptors.codes))};
}

Descriptors StoredDescriptors::Restore() const {
  return {first_keypoint, quantization_scale, cv::Mat(codes.Decompress())};
}

}  // namespace ostraca
