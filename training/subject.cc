#include <ATen/TensorOperators.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/log_softmax.h>
#include <ATen/ops/matmul.h>
#include <fmt/core.h>

#include <opencv2/core.hpp>
#include <span>

#include "features/surface/descriptor.h"
#include "training/carving_views.h"
#include "training/layers.h"
#include "training/matching.h"
#include "training/optimizer.h"

namespace ostraca {
namespace {

constexpr std::uint64_t kFirstSeed = 0x5B'0000'0000;

// A row for each pixel and a column for each channel, for each patch.
at::Tensor RunConvolutions(const std::vector<at::Tensor>& parameters, std::span<const int> strides,
                           const std::vector<FeatureMap>& patches) {
  cv::Mat1f pixels;
  std::vector<cv::Mat> parts;
  parts.reserve(patches.size());
  for (const FeatureMap& patch : patches) parts.push_back(patch.pixels);
  cv::vconcat(parts, pixels);
  at::Tensor images = ToTensor(pixels)
                          .to(parameters.front().options())
                          .view({-1, kPatchSidePx, kPatchSidePx, kPatchChannels})
                          .permute({0, 3, 1, 2});
  for (std::size_t i = 0; i < strides.size(); ++i)
    images = Conv2d(parameters, i, images, strides[i]).relu();
  return images.permute({0, 2, 3, 1}).flatten(1, 2);
}

at::Tensor Pool(const std::vector<at::Tensor>& parameters, const std::vector<FeatureMap>& patches) {
  const at::Tensor pixels = RunConvolutions(parameters, SubjectNetwork::kStrides, patches);
  return at::matmul(pixels.transpose(1, 2),
                    ToTensor(SubjectNetwork::Pooling()).to(pixels.options()).t())
      .transpose(1, 2)
      .flatten(1);
}

at::Tensor Embed(const std::vector<at::Tensor>& parameters, const at::Tensor& pooled) {
  return Linear(parameters, SubjectNetwork::kEmbedding,
                Linear(parameters, SubjectNetwork::kHidden, pooled).relu());
}

at::Tensor UnitRows(const at::Tensor& rows) {
  const at::Tensor wide = rows.to(at::kFloat);
  return wide / (wide.square().sum(1, true) + 1e-12).sqrt();
}

// What `describe` gives for a mixture of subjects and other surface, a row for each patch.
cv::Mat1f Sample(const CarvingViews& views, int batches, const auto& describe) {
  Random random(kFirstSeed);
  cv::Mat1f rows;
  for (int i = 0; i < batches; ++i) rows.push_back(describe(views.Batch(64, 128, random)));
  return rows;
}

cv::Mat1f ToMatrix(const at::Tensor& rows) { return ToLayers({rows, rows}).front().weights; }

// PCA whitening (Jégou and Chum 2012), which takes the weight off what all surfaces have.
Layer FitWhitening(const cv::Mat1f& rows, int size) {
  const cv::PCA pca(rows, cv::noArray(), cv::PCA::DATA_AS_ROW, size);
  cv::Mat1f weights(pca.eigenvectors.t());
  for (int i = 0; i < size; ++i) weights.col(i) /= std::sqrt(pca.eigenvalues.at<float>(i) + 1e-9);
  return {weights, cv::Mat1f(-pca.mean * weights)};
}

}  // namespace

Layers TrainSubjectNetwork(int subjects, const MatchingTrainingOptions& options,
                           const TaskContext& task) {
  constexpr double kTemperature = 0.07;
  const int pairs = std::min(128, subjects);
  const CarvingViews views(kFirstSeed, subjects, task);
  const auto loss = [&](const std::vector<at::Tensor>& working, int step) {
    Random random(static_cast<std::uint64_t>(step));
    const at::Tensor all =
        UnitRows(Embed(working, Pool(working, views.Batch(pairs, pairs / 2, random))));
    const at::Tensor itself = at::eye(2L * pairs, all.size(0), all.options());
    const at::Tensor logs = at::log_softmax(
        at::matmul(all.narrow(0, 0, 2L * pairs), all.t()) / kTemperature - 1e4 * itself, 1);
    return -(logs.diagonal(pairs).narrow(0, 0, pairs).mean() + logs.diagonal(-pairs).mean()) / 2;
  };
  std::vector<at::Tensor> parameters = InitializeLayers({{9 * kPatchChannels, 32},
                                                         {9 * 32, 32},
                                                         {9 * 32, 64},
                                                         {9 * 64, 64},
                                                         {1024, 512, 0.5},
                                                         {512, 128, 0.5}});
  Minimize(loss,
           {.steps = options.steps,
            .weight_decay = 0.05,
            .checkpoint = options.checkpoint,
            .run_name = fmt::format("subject {} {}", options.steps, subjects),
            .on_step = options.on_step},
           parameters, {.is_cancelled = task.is_cancelled});

  for (at::Tensor& parameter : parameters) parameter = parameter.detach();
  const cv::Mat1f pooled =
      Sample(views, std::clamp(subjects / 200, 1, 120),
             [&](const auto& patches) { return ToMatrix(Pool(parameters, patches)); });
  const Layer whitening =
      FitWhitening(ToMatrix(Embed(parameters, ToTensor(pooled).to(parameters.front().options()))),
                   SubjectNetwork::kSize - SubjectNetwork::kFeaturePart);
  Layers layers = ToLayers(parameters);
  layers.back() = {cv::Mat1f(layers.back().weights * whitening.weights),
                   Dense(whitening, layers.back().bias, Activation::kNone)};
  cv::Mat1f roots;
  cv::sqrt(pooled, roots);
  layers.push_back(FitWhitening(roots, SubjectNetwork::kFeaturePart));
  return layers;
}

Layers TrainPatchNetwork(const Layers& subject_network, int subjects,
                         const MatchingTrainingOptions& options, const TaskContext& task) {
  const CarvingViews views(2 * kFirstSeed, subjects, task);
  const auto describe = [&](const auto& patches) {
    return DescribeSubjects(patches, subject_network);
  };
  const cv::PCA pca(Sample(views, std::clamp(subjects / 200, 1, 60), describe), cv::noArray(),
                    cv::PCA::DATA_AS_ROW, PatchNetwork::kSize);
  const at::Tensor axes = ToTensor(pca.eigenvectors).t();
  const auto loss = [&](const std::vector<at::Tensor>& working, int step) {
    Random random(static_cast<std::uint64_t>(step));
    const std::vector<FeatureMap> patches = views.Batch(std::min(32, subjects), 64, random);
    const at::Tensor own =
        UnitRows(Linear(working, PatchNetwork::kStrides.size(),
                        RunConvolutions(working, PatchNetwork::kStrides, patches).flatten(1)));
    const at::Tensor targets = UnitRows(at::matmul(ToTensor(describe(patches)), axes));
    return 1 - (own * targets.to(own.device())).sum(1).mean();
  };
  std::vector<at::Tensor> parameters = InitializeLayers(
      {{9 * kPatchChannels, 16}, {9 * 16, 32}, {9 * 32, 64}, {1024, PatchNetwork::kSize, 0.5}});
  Minimize(loss,
           {.steps = options.steps,
            .learning_rate = 3e-3,
            .weight_decay = 0.02,
            .checkpoint = options.checkpoint,
            .run_name = fmt::format("patch {} {}", options.steps, subjects),
            .on_step = options.on_step},
           parameters, {.is_cancelled = task.is_cancelled});
  return ToLayers(parameters);
}

}  // namespace ostraca
