#include "server/runner.h"

#include <algorithm>
#include <utility>

namespace ostraca {

Runner::Runner(const Service& host, Log log)
    : host_(host),
      log_(std::move(log)),
      searches_(2 * static_cast<std::size_t>(host.job().threads)) {}

Json Runner::Run(const Operation& operation, const Caller& caller, Job job, const Json& request) {
  job.threads = std::clamp(job.threads, 1, host_.job().threads);
  try {
    Slots::Slot slot;
    if (operation.work == Operation::Work::kSearch)
      slot = searches_.Take(job, "waiting for other searches");
    return Perform(host_, operation, caller, job, request);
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
