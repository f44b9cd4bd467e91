#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "base/task_context.h"
#include "features/scan/height_map.h"
#include "features/segmentation/weights.h"

namespace ostraca {

// The networks' input and, at the same size, a target for each OutputChannel.
struct TrainingExample {
  cv::Mat3f input;
  cv::Mat target;
};

// `curves` is the true ridge mask. An empty `lines` (see SimulatedFace) is derived from it.
[[nodiscard]] TrainingExample MakeExample(const HeightMap& height_map, const cv::Mat1b& curves,
                                          cv::Mat1f lines = {});

struct TrainingOptions {
  int steps = 0;
  std::uint64_t seed = 1;
  // Weights to fine-tune, at a lower learning rate. Without them, training starts from random ones.
  std::optional<Weights> start;
  // The user's labelled scans. They fill half of each batch and synthetic ones the rest, so that
  // fine-tuning on a few scans does not make the networks forget.
  std::vector<TrainingExample> user_examples;
  // Written periodically and on cancellation. A run with the same options resumes from it.
  std::filesystem::path checkpoint;
  std::function<void(int step, double loss)> on_step;
};

// Trains both networks, on a GPU if LibTorch has one. On one CPU thread, the result depends only on
// the options, however often the run was stopped.
[[nodiscard]] Weights Train(const TrainingOptions& options, const TaskContext& task);

}  // namespace ostraca
