#include "training/training.h"

#include <ATen/Parallel.h>
#include <torch/cuda.h>
#include <torch/optim/adamw.h>
#include <torch/serialize/archive.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <sstream>

#include "base/files.h"
#include "features/segmentation/network/network.h"

namespace ostraca {
namespace {

// A face costs as much to simulate as two squares of it cost to learn from. So a step makes one new
// face, and each face comes back in later batches, this many steps apart.
constexpr int kBatchSize = 8;
constexpr int kStepsBetweenUses = 13;
constexpr int kCropPx = 144;
constexpr int kStepsPerCheckpoint = 250;

// Inputs and wanted outputs.
std::pair<at::Tensor, at::Tensor> Batch(const TrainingOptions& options,
                                        SyntheticDataset& curriculum, int step) {
  Random random(options.seed * 1'000'000'007 + static_cast<std::uint64_t>(step));
  std::vector<Example> crops;
  for (int face = 0; face < kBatchSize; ++face) {
    const int last = static_cast<int>(options.own.size()) - 1;
    const Example example = last >= 0 && face % 2 == 0
                                ? options.own[static_cast<std::size_t>(random.Between(0, last))]
                                : curriculum.Face(step + face * kStepsBetweenUses);
    crops.push_back(Crop(example, kCropPx, random));
  }
  std::vector<at::Tensor> inputs;
  std::vector<at::Tensor> wanted;
  for (const Example& crop : crops) {
    inputs.push_back(AsTensor(crop.input));
    wanted.push_back(AsTensor(crop.wanted));
  }
  return {at::stack(inputs).contiguous(at::MemoryFormat::ChannelsLast), at::stack(wanted)};
}

at::Tensor Loss(const at::Tensor& outputs, const at::Tensor& wanted, const at::Tensor& known) {
  const std::vector<at::Tensor> got = outputs.contiguous().unbind(1);
  const std::vector<at::Tensor> want = wanted.unbind(1);
  const auto entropy = [&](Output channel) {
    return at::binary_cross_entropy_with_logits(got[channel], want[channel], {}, {},
                                                at::Reduction::None);
  };
  // A width matters on centre lines only, and Step II sees only what Step I proposes.
  const at::Tensor width = (got[kHalfWidthMm] - want[kHalfWidthMm]).abs() * (want[kHeat] > 0.8);
  const at::Tensor second = entropy(kConfirmed) * (got[kHeat].detach() > -2);
  // The least squared error is had by drawing the mean of what may have been there, so doubt fades
  // a line towards zero, which is just how a correlation should weigh it.
  const at::Tensor lines = (got[kLines] - want[kLines]).square();
  return ((entropy(kHeat) + entropy(kRidge) + lines + 0.5 * width + second) * known).sum() /
         (known.sum() + 1);
}

// A short warm-up, and then half a cosine down to nothing.
double LearningRate(const TrainingOptions& options, int step) {
  const double warmth = std::min(1.0, (step + 1) / std::min(100.0, 0.1 * options.steps));
  return (options.start ? 3e-4 : 2e-3) * warmth *
         (1 + std::cos(std::numbers::pi * step / options.steps)) / 2;
}

// Tells one run's checkpoint from another's.
std::string RunName(const TrainingOptions& options) {
  std::string digests = options.start ? Sha256(EncodeWeights(*options.start)) : "";
  for (const Example& example : options.own) {
    for (const cv::Mat& image : {cv::Mat(example.input), example.wanted}) {
      digests += Sha256({image.data, image.total() * image.elemSize()});
    }
  }
  return fmt::format("{} {} {}", options.steps, options.seed, Sha256(AsBytes(digests)));
}

void Save(const TrainingOptions& options, int step, const Parameters& parameters,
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

// Returns the step to go on from.
int Resume(const TrainingOptions& options, Parameters& parameters, torch::optim::AdamW& optimiser) {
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

Weights Train(const TrainingOptions& options, const TaskContext& job) {
  at::set_num_threads(job.threads);
  const at::Device device = torch::cuda::is_available() ? at::kCUDA : at::kCPU;
  Parameters parameters =
      options.start ? ParametersOf(*options.start) : RandomParameters(options.seed);
  for (at::Tensor& parameter : parameters) parameter = parameter.to(device).requires_grad_();
  torch::optim::AdamW optimiser(parameters, torch::optim::AdamWOptions().betas({0.9, 0.99}));
  SyntheticDataset curriculum(options.seed);
  const int first = Resume(options, parameters, optimiser);
  for (int step = first; step < options.steps; ++step) {
    const bool is_cancelled = job.is_cancelled && job.is_cancelled();
    if (step > first && (is_cancelled || step % kStepsPerCheckpoint == 0))
      Save(options, step, parameters, optimiser);
    if (is_cancelled) job.ThrowIfCancelled();
    job.Report("training", static_cast<std::size_t>(step - first),
               static_cast<std::size_t>(options.steps - first));

    const auto [on_host, wanted] = Batch(options, curriculum, step);
    const at::Tensor inputs = on_host.to(device);
    const at::Tensor loss =
        Loss(RunNetworks(parameters, inputs), wanted.to(device), inputs.select(1, 2).contiguous());
    optimiser.zero_grad();
    loss.backward();
    optimiser.param_groups().front().options().set_lr(LearningRate(options, step));
    optimiser.step();
    if (options.on_step) options.on_step(step, loss.item<double>());
  }
  Weights weights = WeightsOf(parameters);
  weights.note = fmt::format("{}{} steps from seed {} on simulated sherds",
                             options.start ? options.start->note + "; then " : "", options.steps,
                             options.seed);
  if (!options.own.empty())
    weights.note += fmt::format(" and {} scans with masks", options.own.size());
  return weights;
}

}  // namespace ostraca
