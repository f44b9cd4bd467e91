#include "base/parallel.h"

#include <cblas.h>

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <opencv2/core/utility.hpp>
#include <thread>
#include <utility>
#include <vector>

// In place of <omp.h>, since clang-tidy cannot parse GCC's.
extern "C" void omp_set_num_threads(int threads);  // NOLINT(readability-identifier-naming)
// OpenBLAS starts a thread for each core as it is loaded, and they spin until this ends them.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int blas_thread_shutdown_() __attribute__((weak));

namespace ostraca {

void KeepThreadSerial() { omp_set_num_threads(1); }

void KeepLibrariesSerial() {
  KeepThreadSerial();
  openblas_set_num_threads(1);
  if (blas_thread_shutdown_ != nullptr) blas_thread_shutdown_();
  cv::setNumThreads(0);
}

void ParallelFor(const TaskContext& task, std::string_view stage, std::size_t count,
                 const std::function<void(std::size_t)>& work) {
  std::mutex mutex;
  std::size_t next = 0;
  std::size_t done = 0;
  std::exception_ptr failure;
  const auto run = [&] {
    KeepThreadSerial();
    std::unique_lock lock(mutex);
    try {
      while (next < count && !failure) {
        const std::size_t index = next++;
        lock.unlock();
        task.ThrowIfCancelled();
        work(index);
        lock.lock();
        task.Report(stage, ++done, count);
      }
    } catch (...) {
      if (!lock.owns_lock()) lock.lock();
      if (!failure) failure = std::current_exception();
    }
  };
  task.Report(stage, 0, count);
  {
    std::vector<std::jthread> helpers;
    const std::size_t threads = std::min(count, static_cast<std::size_t>(task.threads));
    for (std::size_t i = 1; i < threads; ++i) helpers.emplace_back(run);
    run();
  }
  if (failure) std::rethrow_exception(failure);
}

void ParallelThenInOrder(const TaskContext& task, std::string_view stage, std::size_t count,
                         const std::function<std::function<void()>(std::size_t)>& work) {
  // A thread queues its second step and takes the next item, so that one slow item does not idle
  // the rest. The queue is bounded, since each entry holds its result in memory.
  const std::size_t max_ahead = task.threads > 1 ? 2 * static_cast<std::size_t>(task.threads) : 1;
  std::mutex mutex;
  std::condition_variable progressed;
  std::map<std::size_t, std::function<void()>> ready;
  std::size_t next = 0;
  std::exception_ptr failure;
  // Cancellation is checked here, since an index that ParallelFor skipped would block the queue.
  const TaskContext uncancelled{.threads = task.threads, .on_progress = task.on_progress};
  ParallelFor(uncancelled, stage, count, [&](std::size_t index) {
    std::unique_lock lock(mutex);
    try {
      progressed.wait(lock, [&] { return index < next + max_ahead || failure; });
      if (failure) std::rethrow_exception(failure);
      lock.unlock();
      task.ThrowIfCancelled();
      std::function<void()> second_step = work(index);
      lock.lock();
      ready.emplace(index, std::move(second_step));
      // The next step is removed from the queue while it runs, so no other thread can run one.
      while (!failure && ready.contains(next)) {
        second_step = std::move(ready.extract(next).mapped());
        lock.unlock();
        std::exchange(second_step, {})();
        lock.lock();
        ++next;
        progressed.notify_all();
      }
    } catch (...) {
      if (!lock.owns_lock()) lock.lock();
      if (!failure) failure = std::current_exception();
      progressed.notify_all();
      throw;
    }
  });
}

}  // namespace ostraca
