#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "base/task_context.h"
#include "features/segmentation/weights.h"
#include "training/dataset.h"

namespace ostraca {

struct TrainingOptions {
  int steps = 0;
  std::uint64_t seed = 1;
  // Weights to go on from, gently, rather than from random ones.
  std::optional<Weights> start;
  // People's own examples. They make up half of each batch, and simulated ones the rest, so that a
  // few scans do not undo what is known.
  std::vector<Example> own;
  // A run saves itself here now and then, and when it is cancelled. The same run carries on from
  // it.
  std::filesystem::path checkpoint;
  std::function<void(int step, double loss)> on_step;
};

// Trains both networks, on a GPU if LibTorch has one. On one CPU thread, the result depends only on
// the options, however often the run was stopped.
[[nodiscard]] Weights Train(const TrainingOptions& options, const TaskContext& job);

}  // namespace ostraca
