#pragma once

// Small questions about one record.

#include <array>
#include <optional>
#include <string>

#include "service/service.h"

namespace ostraca {

struct KnownRequest {
  std::string name;
  std::optional<Collection> only;
  OSTRACA_FIELDS(name, only)
};

struct KnownResult {
  bool known = false;
  OSTRACA_FIELDS(known)
};

enum class Shown { kRelief, kCurves, kTray };
constexpr auto EnumNames(Shown /*tag*/) { return std::array{"relief", "curves", "tray"}; }

struct PictureRequest {
  std::string name;
  Shown of = Shown::kRelief;
  OSTRACA_FIELDS(name, of)
};

// Whether a name is an id, rather than a path.
[[nodiscard]] KnownResult IsKnown(const Service& service, const KnownRequest& request);

// One of the pictures that Show gives.
[[nodiscard]] NamedBytes Picture(const Service& service, const PictureRequest& request);

}  // namespace ostraca
