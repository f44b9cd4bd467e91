#pragma once

// Holds, and the downloads that they and removals bar.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "service/service.h"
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

struct OriginalRequest {
  std::string name;
  std::optional<std::size_t> version;  // Counted from 1; the current one if none.
  std::string companion;               // If not empty, this file of the original's.
  OSTRACA_FIELDS(name, version, companion)
};

HoldsResult PutOnHold(Service& service, const HoldRequest& request);
HoldsResult Release(Service& service, const HoldRequest& request);
[[nodiscard]] HoldsResult ShowHolds(const Service& service, const Empty& request);

[[nodiscard]] NamedBytes DownloadOriginal(const Service& service, const OriginalRequest& request);

}  // namespace ostraca
