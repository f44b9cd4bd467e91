#include "query/groups/partition.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "store/curation/reconstructions.h"

namespace ostraca {
namespace {

void Append(const std::vector<std::uint64_t>& more, std::vector<std::uint64_t>& keys) {
  keys.insert(keys.end(), more.begin(), more.end());
}

}  // namespace

Partition::Partition(const Archive& archive, Relation relation) {
  for (const Kind kind : {Kind::kSherd, Kind::kDesign}) {
    for (const std::uint64_t key : archive.ListKeysOfKind(kind)) {
      sets_[key] = key;
      (kind == Kind::kSherd ? members_[key].sherds : members_[key].designs).push_back(key);
    }
  }
  std::set<std::pair<std::uint64_t, std::uint64_t>> pairs;
  for (const Decision& decision : LoadAllDecisions(archive)) {
    if (Has(decision.first.key) && Has(decision.second.key))
      pairs.insert(std::minmax(decision.first.key, decision.second.key));
  }
  std::vector<std::pair<std::uint64_t, std::uint64_t>> confirmed;
  for (const auto& [a, b] : pairs) {
    const std::optional<bool> is_confirmed = FindRuling(archive, a, b, relation);
    if (is_confirmed == true) confirmed.emplace_back(a, b);
    if (is_confirmed != false) continue;
    members_[a].rejected.push_back(b);
    members_[b].rejected.push_back(a);
  }
  // Drawings that are confirmed to be one design come first, since nothing else unites two.
  for (const auto& [a, b] : confirmed) {
    if (Sherds(a).empty() && Sherds(b).empty()) Merge(a, b);
  }
  // Where decisions contradict each other, one on a sherd's own design counts before one on two
  // sherds.
  std::ranges::stable_partition(confirmed, [&](const auto& pair) {
    return Sherds(pair.first).empty() || Sherds(pair.second).empty();
  });
  for (const auto& [a, b] : confirmed) Unite(a, b);
}

Partition::Partition(const Archive& archive) : Partition(archive, Relation::kDesign) {
  for (const SavedReconstruction& saved : ListReconstructions(archive)) {
    for (const SavedStroke& stroke : saved.strokes) {
      if (Has(saved.design) && Has(stroke.sherd)) Unite(saved.design, stroke.sherd);
    }
  }
}

std::uint64_t Partition::Design(std::uint64_t key) const {
  const std::vector<std::uint64_t>& designs = members_.at(Find(key)).designs;
  return designs.empty() ? 0 : std::ranges::min(designs);
}

bool Partition::Unite(std::uint64_t a, std::uint64_t b) {
  return (Design(a) == 0 || Design(b) == 0) && Merge(a, b);
}

bool Partition::Merge(std::uint64_t a, std::uint64_t b) {
  std::uint64_t kept = Find(a);
  std::uint64_t gone = Find(b);
  if (Sherds(kept).size() < Sherds(gone).size()) std::swap(kept, gone);
  const auto is_in_kept = [&](std::uint64_t key) { return Find(key) == kept; };
  if (kept == gone || std::ranges::any_of(members_[gone].rejected, is_in_kept)) return false;
  const Members joining = std::move(members_.extract(gone).mapped());
  for (const auto member : {&Members::sherds, &Members::designs}) {
    for (const std::uint64_t key : joining.*member) sets_[key] = kept;
    Append(joining.*member, members_[kept].*member);
  }
  Append(joining.rejected, members_[kept].rejected);
  return true;
}

void Partition::Unite(StoredGroup group) {
  std::erase_if(group.sherds, [&](std::uint64_t key) { return !Has(key); });
  // Of two that were rejected, the one that was rejected more often stays out, or else the less
  // sure.
  std::ranges::stable_sort(group.sherds, {},
                           [&](std::uint64_t key) { return members_[Find(key)].rejected.size(); });
  if (group.sherds.empty()) return;
  const std::uint64_t first = Has(group.design) ? group.design : group.sherds.front();
  for (const std::uint64_t key : group.sherds) Unite(first, key);
}

std::vector<StoredGroup> Partition::ToGroups(const std::vector<StoredGroup>& earlier) const {
  // How many sherds an earlier group and a set share, negated so that the most come first.
  std::vector<std::tuple<int, std::uint64_t, std::uint64_t>> claims;
  std::set<std::uint64_t> used;
  for (const StoredGroup& group : earlier) {
    used.insert(group.number);
    std::map<std::uint64_t, int> shared;
    for (const std::uint64_t key : group.sherds) {
      if (Has(key)) ++shared[Find(key)];
    }
    for (const auto& [set, count] : shared) claims.emplace_back(-count, group.number, set);
  }
  std::ranges::sort(claims);
  std::map<std::uint64_t, std::uint64_t> numbers;
  std::set<std::uint64_t> claimed;
  const auto is_group = [](const Members& it) {
    return !it.sherds.empty() && it.sherds.size() + it.designs.size() > 1;
  };
  for (const auto& [count, number, set] : claims) {
    if (is_group(members_.at(set)) && !numbers.contains(set) && claimed.insert(number).second)
      numbers[set] = number;
  }
  std::vector<StoredGroup> groups;
  for (const auto& [set, members] : members_) {
    if (!is_group(members)) continue;
    std::uint64_t number = numbers.contains(set) ? numbers[set] : std::ranges::min(members.sherds);
    while (!numbers.contains(set) && !used.insert(number).second) ++number;
    groups.push_back({number, Design(set), members.sherds});
  }
  std::ranges::sort(groups, {}, &StoredGroup::number);
  return groups;
}

std::vector<StoredGroup> ListGroups(const Archive& archive) {
  Partition partition(archive);
  const std::vector<StoredGroup> stored = LoadStoredGroups(archive);
  for (const StoredGroup& group : stored) partition.Unite(group);
  return partition.ToGroups(stored);
}

}  // namespace ostraca
