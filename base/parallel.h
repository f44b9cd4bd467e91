#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "base/task_context.h"

namespace ostraca {

// Keeps OpenMP, OpenBLAS and OpenCV to the calling thread. Parallelism lives above them, where
// results merge in a fixed order. Call it once as a program starts.
void KeepLibrariesSerial();

// OpenMP keeps that setting for each thread, so a new thread that may call FAISS starts with this.
void KeepThreadSerial();

// Runs `work(0)` to `work(count - 1)` on the task's threads, starting them in order, and reports
// progress as `stage`. The first exception, or cancellation, stops the rest and is rethrown.
void ParallelFor(const TaskContext& task, std::string_view stage, std::size_t count,
                 const std::function<void(std::size_t)>& work);

// As ParallelFor, where `work` returns a second step. The second steps run one at a time, in order.
void ParallelThenInOrder(const TaskContext& task, std::string_view stage, std::size_t count,
                         const std::function<std::function<void()>(std::size_t)>& work);

}  // namespace ostraca
