#include "store/groups.h"

#include <map>
#include <string>

#include "base/binary.h"
#include "base/json.h"
#include "store/disk/documents.h"
#include "store/disk/keys.h"
#include "store/transaction.h"

namespace ostraca {
namespace {

constexpr std::string_view kGroup = "group/";

std::string CoverageKey(const Archive& archive) { return "grouped/" + archive.Stamp(Kind::kSherd); }

}  // namespace

std::vector<StoredGroup> LoadStoredGroups(const Archive& archive) {
  return LoadDocuments<StoredGroup>(archive.database(), kGroup);
}

GraphCoverage LoadGroupedCoverage(const Archive& archive) {
  const auto value = archive.database().Get(ColumnFamily::kDerived, CoverageKey(archive));
  return value ? FromBinary<GraphCoverage>(*value) : GraphCoverage();
}

Edit PutGroupedCoverage(const Archive& archive, const GraphCoverage& coverage) {
  return {ColumnFamily::kDerived, CoverageKey(archive), ToBinary(coverage)};
}

void StoreGroups(Archive& archive, const std::vector<StoredGroup>& groups,
                 const GraphCoverage& coverage, const ReindexRun& run) {
  Transaction transaction(archive);
  WriteBatch& edits = transaction.batch();
  std::map<std::uint64_t, StoredGroup> before;
  for (const StoredGroup& group : LoadStoredGroups(archive)) before[group.number] = group;
  for (const StoredGroup& group : groups) {
    if (Json(before[group.number]) != Json(group))
      edits.push_back(PutDocument(keys::Numbered(kGroup, group.number), group));
    before.erase(group.number);
  }
  for (const auto& [number, group] : before)
    edits.push_back(keys::Erase(keys::Numbered(kGroup, number)));
  edits.push_back(PutGroupedCoverage(archive, coverage));
  edits.push_back(PutProgress(run));
  transaction.Commit();
}

}  // namespace ostraca
