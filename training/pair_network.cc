#include "matching/pattern/pair_network.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/log_softmax.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <utility>

#include "base/random.h"
#include "training/layers.h"
#include "training/matching.h"
#include "training/optimizer.h"

namespace ostraca {
namespace {

constexpr int kGroupsInBatch = 8;
// Of each group: its first pair, three of the next four, one of the four after those, and one of
// the rest. The weights are about how many pairs each stands for.
constexpr int kPairsOfGroup = 6;
constexpr std::array<float, kPairsOfGroup> kPairWeights{1, 1.33F, 1.33F, 1.33F, 4, 20};
constexpr int kMaxShiftPx = 2;

std::array<int, kPairsOfGroup> PickPairs(int count, Random& random) {
  const int skipped = random.Between(1, 4);
  const auto hard = [&](int i) { return i < skipped ? i : i + 1; };
  return {0,
          hard(1),
          hard(2),
          hard(3),
          random.Between(5, 8),
          random.Between(std::min(9, count - 1), count - 1)};
}

struct Batch {
  at::Tensor images;
  cv::Mat1f measures;
  cv::Mat1f labels = cv::Mat1f(kGroupsInBatch, kPairsOfGroup, 0.0F);
};

// `groups` is sorted by size, and a batch is of neighbours, so that little of it is padding. Each
// group is flipped and shifted at random, and transposed to lie on its long side.
Batch MakeBatch(const std::vector<PairGroup>& groups, int step) {
  using Pixel = cv::Vec<std::int8_t, AlignedPair::kChannels>;
  Random random(static_cast<std::uint64_t>(step));
  const int last = static_cast<int>(groups.size()) - 1;
  const int centre = random.Between(0, last);
  std::array<const PairGroup*, kGroupsInBatch> picked{};
  cv::Size size;
  for (const PairGroup*& group : picked) {
    group = &groups[static_cast<std::size_t>(
        std::clamp(centre + random.Between(-last / 50, last / 50), 0, last))];
    size.width = std::max({size.width, group->width, group->height});
    size.height = std::max(size.height, std::min(group->width, group->height));
  }
  // Few distinct sizes, since LibTorch compiles its kernels for each.
  size = cv::Size((size.width + kMaxShiftPx + 7) / 8, (size.height + kMaxShiftPx + 7) / 8) * 8;
  cv::Mat_<Pixel> images(kGroupsInBatch * kPairsOfGroup * size.height, size.width, Pixel());
  Batch batch;
  for (int number = 0; const PairGroup* group : picked) {
    batch.labels(number++, 0) = group->has_positive ? 1 : 0;
    const int flip = random.Between(-1, 2);
    const cv::Point shift{random.Between(0, kMaxShiftPx), random.Between(0, kMaxShiftPx)};
    for (const int pair : PickPairs(group->images.rows, random)) {
      cv::Mat image =
          cv::Mat(group->images.row(pair)).reshape(AlignedPair::kChannels, group->height).clone();
      if (image.rows > image.cols) image = image.t();
      if (flip < 2) cv::flip(image, image, flip);
      image.copyTo(
          images(cv::Rect(shift + cv::Point(0, batch.measures.rows * size.height), image.size())));
      batch.measures.push_back(group->measures.row(pair));
    }
  }
  batch.images =
      at::from_blob(images.data,
                    {batch.measures.rows, size.height, size.width, AlignedPair::kChannels},
                    at::kChar)
          .clone()
          .permute({0, 3, 1, 2});
  return batch;
}

// As RunPairNetwork.
at::Tensor Forward(const std::vector<at::Tensor>& parameters, const Batch& batch) {
  const at::TensorOptions type = parameters.front().options();
  at::Tensor features = batch.images.to(type).mul_(PairGroup::kUnit);
  constexpr int kReduction = AlignedPair::kReduction;
  const at::Tensor weights = at::avg_pool2d(features.narrow(1, 0, 1).to(at::kFloat), kReduction) *
                             (kReduction * kReduction);
  std::size_t layer = 0;
  for (const int stride : AlignedPair::kStrides)
    features = Conv2d(parameters, layer++, features, stride).relu_();
  const at::Tensor sum = (features.to(at::kFloat) * weights).sum({2, 3});
  const at::Tensor pooled = at::cat(
      {sum / AlignedPair::kSumUnitMm2, sum / (weights.sum({2, 3}) + AlignedPair::kMeanFloorMm2),
       ToTensor(batch.measures).to(type.device())},
      1);
  return Linear(parameters, layer + 1, Linear(parameters, layer, pooled.to(type)).relu())
      .to(at::kFloat)
      .view({kGroupsInBatch, kPairsOfGroup});
}

}  // namespace

Layers TrainPairNetwork(std::vector<PairGroup> groups, const MatchingTrainingOptions& options,
                        const TaskContext& task) {
  std::ranges::stable_sort(groups, {}, [](const PairGroup& it) { return it.width * it.height; });
  const cv::Mat1f pair_weights(cv::Mat1f(kPairWeights, true).t());
  const auto loss = [&](const std::vector<at::Tensor>& working, int step) {
    const Batch batch = MakeBatch(groups, step);
    const at::Tensor logits = Forward(working, batch);
    const at::Tensor labels = ToTensor(batch.labels).to(logits.device());
    const at::Tensor weights = ToTensor(pair_weights).to(logits.device());
    // The softmax teaches the order for one sherd, and the cross-entropy a scale for all sherds.
    return 2 * at::binary_cross_entropy_with_logits(logits, labels, weights) -
           (at::log_softmax(logits + weights.log(), 1) * labels).sum(1).mean();
  };
  std::vector<at::Tensor> parameters = InitializeLayers({{16 * AlignedPair::kChannels, 16},
                                                         {16 * 16, 32},
                                                         {9 * 32, 32},
                                                         {9 * 32, 32},
                                                         {2 * 32 + AlignedPair::kMeasures, 64, 0.4},
                                                         {64, 1, 0.8}});
  Minimize(loss,
           {.steps = options.steps,
            .learning_rate = 5e-3,
            .weight_decay = 0.08,
            .checkpoint = options.checkpoint,
            .run_name = fmt::format("pair {} {}", options.steps, groups.size()),
            .on_step = options.on_step},
           parameters, task);
  return ToLayers(parameters);
}

}  // namespace ostraca
