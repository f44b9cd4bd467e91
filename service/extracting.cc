// The workers, and the weights that they use.

#include "service/service.h"

namespace ostraca {

Workers& Service::Extractors() const {
  const std::scoped_lock lock(mutex_);
  if (!workers_) workers_.emplace(archive_.WeightsFile(), worker_options_);
  return *workers_;
}

std::vector<Loaded> Service::Load(const Subject& subject, std::optional<Collection> only) const {
  if (subject.file) return LoadFile(Extractors(), subject, only, job_);
  return {LoadStored(archive_, subject, only)};
}

Weights Service::CurrentWeights() const {
  const NamedBytes file = archive_.WeightsFile();
  return DecodeWeights(file.name, file.bytes);
}

WeightsResult Service::ShowWeights() const {
  return {WeightsId(archive_.WeightsFile().bytes), !archive_.HasOwnWeights(), CurrentWeights().note,
          archive_.CountStale(Kind::kSherd)};
}

WeightsResult Service::SetWeights(const std::optional<NamedBytes>& file) {
  if (file) std::ignore = DecodeWeights(file->name, file->bytes);
  archive_.SetWeights(file ? std::optional(file->bytes) : std::nullopt);
  workers_.reset();
  return ShowWeights();
}

}  // namespace ostraca
