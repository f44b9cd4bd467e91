#pragma once

// The weights of the networks that find curves.

#include "service/context.h"

namespace ostraca {

struct WeightsRequest {
  std::optional<NamedBytes> file;
  bool shipped = false;  // Goes back to those that came with the program.
  OSTRACA_FIELDS(file, shipped)
};

struct WeightsResult {
  std::string id;
  bool shipped = true;
  std::string note;
  std::size_t stale = 0;  // Sherds that are still to be renewed.
  OSTRACA_FIELDS(id, shipped, note, stale)
};

[[nodiscard]] Weights CurrentWeights(const Context& context);
[[nodiscard]] WeightsResult ShowWeights(const Context& context, const Empty& request = {});
// Sherds are then stale; see RenewStale.
WeightsResult SetWeights(Context& context, const WeightsRequest& request);

inline constexpr OperationId<Empty, WeightsResult> kWeights{"weights"};
inline constexpr OperationId<WeightsRequest, WeightsResult> kSetWeights{"set_weights"};

}  // namespace ostraca
