#include "features/learned/layers.h"

#include <cblas.h>

#include <algorithm>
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

}  // namespace ostraca
