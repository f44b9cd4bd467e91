#pragma once

// People's decisions on links.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "service/service.h"
#include "store/curation/decisions.h"

namespace ostraca {

struct DecideRequest {
  // A sherd and a design, two sherds, or two saved regions.
  std::string first;
  std::string second;
  DecisionStatus ruling = DecisionStatus::kConfirmed;
  Relation relation = Relation::kDesign;
  // If they are not given, the best fit that the program finds is stored.
  std::optional<Placement> pose;
  std::optional<Transform> transform;
  std::string by;
  std::string note;
  OSTRACA_FIELDS(first, second, ruling, relation, pose, transform, by, note)
};

struct DecisionsRequest {
  std::string name;       // If not empty, only those on this.
  bool standing = false;  // Only those that no later one has taken the place of.
  std::size_t offset = 0;
  std::optional<std::size_t> limit;
  OSTRACA_FIELDS(name, standing, offset, limit)
};

struct DecisionsResult {
  std::vector<DecisionView> decisions;  // Oldest first.
  std::size_t total = 0;
  std::optional<std::size_t> next;
  OSTRACA_FIELDS(decisions, total, next)
};

DecisionView Decide(Service& service, const DecideRequest& request);
[[nodiscard]] DecisionsResult ListDecisions(const Service& service,
                                            const DecisionsRequest& request);
[[nodiscard]] NamedBytes ExportDecisions(const Service& service, const DecisionsRequest& request);

// Those that stand on a record or region, or on a pair, unless the other end is held or removed.
[[nodiscard]] std::vector<DecisionView> DecidedOn(const Archive& archive, std::uint64_t key);
[[nodiscard]] std::vector<DecisionView> DecidedOn(const Archive& archive, std::uint64_t a,
                                                  std::uint64_t b);

}  // namespace ostraca
