#pragma once

// Downloading a file as it was added.

#include <optional>
#include <string>

#include "service/context.h"
#include "service/request.h"

namespace ostraca {

struct OriginalRequest {
  std::string name;
  std::optional<std::size_t> version;  // Counted from 1; the current one if none.
  std::string companion;               // If not empty, this file of the original's.
  OSTRACA_FIELDS(name, version, companion)
};

// Refuses one that shows something held or removed, and for a read-only caller one that may give a
// location away.
[[nodiscard]] NamedBytes DownloadOriginal(const Context& context, const OriginalRequest& request);

inline constexpr OperationId<OriginalRequest, NamedBytes> kOriginal{"original"};

}  // namespace ostraca
