#pragma once

// Curators' decisions about pairs, as an append-only log. A later decision on a pair supersedes
// those that it repeats or contradicts, without erasing them.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/fields.h"
#include "geometry/sim2.h"
#include "store/archive.h"
#include "store/made_with.h"

namespace ostraca {

enum class DecisionStatus { kConfirmed, kRejected, kWithdrawn };
constexpr auto EnumNames(DecisionStatus /*tag*/) {
  return std::array{"confirmed", "rejected", "withdrawn"};
}

// What the two have in common.
enum class Relation { kDesign, kPaddle, kMould, kVessel };
constexpr auto EnumNames(Relation /*tag*/) {
  return std::array{"design", "paddle", "mould", "vessel"};
}

using Transform = std::array<std::array<double, 4>, 4>;  // By rows.

[[nodiscard]] Transform ToTransform(const cv::Matx33d& linear, const cv::Vec3d& shift);

struct DecisionEndpoint {
  std::uint64_t key = 0;  // Of a record or a saved region.
  std::string version;    // The fingerprint of the original that was looked at.
  OSTRACA_FIELDS(key, version)
};

struct Decision {
  std::uint64_t number = 0;
  DecisionEndpoint first;  // The sherd, if the other is a design.
  DecisionEndpoint second;
  DecisionStatus ruling = DecisionStatus::kConfirmed;
  Relation relation = Relation::kDesign;
  std::optional<Placement> pose;       // Of the first on the second.
  std::optional<Transform> transform;  // In space: from the first's file to the second's.
  std::string by;
  std::string at;
  std::string note;
  std::optional<MadeWith> made_with;  // Version 0.1.0 did not record it.
  OSTRACA_FIELDS(number, first, second, ruling, relation, pose, transform, by, at, note, made_with)
};

// Oldest first.
[[nodiscard]] std::vector<Decision> LoadAllDecisions(const Archive& archive);
// The keys of everything that this record or region has ever shared a decision with.
[[nodiscard]] std::vector<std::uint64_t> ListLinkedKeys(const Archive& archive, std::uint64_t key);
// The decisions on a pair, in either order, that have not been superseded. Oldest first.
[[nodiscard]] std::vector<Decision> ListCurrentDecisions(const Archive& archive, std::uint64_t a,
                                                         std::uint64_t b);
// Whether it is among those of its pair.
[[nodiscard]] bool IsCurrent(const Archive& archive, const Decision& decision);

// Whether people have confirmed or rejected that the two share this. Any confirmed relation implies
// a shared design, and a rejected design rules out a paddle and a mould.
[[nodiscard]] std::optional<bool> FindRuling(const Archive& archive, std::uint64_t a,
                                             std::uint64_t b,
                                             Relation relation = Relation::kDesign);

// Whether both cannot stand: the later repeats, contradicts or withdraws the earlier.
[[nodiscard]] bool Supersedes(const Decision& later, const Decision& earlier);

// Returns it with its number assigned.
Decision AppendDecision(Archive& archive, Decision decision);

// Numbers the decisions and adds them to the history, without making them stand. These three append
// to `edits`; hold the write lock until they are committed.
void PutDecisions(const Archive& archive, std::span<Decision> decisions, WriteBatch& edits);
// Writes one that has its number.
void PutDecision(const Decision& decision, WriteBatch& edits);
// Makes these the decisions that stand on a pair.
void PutCurrentDecisions(std::uint64_t a, std::uint64_t b, const std::vector<Decision>& current,
                         WriteBatch& edits);

}  // namespace ostraca
