#pragma once

// People's decisions on links.

#include "service/context.h"
#include "store/curation/decisions.h"

namespace ostraca {

// A decision as it is shown. Its ends are ids with `object:`, `design:` or `region:` before them.
struct DecisionView {
  std::uint64_t number = 0;
  std::string first;
  std::string second;
  DecisionStatus ruling = DecisionStatus::kConfirmed;
  Relation relation = Relation::kDesign;
  std::optional<Placement> pose;
  std::optional<Transform> transform;
  std::string by;
  std::string at;
  std::string note;
  bool stands = false;        // No later one has taken its place.
  bool needs_review = false;  // An end has been replaced by a new version since.
  std::optional<MadeWith> made_with;
  OSTRACA_FIELDS(number, first, second, ruling, relation, pose, transform, by, at, note, stands,
                 needs_review, made_with)
};

struct DecideRequest {
  // A sherd and a design, two objects, two designs, or two saved regions.
  std::string first;
  std::string second;
  DecisionStatus ruling = DecisionStatus::kConfirmed;
  Relation relation = Relation::kDesign;
  // If they are not given, the best fit that the program finds is stored.
  std::optional<Placement> pose;
  std::optional<Transform> transform;
  std::string by;
  std::string note;
  // The numbers of the decisions on the pair that the caller has seen. If this is given and others
  // stand by now, nothing is stored.
  std::optional<std::vector<std::uint64_t>> seen;
  std::map<std::string, std::string> options;  // Those of the search's `made_with`.
  OSTRACA_FIELDS(first, second, ruling, relation, pose, transform, by, note, seen, options)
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

DecisionView Decide(Context& context, const DecideRequest& request);
[[nodiscard]] DecisionsResult ListDecisions(const Context& context,
                                            const DecisionsRequest& request);
[[nodiscard]] NamedBytes ExportDecisions(const Context& context, const DecisionsRequest& request);

// The current decisions on a record or region, or on a pair, unless the other end is held or
// removed.
[[nodiscard]] std::vector<DecisionView> DecidedOn(const Archive& archive, std::uint64_t key);
[[nodiscard]] std::vector<DecisionView> DecidedOn(const Archive& archive, std::uint64_t a,
                                                  std::uint64_t b);

// Of the decisions that stand on a pair: whether any is a confirmation, which implies a shared
// design, and whether that was rejected.
[[nodiscard]] bool IsConfirmed(const std::vector<DecisionView>& decisions);
[[nodiscard]] bool IsRejected(const std::vector<DecisionView>& decisions);

inline constexpr OperationId<DecideRequest, DecisionView> kDecide{"decide"};
inline constexpr OperationId<DecisionsRequest, DecisionsResult> kDecisions{"decisions"};
inline constexpr OperationId<DecisionsRequest, NamedBytes> kExportDecisions{"export_decisions"};

}  // namespace ostraca
