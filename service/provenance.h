#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geometry/sim2.h"
#include "store/archive.h"

namespace ostraca {

struct SourceSherd {
  std::string object;
  int piece = 1;
  Placement pose;
  OSTRACA_FIELDS(object, piece, pose)
};

// How a reconstructed design came about.
struct Provenance {
  std::vector<SourceSherd> sherds;  // Without those that are on hold or removed.
  std::string made_with;            // The version of the sherds' features.
  std::string by;
  std::string at;
  bool is_retouched = false;
  OSTRACA_FIELDS(sherds, made_with, by, at, is_retouched)
};

// None for any other record.
[[nodiscard]] std::optional<Provenance> DescribeProvenance(const Archive& archive,
                                                           const Record& record);

}  // namespace ostraca
