#include "training/optimizer.h"

#include <ATen/Parallel.h>
#include <torch/cuda.h>
#include <torch/optim/adamw.h>
#include <torch/serialize/archive.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <sstream>

#include "base/files.h"

namespace ostraca {
namespace {

constexpr int kStepsPerCheckpoint = 250;

// With these instructions, training is twice as fast in bfloat16. Without them it is slower.
at::ScalarType ChoosePrecision() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bf16")) return at::kBFloat16;
#endif
  return at::kFloat;
}

double LearningRate(const OptimizerOptions& options, int step) {
  const double warm_up = std::min(1.0, (step + 1) / std::min(100.0, 0.1 * options.steps));
  return options.learning_rate * warm_up * (1 + std::cos(std::numbers::pi * step / options.steps)) /
         2;
}

void SaveCheckpoint(const OptimizerOptions& options, int step,
                    const std::vector<at::Tensor>& parameters,
                    const torch::optim::AdamW& optimiser) {
  if (options.checkpoint.empty()) return;
  torch::serialize::OutputArchive archive;
  optimiser.save(archive);
  archive.write("run", options.run_name);
  archive.write("step", step);
  archive.write("parameters", c10::IValue(parameters));
  std::ostringstream stream;
  archive.save_to(stream);
  WriteFileDurably(options.checkpoint, AsBytes(stream.view()),
                   options.checkpoint.string() + ".part", Permissions::kByUmask);
}

// Returns the step to resume at.
int LoadCheckpoint(const OptimizerOptions& options, std::vector<at::Tensor>& parameters,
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
    if (read("run").toStringRef() == options.run_name) {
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

void Minimize(const BatchLoss& loss, const OptimizerOptions& options,
              std::vector<at::Tensor>& parameters, const TaskContext& task) {
  at::set_num_threads(task.threads);
  const at::Device device = torch::cuda::is_available() ? at::kCUDA : at::kCPU;
  const at::ScalarType precision = device.is_cpu() ? ChoosePrecision() : at::kFloat;
  for (at::Tensor& parameter : parameters) parameter = parameter.to(device).requires_grad_();
  torch::optim::AdamW optimiser(
      parameters,
      torch::optim::AdamWOptions().betas({0.9, 0.99}).weight_decay(options.weight_decay));
  const int first = LoadCheckpoint(options, parameters, optimiser);
  for (int step = first; step < options.steps; ++step) {
    const bool is_cancelled = task.is_cancelled && task.is_cancelled();
    if (step > first && (is_cancelled || step % kStepsPerCheckpoint == 0))
      SaveCheckpoint(options, step, parameters, optimiser);
    if (is_cancelled) task.ThrowIfCancelled();
    task.Report("training", static_cast<std::size_t>(step - first),
                static_cast<std::size_t>(options.steps - first));

    std::vector<at::Tensor> working = parameters;
    for (at::Tensor& parameter : working) parameter = parameter.to(precision);
    const at::Tensor value = loss(working, step);
    optimiser.zero_grad();
    value.backward();
    optimiser.param_groups().front().options().set_lr(LearningRate(options, step));
    optimiser.step();
    if (options.on_step) options.on_step(step, value.item<double>());
  }
}

}  // namespace ostraca
