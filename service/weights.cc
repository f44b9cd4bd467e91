#include "service/weights.h"

#include <tuple>

namespace ostraca {

Weights CurrentWeights(const Context& service) {
  const NamedBytes file = service.archive().WeightsFile();
  return DecodeWeights(file.name, file.bytes);
}

WeightsResult ShowWeights(const Context& service, const Empty& /*request*/) {
  const Archive& archive = service.archive();
  return {archive.weights_id(), !archive.HasOwnWeights(), CurrentWeights(service).note,
          archive.CountStale(Kind::kSherd)};
}

WeightsResult SetWeights(Context& service, const WeightsRequest& request) {
  const std::optional<NamedBytes>& file = request.file;
  if (file.has_value() == request.shipped)
    Fail(ErrorKind::kUsage, "give either a file or --shipped");
  if (file) std::ignore = DecodeWeights(file->name, file->bytes);
  service.archive().SetWeights(file ? std::optional(file->bytes) : std::nullopt);

  return ShowWeights(service);
}

}  // namespace ostraca
