#pragma once

#include <cstdint>
#include <vector>

#include "service/context.h"
#include "service/request.h"

namespace ostraca {

// Renewing what new weights or a new release have made stale, without waiting for a reindex.

struct RenewResult {
  std::size_t renewed = 0;
  std::vector<Failure> failed;
  OSTRACA_FIELDS(renewed, failed)
};

// The keys of a collection's stale records, oldest first. With `only_untried`, without those whose
// renewal has failed already.
[[nodiscard]] std::vector<std::uint64_t> ListStale(const Archive& archive, Collection collection,
                                                   bool only_untried = false);

[[nodiscard]] bool IsRenewalDue(const Archive& archive);

// Tries each stale record once. Those that fail are left to a reindex.
RenewResult RenewStale(Context& context, const Empty& request);

inline constexpr OperationId<Empty, RenewResult> kRenew{"renew"};

}  // namespace ostraca
