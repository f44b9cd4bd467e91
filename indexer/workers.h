#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <vector>

#include "base/fair_semaphore.h"
#include "base/installation.h"
#include "base/memory_limit.h"
#include "base/task_context.h"
#include "features/features.h"
#include "features/scan/extract.h"
#include "features/segmentation/weights.h"

namespace ostraca {

struct WorkerOptions {
  std::filesystem::path program = WorkerProgram();
  // Several times what the largest allowed file takes.
  std::chrono::milliseconds time_limit = std::chrono::minutes(30);
  std::uint64_t memory_limit_mib = UsableMemoryMib() / 2;
  std::size_t max_processes = SIZE_MAX;
};

// A pool of reusable processes that run ExtractFeatures, so that a reader which crashes, hangs or
// exhausts memory fails only one file. Each concurrent caller gets its own process.
class Workers {
 public:
  // Throws if the weights file is damaged or does not match the networks.
  Workers(const NamedBytes& weights_file, WorkerOptions options);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  // Throws what ExtractFeatures throws; kBadInput if the file exceeds a limit or crashes two
  // workers in a row; kInternal if they are killed from outside.
  [[nodiscard]] std::vector<Features> Extract(const ExtractRequest& request,
                                              const TaskContext& task);

  [[nodiscard]] const WorkerOptions& options() const { return options_; }

 private:
  class Process;

  std::vector<Features> ExtractOnce(const ExtractRequest& request, const TaskContext& task);

  Weights weights_;
  WorkerOptions options_;
  FairSemaphore slots_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Process>> idle_;
};

}  // namespace ostraca
