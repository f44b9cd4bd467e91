#pragma once

// The training loop that all networks share. This header includes LibTorch.

#include <ATen/core/Tensor.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "base/task_context.h"

namespace ostraca {

struct OptimizerOptions {
  int steps = 0;
  double learning_rate = 2e-3;  // At its peak.
  double weight_decay = 0.01;
  // Written periodically and on cancellation, unless empty. A run of the same name resumes from it.
  std::filesystem::path checkpoint;
  std::string run_name;
  std::function<void(int step, double loss)> on_step;
};

// The loss on one step's batch. The parameters that it gets may be on a GPU, or in bfloat16, so it
// converts its inputs to their `options()`.
using BatchLoss = std::function<at::Tensor(const std::vector<at::Tensor>& parameters, int step)>;

// AdamW with a linear warm-up and cosine annealing (Loshchilov and Hutter 2017, 2019), in mixed
// precision (Micikevicius et al. 2018) on processors that have bfloat16. On one thread and one kind
// of processor the result repeats exactly, however often the run was stopped.
void Minimize(const BatchLoss& loss, const OptimizerOptions& options,
              std::vector<at::Tensor>& parameters, const TaskContext& task);

}  // namespace ostraca
