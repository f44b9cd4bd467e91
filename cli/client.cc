#include "cli/client.h"

#include <utility>

#include "cli/progress.h"
#include "server/command_socket.h"
#include "service/operations.h"
#include "store/curation/removal.h"

namespace ostraca {
namespace {

// The command goes on if it cannot: it may be the one that frees the disk.
void FinishRemovals(Archive& archive, const TaskContext& job) {
  try {
    if (IsPurgeOwed(archive)) PurgeDeleted(archive, job);
  } catch (const Error& error) {
    job.ThrowIfCancelled();
    PrintError(fmt::format("an earlier removal is still not purged: {}", error.what()));
  }
}

}  // namespace

Service* Client::Open(Archive::Access access) {
  if (service_ && (access_ == access || access_ == Archive::Access::kWrite)) return &*service_;
  const auto finds_daemon = [this] {
    if (!daemon_ && !service_) daemon_ = ConnectToDaemon(ArchiveFolder(root_));
    return daemon_ != nullptr;
  };
  service_.reset();
  if (finds_daemon()) return nullptr;
  TaskContext opening = job_;
  opening.is_cancelled = [this, finds_daemon] { return job_.is_cancelled() || finds_daemon(); };
  try {
    service_.emplace(root_, access, opening, options_);
  } catch (const Error&) {
    if (daemon_) return nullptr;
    throw;
  }
  access_ = access;
  if (access == Archive::Access::kWrite) {
    service_->archive().database().Commit(
        {});  // Fails now if the disk is full, rather than after the work.
    FinishRemovals(service_->archive(), job_);
  }
  return &*service_;
}

Json Client::Call(std::string_view operation, Json request) {
  const Operation& named = OperationNamed(operation);
  if (const Service* service = Open(named.Access()))
    return Perform(*service, named, {}, job_, request);
  const std::unique_ptr<FileDescriptor> connection = std::move(daemon_);
  return CallDaemon(connection->get(), operation, std::move(request), job_);
}

}  // namespace ostraca
