#include "server/dispatcher.h"

#include <algorithm>
#include <utility>

namespace ostraca {
namespace {

std::size_t AtOnce(const Context& host) {
  return 2 * static_cast<std::size_t>(host.task().threads);
}

}  // namespace

Dispatcher::Dispatcher(const Context& host, Log log)
    : host_(host), log_(std::move(log)), searches_(AtOnce(host)), views_(AtOnce(host)) {}

FairSemaphore& Dispatcher::SearchesOf(const Caller& caller) {
  const std::scoped_lock lock(mutex_);
  return searches_by_caller_.try_emplace(caller.name, AtOnce(host_)).first->second;
}

Json Dispatcher::Run(const Operation& operation, const Caller& caller, TaskContext task,
                     const Json& request) {
  task.threads = std::clamp(task.threads, 1, host_.task().threads);
  try {
    std::vector<FairSemaphore::Slot> slots;
    if (operation.work == Operation::Work::kSearch) {
      for (FairSemaphore* queue : {&SearchesOf(caller), &searches_})
        slots.push_back(queue->Take(task, "waiting for other searches"));
    }
    const bool only_describes =
        operation.name == "show" && request.value("pictures", Json()) != true;
    if (operation.work == Operation::Work::kView && !only_describes)
      slots.push_back(views_.Take(task, "waiting for other pictures"));
    return Perform(host_, operation, caller, task, request);
  } catch (const std::exception& failure) {
    const ErrorKind kind = KindOf(failure);
    if (kind != ErrorKind::kStorage && kind != ErrorKind::kInternal) throw;
    log_(fmt::format("{} failed: {}", operation.name, failure.what()));
    // The message may name the server's files.
    throw Error(
        kind, caller.role == Role::kRead ? "the server failed; its log says why" : failure.what());
  }
}

}  // namespace ostraca
