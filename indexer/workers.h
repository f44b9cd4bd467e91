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
  std::size_t most_at_once = SIZE_MAX;
};

// Extracts in other processes, so that a reader that crashes, hangs or swells costs one file. Each
// thread that calls at once gets a process of its own, and they are kept for the next call.
class Workers {
 public:
  // Refuses a weights file that is damaged or does not fit.
  Workers(const NamedBytes& weights_file, WorkerOptions options);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  // The features of each part. Throws what Extract throws, and kBadInput if the file passes a limit
  // or
  // crashes two workers in a row. If they are killed from outside, the failure is kInternal.
  [[nodiscard]] std::vector<Features> Extract(const ExtractRequest& request,
                                              const TaskContext& job);

  [[nodiscard]] const WorkerOptions& options() const { return options_; }

 private:
  class Process;

  std::vector<Features> ExtractOnce(const ExtractRequest& request, const TaskContext& job);

  Weights weights_;
  WorkerOptions options_;
  FairSemaphore slots_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Process>> idle_;
};

}  // namespace ostraca
