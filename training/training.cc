#include "training/training.h"

#include <ATen/Parallel.h>
#include <torch/cuda.h>
#include <torch/optim/adamw.h>
#include <torch/serialize/archive.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <sstream>

#include "base/files.h"
#include "base/random.h"
#include "features/segmentation/network/unet.h"
#include "features/segmentation/skeleton.h"
#include "geometry/image_filters.h"
#include "synthetic/face.h"

namespace ostraca {
namespace {

// A random square crop near a point of the sherd, flipped at random.
Example Crop(const Example& example, int side_px, Random& random) {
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

// Simulated faces of every tier, some of them plain. Their designs come from a range of seeds that
// nothing else uses, so all other simulated data is unseen.
class SyntheticDataset {
 public:
  explicit SyntheticDataset(std::uint64_t seed) : seed_(seed) {}

  // Depends only on the seed and `number`. About the latest hundred are cached.
  [[nodiscard]] Example Face(int number);

 private:
  std::uint64_t seed_;
  std::map<int, Example> faces_;
  std::map<int, SimulatedDesign> designs_;
};

Example SyntheticDataset::Face(int number) {
  constexpr int kDesigns = 600;
  constexpr std::uint64_t kFirstSeed = 0x7EAC'0000'0000;
  if (faces_.contains(number)) return faces_[number];
  faces_.erase(faces_.begin(), faces_.lower_bound(number - 100));
  Random random((seed_ << 32U) + static_cast<std::uint64_t>(number));
  const int design = random.Between(0, kDesigns - 1);
  if (!designs_.contains(design))
    designs_[design] = SimulateDesign(kFirstSeed + static_cast<std::uint64_t>(design));
  FaceOptions options{.wear = kHardWear,
                      .min_area_mm2 = 900,
                      .max_area_mm2 = 2200,
                      .min_scale = 0.75,
                      .max_scale = 1.25,
                      .plain = random.Chance(0.05)};
  // Varies depth and erosion independently of the wear tiers. Otherwise the network could locate a
  // stamp by the roughness around it alone.
  if (random.Chance(0.65)) {
    options.wear = std::sqrt(random.Uniform(0.02, 1));
    options.depth = std::exp(random.Uniform(-1.2, 0.2));
    options.erosion = random.Uniform(0, 0.7);
  }
  const SimulatedFace face = SimulateFace(designs_[design], options, random);
  return faces_[number] = MakeExample({face.height_mm, face.mask}, face.curves, face.lines);
}

// Simulating a face costs as much as training on two crops. So each step simulates one new face,
// and each face is reused in later batches, kStepsBetweenUses apart.
constexpr int kBatchSize = 8;
constexpr int kStepsBetweenUses = 13;
constexpr int kCropPx = 144;
constexpr int kStepsPerCheckpoint = 250;

// Inputs and targets.
std::pair<at::Tensor, at::Tensor> MakeBatch(const TrainingOptions& options,
                                            SyntheticDataset& dataset, int step) {
  Random random(options.seed * 1'000'000'007 + static_cast<std::uint64_t>(step));
  std::vector<at::Tensor> inputs;
  std::vector<at::Tensor> targets;
  for (int face = 0; face < kBatchSize; ++face) {
    const int last = static_cast<int>(options.user_examples.size()) - 1;
    const Example example =
        last >= 0 && face % 2 == 0
            ? options.user_examples[static_cast<std::size_t>(random.Between(0, last))]
            : dataset.Face(step + face * kStepsBetweenUses);
    const Example crop = Crop(example, kCropPx, random);
    inputs.push_back(AsTensor(crop.input).clone());
    targets.push_back(AsTensor(crop.target).clone());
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
  return ((entropy(kSkeletonHeat) + entropy(kRidge) + lines + 0.5 * width + second) * valid).sum() /
         (valid.sum() + 1);
}

// Linear warm-up and cosine annealing (Loshchilov and Hutter 2017).
double LearningRate(const TrainingOptions& options, int step) {
  const double warm_up = std::min(1.0, (step + 1) / std::min(100.0, 0.1 * options.steps));
  return (options.start ? 3e-4 : 2e-3) * warm_up *
         (1 + std::cos(std::numbers::pi * step / options.steps)) / 2;
}

// Identifies the options and data that a checkpoint belongs to.
std::string RunName(const TrainingOptions& options) {
  std::string digests = options.start ? Sha256(EncodeWeights(*options.start)) : "";
  for (const Example& example : options.user_examples) {
    for (const cv::Mat& image : {cv::Mat(example.input), example.target}) {
      digests += Sha256({image.data, image.total() * image.elemSize()});
    }
  }
  return fmt::format("{} {} {}", options.steps, options.seed, Sha256(AsBytes(digests)));
}

void SaveCheckpoint(const TrainingOptions& options, int step, const Parameters& parameters,
                    const torch::optim::AdamW& optimiser) {
  torch::serialize::OutputArchive archive;
  optimiser.save(archive);
  archive.write("run", RunName(options));
  archive.write("step", step);
  archive.write("parameters", c10::IValue(parameters));
  std::ostringstream stream;
  archive.save_to(stream);
  WriteFileDurably(options.checkpoint, AsBytes(stream.view()),
                   options.checkpoint.string() + ".part", Permissions::kByUmask);
}

// Returns the step to resume at.
int LoadCheckpoint(const TrainingOptions& options, Parameters& parameters,
                   torch::optim::AdamW& optimiser) {
  if (!std::filesystem::exists(options.checkpoint)) return 0;
  torch::serialize::InputArchive archive;
  const auto read = [&](const char* name) {
    c10::IValue value;
    archive.read(name, value);
    return value;
  };
  try {
    archive.load_from(options.checkpoint.string(), parameters.front().device());
    if (read("run").toStringRef() == RunName(options)) {
      optimiser.load(archive);
      for (std::size_t i = 0; const at::Tensor& saved : read("parameters").toTensorVector()) {
        parameters.at(i++).detach().copy_(saved.detach());
      }
      return static_cast<int>(read("step").toInt());
    }
  } catch (const c10::Error&) {
    Fail(ErrorKind::kBadInput, "{} is damaged; delete it to start again",
         options.checkpoint.string());
  }
  Fail(ErrorKind::kConflict, "{} is of a run with other options or data; delete it to start again",
       options.checkpoint.string());
}

}  // namespace

Example MakeExample(const HeightMap& height_map, const cv::Mat1b& curves, cv::Mat1f lines) {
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
  Example example{MakeNetworkInput(height_map)};
  cv::merge(target, example.target);
  return example;
}

Weights Train(const TrainingOptions& options, const TaskContext& task) {
  at::set_num_threads(task.threads);
  const at::Device device = torch::cuda::is_available() ? at::kCUDA : at::kCPU;
  Parameters parameters =
      options.start ? ToParameters(*options.start) : RandomParameters(options.seed);
  for (at::Tensor& parameter : parameters) parameter = parameter.to(device).requires_grad_();
  torch::optim::AdamW optimiser(parameters, torch::optim::AdamWOptions().betas({0.9, 0.99}));
  SyntheticDataset dataset(options.seed);
  const int first = LoadCheckpoint(options, parameters, optimiser);
  for (int step = first; step < options.steps; ++step) {
    const bool is_cancelled = task.is_cancelled && task.is_cancelled();
    if (step > first && (is_cancelled || step % kStepsPerCheckpoint == 0))
      SaveCheckpoint(options, step, parameters, optimiser);
    if (is_cancelled) task.ThrowIfCancelled();
    task.Report("training", static_cast<std::size_t>(step - first),
                static_cast<std::size_t>(options.steps - first));

    const auto [on_host, target] = MakeBatch(options, dataset, step);
    const at::Tensor inputs = on_host.to(device);
    const at::Tensor loss =
        Loss(RunNetworks(parameters, inputs), target.to(device), inputs.select(1, 2).contiguous());
    optimiser.zero_grad();
    loss.backward();
    optimiser.param_groups().front().options().set_lr(LearningRate(options, step));
    optimiser.step();
    if (options.on_step) options.on_step(step, loss.item<double>());
  }
  Weights weights = ToWeights(parameters);
  weights.note = fmt::format("{}{} steps from seed {} on simulated sherds",
                             options.start ? options.start->note + "; then " : "", options.steps,
                             options.seed);
  if (!options.user_examples.empty())
    weights.note += fmt::format(" and {} scans with masks", options.user_examples.size());
  return weights;
}

}  // namespace ostraca
