#pragma once

// Putting ids on hold, and releasing them.

#include "service/context.h"
#include "store/curation/holds.h"

namespace ostraca {

struct HoldRequest {
  // An id that nothing has yet is held for objects and designs alike, unless a prefix says which.
  std::vector<std::string> names;
  std::string by;
  std::string note;
  OSTRACA_FIELDS(names, by, note)
};

struct HoldsResult {
  std::vector<Hold> holds;
  std::vector<std::string> records;  // Those that were hidden, or that came back.
  std::vector<Failure> failed;       // Those that came back and could not be extracted.
  OSTRACA_FIELDS(holds, records, failed)
};

HoldsResult PutOnHold(Context& context, const HoldRequest& request);
HoldsResult Release(Context& context, const HoldRequest& request);
[[nodiscard]] HoldsResult ShowHolds(const Context& context, const Empty& request);

inline constexpr OperationId<Empty, HoldsResult> kHolds{"holds"};
inline constexpr OperationId<HoldRequest, HoldsResult> kHold{"hold"};
inline constexpr OperationId<HoldRequest, HoldsResult> kRelease{"release"};

}  // namespace ostraca
