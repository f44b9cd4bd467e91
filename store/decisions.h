#pragma once

// What people have decided about pairs. The history only grows: a later decision on a pair takes
// the place of an earlier one without erasing it.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "features/pattern/placement.h"
#include "store/archive.h"

namespace ostraca {

enum class Ruling { kConfirmed, kRejected, kWithdrawn };
constexpr auto EnumNames(Ruling /*tag*/) {
  return std::array{"confirmed", "rejected", "withdrawn"};
}

// What the two have in common.
enum class Relation { kDesign, kPaddle, kMould, kVessel };
constexpr auto EnumNames(Relation /*tag*/) {
  return std::array{"design", "paddle", "mould", "vessel"};
}

using Transform = std::array<std::array<double, 4>, 4>;  // By rows.

struct DecidedEnd {
  std::uint64_t key = 0;  // Of a record or a saved region.
  std::string version;    // The fingerprint of the original that was looked at.
  OSTRACA_FIELDS(key, version)
};

struct Decision {
  std::uint64_t number = 0;
  DecidedEnd first;  // The sherd, if the other is a design.
  DecidedEnd second;
  Ruling ruling = Ruling::kConfirmed;
  Relation relation = Relation::kDesign;
  std::optional<Placement> pose;       // Of the first on the second.
  std::optional<Transform> transform;  // For regions: from the first's file to the second's.
  std::string by;
  std::string at;
  std::string note;
  OSTRACA_FIELDS(number, first, second, ruling, relation, pose, transform, by, at, note)
};

// Oldest first.
[[nodiscard]] std::vector<Decision> AllDecisions(const Archive& archive);
// The last on each pair that a record or region is one of.
[[nodiscard]] std::vector<Decision> LastDecisionsOn(const Archive& archive, std::uint64_t key);
// The last on a pair, in either order, unless that withdrew the one before.
[[nodiscard]] std::optional<Decision> StandingDecision(const Archive& archive, std::uint64_t a,
                                                       std::uint64_t b);

// Gives it its number.
Decision AppendDecision(Archive& archive, Decision decision);

}  // namespace ostraca
