#include "features/learned/layers.h"

#include <cblas.h>

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <string>

#include "base/binary.h"
#include "base/files.h"
#include "base/installation.h"

namespace ostraca {

Layers LoadLayers(std::string_view name) {
  return FromBinary<Layers>(std::string(AsText(ReadFile(DataFile(name)))));
}

cv::Mat1f Dense(const Layer& layer, const cv::Mat1f& rows, Activation activation) {
  CV_Assert(rows.cols == layer.weights.rows);
  cv::Mat1f outputs(rows.rows, layer.weights.cols);
  if (rows.empty()) return outputs;
  for (int row = 0; row < outputs.rows; ++row)
    std::copy_n(layer.bias[0], outputs.cols, outputs[row]);
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows.rows, outputs.cols, rows.cols, 1,
              rows[0], static_cast<int>(rows.step1()), layer.weights[0], outputs.cols, 1,
              outputs[0], outputs.cols);
  if (activation == Activation::kRelu) cv::max(outputs, 0.0, outputs);
  return outputs;
}

FeatureMap Convolve(const Layer& layer, const FeatureMap& input, int stride) {
  const int channels = input.pixels.cols;
  const int side = cvRound(std::sqrt(layer.weights.rows / channels));
  const cv::Size size((input.size.width + 2 - side) / stride + 1,
                      (input.size.height + 2 - side) / stride + 1);
  // Each output pixel's window is copied into a row (im2col).
  cv::Mat1f windows(size.area(), layer.weights.rows, 0.0F);
  for (int i = 0; i < windows.rows; ++i) {
    const cv::Rect window(i % size.width * stride - 1, i / size.width * stride - 1, side, side);
    const cv::Rect inside = window & cv::Rect({}, input.size);
    for (int y = inside.y; y < inside.br().y; ++y) {
      std::copy_n(input.pixels[y * input.size.width + inside.x], inside.width * channels,
                  &windows(i, ((y - window.y) * side + inside.x - window.x) * channels));
    }
  }
  return {size, Dense(layer, windows)};
}

}  // namespace ostraca
