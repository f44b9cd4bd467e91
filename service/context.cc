#include "service/context.h"

#include "service/validation.h"

namespace ostraca {

std::string Caller::Signature(const std::string& claimed) const {
  if (!name.empty()) return name;
  return claimed.empty() ? "unnamed" : ValidText("a name", claimed, kLongestName);
}

Context::Context(const std::filesystem::path& root, Archive::Access access, TaskContext task,
                 ServiceOptions options)
    : shared_(std::make_shared<Shared>()), task_(std::move(task)), archive_(root, access, task_) {
  shared_->options = std::move(options);
}

Context::Context(std::shared_ptr<Shared> shared, Archive archive, Caller caller, TaskContext task)
    : shared_(std::move(shared)),
      task_(std::move(task)),
      archive_(std::move(archive)),
      caller_(std::move(caller)) {}

Context Context::For(Caller caller, TaskContext task, Archive::Access access) const {
  return {shared_,
          access == Archive::Access::kWrite
              ? archive_.Latest()
              : archive_.Snapshot().Redacted(caller.role == Role::kRead),
          std::move(caller), std::move(task)};
}

Context Context::With(TaskContext task) const {
  return {shared_, archive_, caller_, std::move(task)};
}

Workers& Context::Extractors() const {
  const std::scoped_lock lock(shared_->mutex);
  if (workers_) return *workers_;
  if (shared_->weights_id != archive_.weights_id()) {
    const NamedBytes file = archive_.WeightsFile();
    if (WeightsId(file.bytes) != archive_.weights_id())
      Fail(ErrorKind::kUnavailable, "the weights were changed meanwhile; try again");
    shared_->workers = std::make_shared<Workers>(file, shared_->options.workers);
    shared_->weights_id = archive_.weights_id();
  }
  workers_ = shared_->workers;
  return *workers_;
}

void Context::FailStale(const std::string& features) const {
  Fail(options().daemon ? ErrorKind::kUnavailable : ErrorKind::kConflict,
       "{} are from another version or other weights; {}", features,
       options().daemon
           ? "they are being renewed, so try again later (the status shows how many are left)"
           : CommandLineWording(Remedy::kReindex));
}

}  // namespace ostraca
