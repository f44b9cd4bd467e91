#include "service/weights.h"

#include <tuple>

namespace ostraca {

Weights CurrentWeights(const Context& context) {
  const NamedBytes file = context.archive().WeightsFile();
  return DecodeWeights(file.name, file.bytes);
}

WeightsResult ShowWeights(const Context& context, const Empty& /*request*/) {
  const Archive& archive = context.archive();
  return {archive.weights_id(), !archive.HasOwnWeights(), CurrentWeights(context).note,
          archive.CountStale(Kind::kSherd)};
}

WeightsResult SetWeights(Context& context, const WeightsRequest& request) {
  const std::optional<NamedBytes>& file = request.file;
  if (file.has_value() == request.shipped)
    Fail(ErrorKind::kUsage, "give either a file or --shipped");
  if (file) std::ignore = DecodeWeights(file->name, file->bytes);
  context.archive().SetWeights(file ? std::optional(file->bytes) : std::nullopt);
  return ShowWeights(context);
}

}  // namespace ostraca
