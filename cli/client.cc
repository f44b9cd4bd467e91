#include "cli/client.h"

#include <utility>

#include "cli/progress.h"
#include "server/command_socket.h"
#include "service/operations.h"
#include "store/curation/removal.h"

namespace ostraca {
namespace {

// A failure only warns, since the command may be the one that frees disk space.
void FinishRemovals(Archive& archive, const TaskContext& task) {
  try {
    if (IsPurgeOwed(archive)) PurgeDeleted(archive, task);
  } catch (const Error& error) {
    task.ThrowIfCancelled();
    PrintError(fmt::format("an earlier removal is still not purged: {}", error.what()));
  }
}

}  // namespace

Context* Client::Open(Archive::Access access) {
  if (context_ && (access_ == access || access_ == Archive::Access::kWrite)) return &*context_;
  const auto finds_daemon = [this] {
    if (!daemon_ && !context_) daemon_ = ConnectToDaemon(ArchiveFolder(root_));
    return daemon_ != nullptr;
  };
  context_.reset();
  if (finds_daemon()) return nullptr;
  TaskContext opening = task_;
  opening.is_cancelled = [this, finds_daemon] { return task_.is_cancelled() || finds_daemon(); };
  try {
    context_.emplace(root_, access, opening, options_);
  } catch (const Error&) {
    if (daemon_) return nullptr;
    throw;
  }
  access_ = access;
  if (access == Archive::Access::kWrite) {
    // Fails now if the disk is full, rather than after the work.
    context_->archive().RequireWritable();
    FinishRemovals(context_->archive(), task_);
  }
  return &*context_;
}

Json Client::CallByName(std::string_view operation, Json request) {
  const Operation& named = OperationNamed(operation);
  if (const Context* context = Open(named.Access()))
    return Perform(*context, named, {}, task_, request);
  const std::unique_ptr<FileDescriptor> connection = std::move(daemon_);
  return CallDaemon(connection->get(), operation, std::move(request), task_);
}

}  // namespace ostraca
