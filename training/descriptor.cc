#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/log_softmax.h>
#include <ATen/ops/ones.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "base/parallel.h"
#include "base/random.h"
#include "features/pattern/patch.h"
#include "geometry/sim2.h"
#include "training/layers.h"
#include "training/matching.h"
#include "training/optimizer.h"

namespace ostraca {
namespace {

constexpr int kHidden = 384;
constexpr int kFamiliesInBatch = 24;
constexpr int kPatchesOfSherd = 8;
constexpr int kBatchSize =
    kFamiliesInBatch * static_cast<int>(Corpus::kFamilySize) * kPatchesOfSherd;
constexpr double kInverseTemperature = 24;

struct Correspondence {
  Keypoint on_sherd;
  Keypoint on_drawing;
};

struct SherdPatches {
  PatchSampler sampler;
  std::vector<Correspondence> correspondences;
};

struct DesignPatches {
  PatchSampler sampler;
  std::vector<SherdPatches> sherds;
};

// Where a sherd's keypoint truly lies in the drawing, unless it is on the edge of an impression.
std::optional<Keypoint> Transfer(const CorpusSherd& sherd, const Keypoint& keypoint) {
  const cv::Mat2f& map = sherd.in_drawing_mm;
  const cv::Point cell(cvFloor(keypoint.x_mm), cvFloor(keypoint.y_mm));
  if (!cv::Rect(1, 1, map.cols - 2, map.rows - 2).contains(cell)) return std::nullopt;
  const cv::Vec2f right = (map(cell + cv::Point(1, 0)) - map(cell - cv::Point(1, 0))) / 2;
  const cv::Vec2f down = (map(cell + cv::Point(0, 1)) - map(cell - cv::Point(0, 1))) / 2;
  if (map(cell)[0] < 0 || std::abs(cv::norm(right) - 1) > 0.4 || std::abs(cv::norm(down) - 1) > 0.4)
    return std::nullopt;
  const cv::Point2f offset = keypoint.At() - cv::Point2f(cell) - cv::Point2f(0.5F, 0.5F);
  const cv::Vec2f at = map(cell) + right * offset.x + down * offset.y;
  return Keypoint{at[0], at[1],
                  keypoint.rotation_rad + std::atan2(right[1] - down[0], right[0] + down[1])};
}

// Pairs each keypoint of the sherd with those of the drawing that a search could match it to.
std::vector<Correspondence> FindCorrespondences(const CorpusSherd& sherd,
                                                const std::vector<Keypoint>& drawn) {
  constexpr double kMaxDistanceMm = 1.8;
  constexpr float kMinCosine = 0.93F;
  std::vector<Correspondence> found;
  for (const Keypoint& keypoint : DetectRidgeKeypoints(sherd.field, {.spacing_mm = 2})) {
    const std::optional<Keypoint> truth = Transfer(sherd, keypoint);
    if (!truth) continue;
    for (const Keypoint& other : drawn) {
      if (cv::norm(other.At() - truth->At()) > kMaxDistanceMm) continue;
      const float cosine = std::cos(other.rotation_rad - truth->rotation_rad);
      if (std::abs(cosine) > kMinCosine)
        found.push_back({keypoint, cosine > 0 ? other : other.Rotated180()});
    }
  }
  return found;
}

// With `is_mirrored`, of the mirror image, which doubles the data.
DesignPatches Prepare(CorpusDesign design, bool is_mirrored) {
  const auto mirror = [&](const PhaseField& field, Keypoint& keypoint) {
    if (!is_mirrored) return;
    keypoint.x_mm = field.SizeMm().width - keypoint.x_mm;
    keypoint.rotation_rad = std::numbers::pi_v<float> - keypoint.rotation_rad;
  };
  DesignPatches patches{PatchSampler(is_mirrored ? Mirrored(design.drawing) : design.drawing)};
  const std::vector<Keypoint> drawn = DetectRidgeKeypoints(design.drawing, {});
  for (const CorpusSherd& sherd : design.sherds) {
    std::vector<Correspondence> correspondences = FindCorrespondences(sherd, drawn);
    if (std::ssize(correspondences) < 2 * kPatchesOfSherd) continue;
    for (auto& [on_sherd, on_drawing] : correspondences) {
      mirror(sherd.field, on_sherd);
      mirror(design.drawing, on_drawing);
    }
    patches.sherds.push_back({PatchSampler(is_mirrored ? Mirrored(sherd.field) : sherd.field),
                              std::move(correspondences)});
  }
  return patches;
}

// The sherds' patches and then the drawings', each as its sums and then its differences.
cv::Mat1f MakeBatch(const std::vector<DesignPatches>& designs, int step) {
  Random random(static_cast<std::uint64_t>(step));
  const auto pick = [&](std::size_t count) {
    return static_cast<std::size_t>(random.Between(0, static_cast<int>(count) - 1));
  };
  const int half = PatchSampler::HalfSize();
  cv::Mat1f batch(2 * kBatchSize, 2 * half);
  for (std::size_t next = 0, row = 0; row < kBatchSize; ++next) {
    if (next % Corpus::kFamilySize == 0)
      next = pick(designs.size() / Corpus::kFamilySize) * Corpus::kFamilySize;
    const DesignPatches& design = designs[next];
    if (design.sherds.empty()) continue;
    const SherdPatches& sherd = design.sherds[pick(design.sherds.size())];
    for (int i = 0; i < kPatchesOfSherd; ++i, ++row) {
      const Correspondence& pair = sherd.correspondences[pick(sherd.correspondences.size())];
      // Both are moved alike, which makes another example of the same pair.
      const auto rotation_rad = static_cast<float>(random.Normal(0.05));
      const auto scale = static_cast<float>(std::exp(random.Normal(0.07)));
      const auto sample = [&](const PatchSampler& sampler, Keypoint keypoint, float* to) {
        keypoint.rotation_rad += rotation_rad;
        keypoint.scale = scale;
        sampler.Sample(keypoint, to, to + half);
      };
      sample(sherd.sampler, pair.on_sherd, batch[static_cast<int>(row)]);
      sample(design.sampler, pair.on_drawing, batch[static_cast<int>(row) + kBatchSize]);
    }
  }
  return batch;
}

at::Tensor NegateSecondHalf(const at::Tensor& vectors) {
  const std::vector<at::Tensor> halves = vectors.chunk(2, 1);
  return at::cat({halves[0], -halves[1]}, 1);
}

// As in features/pattern/local_features.cc.
at::Tensor RunDescriptorNetwork(const std::vector<at::Tensor>& parameters,
                                const at::Tensor& patches) {
  const std::vector<at::Tensor> halves = patches.chunk(2, 1);
  const at::Tensor even = Linear(parameters, 0, halves[0].contiguous());
  const at::Tensor odd = halves[1].contiguous().mm(parameters[2]);
  const auto finish = [&](const at::Tensor& hidden) {
    return Linear(parameters, 3, Linear(parameters, 2, hidden.relu()).relu());
  };
  const at::Tensor vectors =
      (finish(even + odd) + NegateSecondHalf(finish(even - odd))).to(at::kFloat);
  return vectors * (1 + vectors.square().sum(1, true)).rsqrt();
}

}  // namespace

Layers TrainDescriptor(const Corpus& corpus, const MatchingTrainingOptions& options,
                       const TaskContext& task) {
  std::vector<DesignPatches> designs;
  ParallelThenInOrder(task, "pairing", 2 * corpus.designs.size(), [&](std::size_t i) {
    const std::size_t count = corpus.designs.size();
    return [&, patches = Prepare(corpus.designs[i % count], i >= count)] {
      designs.push_back(patches);
    };
  });
  // Other patches of the same design are not negatives: it may be symmetric.
  cv::Mat1f excluded(kBatchSize, kBatchSize, 0.0F);
  for (int i = 0; i < kBatchSize; i += kPatchesOfSherd)
    excluded(cv::Rect(i, i, kPatchesOfSherd, kPatchesOfSherd)) = -1e4F;
  excluded.diag() = 0;
  const auto loss = [&](const std::vector<at::Tensor>& working, int step) {
    const cv::Mat1f batch = MakeBatch(designs, step);
    const at::TensorOptions type = working.front().options();
    const std::vector<at::Tensor> sides =
        RunDescriptorNetwork(working, ToTensor(batch).to(type)).chunk(2);
    const at::Tensor logits =
        (sides[0] * kInverseTemperature).to(type).mm(sides[1].to(type).t()).to(at::kFloat) +
        ToTensor(excluded).to(type.device());
    // Both sherds and drawings are queries.
    return -(at::log_softmax(logits, 1).diagonal() + at::log_softmax(logits, 0).diagonal()).mean() /
           2;
  };
  const int half = PatchSampler::HalfSize();
  std::vector<at::Tensor> parameters = InitializeLayers({{half, kHidden, 0.7},
                                                         {half, kHidden, 0.7},
                                                         {kHidden, kHidden},
                                                         {kHidden, kDescriptorSize, 0.1}});
  Minimize(loss,
           {.steps = options.steps,
            .learning_rate = 3e-3,
            .weight_decay = 0.05,
            .checkpoint = options.checkpoint,
            .run_name = fmt::format("descriptor {} {}", options.steps, designs.size()),
            .on_step = options.on_step},
           parameters, task);
  return ToLayers(parameters);
}

}  // namespace ostraca
