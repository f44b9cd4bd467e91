#include "training/training.h"

#include <ATen/TensorOperators.h>
#include <ATen/core/Reduction.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/stack.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <opencv2/imgproc.hpp>

#include "base/random.h"
#include "features/segmentation/segmenter.h"
#include "features/segmentation/skeleton.h"
#include "geometry/image_filters.h"
#include "synthetic/face.h"
#include "training/optimizer.h"
#include "training/unet.h"

namespace ostraca {
namespace {

// A random square crop near a point of the sherd, flipped at random.
TrainingExample Crop(const TrainingExample& example, int side_px, Random& random) {
  const cv::Size size = example.input.size();
  cv::Point centre;
  for (int attempt = 0; attempt < 100; ++attempt) {
    centre = {random.Between(0, size.width - 1), random.Between(0, size.height - 1)};
    if (example.input(centre)[2] > 0) break;
  }
  // Moved towards the middle, so that less of the crop is empty.
  centre += (cv::Point(size) / 2 - centre) *
            std::min(0.5, 0.7 * side_px / std::max(size.width, size.height));
  const cv::Rect square(centre - cv::Point(side_px, side_px) / 2, cv::Size(side_px, side_px));
  const cv::Rect inside = square & cv::Rect({}, size);
  const int flip = random.Between(-1, 2);

  const auto cut = [&](const cv::Mat& image) {
    cv::Mat piece = cv::Mat::zeros(square.size(), image.type());
    image(inside).copyTo(piece(inside - square.tl()));
    if (flip < 2) cv::flip(piece, piece, flip);

    return piece;
  };
  return {cut(example.input), cut(example.target)};
}

// Simulated faces, a few of them with regular finishes. Their designs come from a range of seeds
// that nothing else uses, so all other simulated data is unseen.
class SyntheticDataset {
 public:
  explicit SyntheticDataset(std::uint64_t seed) : seed_(seed) {}

  // Depends only on the seed and `number`. About the latest hundred are cached.
  [[nodiscard]] TrainingExample Face(int number);

 private:
  std::uint64_t seed_;
  std::map<int, TrainingExample> faces_;
  std::map<int, SimulatedDesign> designs_;
};

TrainingExample SyntheticDataset::Face(int number) {
  constexpr int kDesigns = 2000;
  constexpr std::uint64_t kFirstSeed = 0x7EAC'0000'0000;
  if (faces_.contains(number)) return faces_[number];
  faces_.erase(faces_.begin(), faces_.lower_bound(number - 100));
  Random random((seed_ << 32U) + static_cast<std::uint64_t>(number));
  const int design = random.Between(0, kDesigns - 1);
  if (!designs_.contains(design))
    designs_[design] = SimulateDesign(kFirstSeed + static_cast<std::uint64_t>(design));
  // A fifth are of the hard tier, whose unstamped wall is rougher than any in the store room.
  FaceOptions options =
      random.Chance(0.2)
          ? FaceOptions{.wear = kHardWear, .depth = std::exp(random.Uniform(-0.9, 0.2))}
          : RandomStoreRoomOptions(random);
  options.min_area_mm2 = 1000;
  options.max_area_mm2 = 2200;
  options.min_scale = 0.8;
  options.max_scale = 1.25;
  if (random.Chance(0.12)) options.finish = static_cast<Finish>(random.Between(1, kFinishes - 1));
  const SimulatedFace face = SimulateFace(designs_[design], options, random);
  return faces_[number] = MakeExample({face.height_mm, face.mask}, face.curves, face.lines);
}

// Simulating a face costs as much as training on a few crops. So each step simulates one new face,
// and each face is reused in later batches, kStepsBetweenUses apart.
constexpr int kBatchSize = 8;
constexpr int kStepsBetweenUses = 13;
constexpr int kCropPx = 144;

// Inputs and targets.
std::pair<at::Tensor, at::Tensor> MakeBatch(const TrainingOptions& options,
                                            SyntheticDataset& dataset, int step) {
  Random random(options.seed * 1'000'000'007 + static_cast<std::uint64_t>(step));
  std::vector<at::Tensor> inputs;
  std::vector<at::Tensor> targets;
  for (int face = 0; face < kBatchSize; ++face) {
    const int last = static_cast<int>(options.user_examples.size()) - 1;
    const TrainingExample example =
        last >= 0 && face % 2 == 0
            ? options.user_examples[static_cast<std::size_t>(random.Between(0, last))]
            : dataset.Face(step + face * kStepsBetweenUses);
    const TrainingExample crop = Crop(example, kCropPx, random);
    const int axis = random.Between(1, 2);  // Half are transposed.
    inputs.push_back(AsTensor(crop.input).transpose(1, axis).clone());
    targets.push_back(AsTensor(crop.target).transpose(1, axis).clone());
  }
  return {at::stack(inputs).contiguous(at::MemoryFormat::ChannelsLast), at::stack(targets)};
}

at::Tensor Loss(const at::Tensor& outputs, const at::Tensor& target, const at::Tensor& valid) {
  const std::vector<at::Tensor> predicted = outputs.contiguous().unbind(1);
  const std::vector<at::Tensor> expected = target.unbind(1);
  const auto entropy = [&](OutputChannel channel) {
    return at::binary_cross_entropy_with_logits(predicted[channel], expected[channel], {}, {},
                                                at::Reduction::None);
  };
  // The width loss applies near the true skeleton only, and Step II's only where Step I responds.
  const at::Tensor width =
      (predicted[kHalfWidthMm] - expected[kHalfWidthMm]).abs() * (expected[kSkeletonHeat] > 0.8);
  const at::Tensor second = entropy(kRefinedHeat) * (predicted[kSkeletonHeat].detach() > -2);
  // Squared error regresses to the conditional mean, so an uncertain line fades towards zero, which
  // is the right weight for it in a correlation.
  const at::Tensor lines = (predicted[kRestored] - expected[kRestored]).square();
  return ((entropy(kSkeletonHeat) + entropy(kRidge) + 2 * lines + 0.5 * width + second) * valid)
             .sum() /
         (valid.sum() + 1);
}

// Identifies the options and data that a checkpoint belongs to.
std::string RunName(const TrainingOptions& options) {
  std::string digests = options.start ? Sha256(EncodeWeights(*options.start)) : "";
  for (const TrainingExample& example : options.user_examples) {
    for (const cv::Mat& image : {cv::Mat(example.input), example.target}) {
      digests += Sha256({image.data, image.total() * image.elemSize()});
    }
  }
  return fmt::format("{} {} {}", options.steps, options.seed, Sha256(AsBytes(digests)));
}

}  // namespace

TrainingExample MakeExample(const HeightMap& height_map, const cv::Mat1b& curves, cv::Mat1f lines) {
  constexpr double kHeatSigmaMm = 0.45;
  // The paper's tolerance is a pixel, 0.1 mm; a centre line this far off is still on its ridge.
  constexpr double kToleranceMm = 0.75;
  std::vector<cv::Mat1f> target(kChannels);
  cv::Mat1f distance_mm;  // To the true skeleton.
  cv::distanceTransform(~Skeletonize(curves), distance_mm, cv::DIST_L2, cv::DIST_MASK_5);
  distance_mm = cv::min(distance_mm * kHeightMapMmPerPx, 100);
  cv::exp(cv::max(distance_mm.mul(distance_mm, -0.5 / (kHeatSigmaMm * kHeatSigmaMm)), -20),
          target[kSkeletonHeat]);
  target[kRefinedHeat] = 1 / (1 + distance_mm / kToleranceMm);
  // On a centre line, this is the distance to the ridge's side.
  cv::distanceTransform(curves, target[kHalfWidthMm], cv::DIST_L2, cv::DIST_MASK_5);
  target[kHalfWidthMm] = target[kHalfWidthMm] * kHeightMapMmPerPx + distance_mm;
  target[kRidge] = MaskToWeights(curves);
  if (lines.empty()) {
    lines = 2 * target[kRidge] - 1;
    lines.setTo(0, ~Dilate(curves, 2 / kHeightMapMmPerPx));
  }
  target[kRestored] = lines;
  TrainingExample example{MakeNetworkInput(height_map)};
  cv::merge(target, example.target);
  return example;
}

Weights Train(const TrainingOptions& options, const TaskContext& task) {
  Parameters parameters =
      options.start ? ToParameters(*options.start) : RandomParameters(options.seed);
  SyntheticDataset dataset(options.seed);
  const auto loss = [&](const Parameters& working, int step) {
    const auto [inputs, target] = MakeBatch(options, dataset, step);
    const at::Device device = working.front().device();
    return Loss(RunNetworks(working, inputs.to(working.front().options())), target.to(device),
                inputs.select(1, 2).contiguous().to(device));
  };
  Minimize(loss,
           {.steps = options.steps,
            .learning_rate = options.start ? 3e-4 : 2e-3,
            .checkpoint = options.checkpoint,
            .run_name = RunName(options),
            .on_step = options.on_step},
           parameters, task);
  Weights weights = ToWeights(parameters);
  weights.note = fmt::format("{}{} steps from seed {} on simulated sherds",
                             options.start ? options.start->note + "; then " : "", options.steps,
                             options.seed);
  if (!options.user_examples.empty())
    weights.note += fmt::format(" and {} scans with masks", options.user_examples.size());
  return weights;
}

}  // namespace ostraca
