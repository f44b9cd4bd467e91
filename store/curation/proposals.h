#pragma once

// The matches that reindexing has proposed. They are derived data, kept apart from decisions.

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "base/fields.h"
#include "geometry/sim2.h"
#include "store/archive.h"

namespace ostraca {

// For two sherds, or two reliefs that may be casts, `design` is the second of them.
struct Proposal {
  std::uint64_t sherd = 0;
  std::uint64_t design = 0;
  std::string basis;      // See InputDigest. It is void once that has changed.
  std::uint64_t run = 0;  // The reindex that first proposed it.
  double score = 0;
  bool is_match = false;  // Otherwise it is uncertain.
  Placement pose;
  OSTRACA_FIELDS(sherd, design, basis, run, score, is_match, pose)
};

// Identifies the features that were compared.
[[nodiscard]] std::string InputDigest(const Record& sherd, const Record& design);

// These include proposals that are void or have been decided.
[[nodiscard]] std::vector<Proposal> LoadAllProposals(const Archive& archive);
[[nodiscard]] std::vector<Proposal> LoadProposals(const Archive& archive,
                                                  const std::set<std::uint64_t>& sherds);

// The keys of the records that have not been searched with since their features last changed.
[[nodiscard]] std::vector<std::uint64_t> ListUnmatched(const Archive& archive);

// Stores what a search with `searched` found, unless that has changed or gone meanwhile. A pair
// that was proposed before keeps its run.
void StoreProposals(Archive& archive, const Record& searched, std::vector<Proposal> proposals);

// Appends to `edits`.
void EraseProposals(const Archive& archive, const std::vector<Record>& records, WriteBatch& edits);

}  // namespace ostraca
