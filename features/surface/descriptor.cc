#include "features/surface/descriptor.h"

#include <cmath>
#include <functional>
#include <opencv2/core.hpp>

namespace ostraca {
namespace {

// The output of the leading convolutions, after `finish`, as a row for each patch.
cv::Mat1f RunConvolutions(std::span<const FeatureMap> patches, const Layers& layers,
                          std::span<const int> strides, const auto& finish) {
  cv::Mat1f rows;
  for (FeatureMap features : patches) {
    for (std::size_t i = 0; i < strides.size(); ++i)
      features = Convolve(layers.at(i), features, strides[i]);
    rows.push_back(finish(features.pixels).reshape(1, 1));
  }
  return rows;
}

cv::Mat1f WithNorm(cv::Mat1f rows, double length) {
  for (int row = 0; row < rows.rows; ++row)
    rows.row(row) *= length / (cv::norm(rows.row(row)) + 1e-9);
  return rows;
}

}  // namespace

const cv::Mat1f& SubjectNetwork::Pooling() {
  static const cv::Mat1f kPooling = [] {
    cv::Mat1f weights(16, 49, 0.0F);
    for (int cell = 0; cell < weights.rows; ++cell) {
      const cv::Rect window(cell % 4 * 2 - 1, cell / 4 * 2 - 1, 3, 3);
      weights.row(cell).reshape(1, 7)(window & cv::Rect(0, 0, 7, 7)).setTo(1.0 / 9);
    }
    return weights;
  }();
  return kPooling;
}

cv::Mat1f DescribeSubjects(std::span<const FeatureMap> patches, const Layers& layers) {
  if (patches.empty()) return {};
  const cv::Mat1f pooled =
      RunConvolutions(patches, layers, SubjectNetwork::kStrides, [](const cv::Mat1f& pixels) {
        return Dense({pixels, cv::Mat1f(1, pixels.cols, 0.0F)}, SubjectNetwork::Pooling());
      });
  // The square root keeps one strong feature from outweighing the rest (Arandjelović and Zisserman
  // 2012).
  cv::Mat1f roots;
  cv::sqrt(pooled, roots);
  const cv::Mat1f hidden = Dense(layers.at(SubjectNetwork::kHidden), pooled);
  const auto part = [&](std::size_t layer, const cv::Mat1f& inputs) {
    return WithNorm(Dense(layers.at(layer), inputs, Activation::kNone), std::sqrt(0.5));
  };
  cv::Mat1f rows;
  cv::hconcat(part(SubjectNetwork::kFeatures, roots), part(SubjectNetwork::kEmbedding, hidden),
              rows);
  return rows;
}

cv::Mat1f DescribeSubjects(std::span<const FeatureMap> patches) {
  static const Layers kLayers = LoadLayers("subject.weights");
  return DescribeSubjects(patches, kLayers);
}

cv::Mat1f DescribePatches(std::span<const FeatureMap> patches) {
  static const Layers kLayers = LoadLayers("patch.weights");
  if (patches.empty()) return {};
  const cv::Mat1f features =
      RunConvolutions(patches, kLayers, PatchNetwork::kStrides, std::identity());
  return WithNorm(Dense(kLayers.back(), features, Activation::kNone), 1);
}

cv::Mat1f DescribeSpectrum(const Spectrum& spectrum) {
  cv::Mat1f row;
  cv::sqrt(cv::max(cv::Mat(spectrum).t(), 0), row);
  return row;
}

void Descriptors::Add(const cv::Mat1f& rows) {
  cv::Mat code;
  rows.convertTo(code, CV_8S, quantization_scale);
  codes.push_back(code);
}

}  // namespace ostraca
