// What callers share: the archive, the workers, and the weights that those use.

#include "service/service.h"

#include <utility>

#include "service/validation.h"

namespace ostraca {

std::string Caller::Signature(const std::string& claimed) const {
  if (!name.empty()) return name;
  return claimed.empty() ? "unnamed" : ValidText("a name", claimed, 200);
}

Service::Service(const std::filesystem::path& root, Archive::Access access, TaskContext job,
                 ServiceOptions options)
    : shared_(std::make_shared<Shared>()), job_(std::move(job)), archive_(root, access, job_) {
  shared_->options = std::move(options);
}

Service::Service(std::shared_ptr<Shared> shared, Archive archive, Caller caller, TaskContext job)
    : shared_(std::move(shared)),
      job_(std::move(job)),
      archive_(std::move(archive)),
      caller_(std::move(caller)) {}

Service Service::For(Caller caller, TaskContext job, Archive::Access access) const {
  return {shared_,
          access == Archive::Access::kWrite
              ? archive_.Latest()
              : archive_.Snapshot().Redacted(caller.role == Role::kRead),
          std::move(caller), std::move(job)};
}

Workers& Service::Extractors() const {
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

void Service::FailStale(const std::string& features) const {
  Fail(options().daemon ? ErrorKind::kUnavailable : ErrorKind::kConflict,
       "{} are from another version or other weights; {}", features,
       options().daemon
           ? "they are being renewed, so try again later (the status shows how many are left)"
           : "run `ostraca reindex` to renew them");
}

std::vector<LoadedObject> Service::Load(const ObjectRef& subject,
                                        std::optional<Collection> only) const {
  Validate(subject.settings);
  if (subject.file) return LoadFile(Extractors(), subject, only, job_);
  return {LoadStored(*this, subject, only)};
}

Weights Service::CurrentWeights() const {
  const NamedBytes file = archive_.WeightsFile();
  return DecodeWeights(file.name, file.bytes);
}

WeightsResult Service::ShowWeights() const {
  return {archive_.weights_id(), !archive_.HasOwnWeights(), CurrentWeights().note,
          archive_.CountStale(Kind::kSherd)};
}

WeightsResult Service::SetWeights(const WeightsRequest& request) {
  const std::optional<NamedBytes>& file = request.file;
  if (file.has_value() == request.shipped)
    Fail(ErrorKind::kUsage, "give either a file or --shipped");
  if (file) std::ignore = DecodeWeights(file->name, file->bytes);
  archive_.SetWeights(file ? std::optional(file->bytes) : std::nullopt);
  workers_.reset();
  return ShowWeights();
}

}  // namespace ostraca
