#include "service/attribution.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "base/text.h"
#include "service/catalog.h"
#include "service/groups.h"
#include "service/made_with.h"
#include "service/proposals.h"

namespace ostraca {
namespace {

// Adds the sherds that are in no group, and have an open proposal that is a match. A design that
// had no group gets one without a number.
void AddProposed(const Archive& archive, std::vector<StoredGroup>& groups) {
  std::unordered_set<std::uint64_t> grouped;
  std::unordered_map<std::uint64_t, std::size_t> by_design;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    grouped.insert(groups[i].sherds.begin(), groups[i].sherds.end());
    by_design[groups[i].design] = i;
  }
  std::vector<Proposal> proposals = LoadAllProposals(archive);
  std::erase_if(proposals,
                [&](const Proposal& it) { return !it.is_match || grouped.contains(it.sherd); });
  for (const Proposed& it : OpenProposals(archive, proposals)) {
    if (it.design.empty()) continue;
    const std::uint64_t sherd = archive.Find(Collection::kObjects, it.object).value().key;
    if (!grouped.insert(sherd).second) continue;
    const std::uint64_t design = archive.Find(Collection::kDesigns, it.design).value().key;
    const auto [known, is_new] = by_design.try_emplace(design, groups.size());
    if (is_new) groups.push_back({.design = design});
    groups[known->second].sherds.push_back(sherd);
  }
}

// The set of `confirmed` that stands for the group's design, if there is one.
std::optional<std::uint64_t> FindCore(const Partition& confirmed, const StoredGroup& group) {
  if (group.design != 0) return confirmed.Find(group.design);
  const std::uint64_t best = std::ranges::max(
      group.sherds, {}, [&](std::uint64_t key) { return confirmed.Sherds(key).size(); });
  return confirmed.Sherds(best).size() > 1 ? std::optional(confirmed.Find(best)) : std::nullopt;
}

// Fills `places`, and returns the index of each record's.
std::unordered_map<std::uint64_t, std::size_t> NumberPlaces(
    const Archive& archive, const std::string& column,
    const std::unordered_map<std::uint64_t, std::string>& visible,
    std::vector<std::string>& places) {
  std::map<std::string, std::pair<std::string, std::vector<std::uint64_t>>, decltype(&NaturalLess)>
      by_value(NaturalLess);
  ForEachCatalogEntry(archive, [&](std::uint64_t key, const CatalogEntry& entry) {
    const auto field = entry.find(column);
    if (field == entry.end() || !visible.contains(key)) return;
    by_value.try_emplace(CaseFold(field->second), field->second, std::vector<std::uint64_t>())
        .first->second.second.push_back(key);
  });
  places = {""};
  std::unordered_map<std::uint64_t, std::size_t> indices;
  for (const auto& [folded, place] : by_value) {
    for (const std::uint64_t key : place.second) indices[key] = places.size();
    places.push_back(place.first);
  }
  return indices;
}

std::size_t CountOutdated(const Archive& archive) {
  const auto is_outdated = [&](const DecisionEndpoint& end) {
    const std::optional<Record> record = archive.Find(end.key);
    return record && !record->earlier.empty() &&
           record->current.original.Fingerprint() != end.version;
  };
  return static_cast<std::size_t>(
      std::ranges::count_if(LoadAllDecisions(archive), [&](const Decision& it) {
        return it.ruling == DecisionStatus::kConfirmed &&
               (is_outdated(it.first) || is_outdated(it.second)) && IsCurrent(archive, it);
      }));
}

}  // namespace

Attribution AttributeSherds(const Context& context, const DistributionRequest& request,
                            bool keeps_bound) {
  const Archive& archive = context.archive();
  Attribution result{.column = VisibleColumn(VisibleColumns(context), request.by),
                     .confirmed = Partition(archive, Relation::kDesign),
                     .warnings = WarnOfUngrouped(archive),
                     .made_with = DescribeRun(archive, request)};
  const auto selected = FilterByCatalog(context, request.where);
  std::unordered_map<std::uint64_t, std::string> ids;
  for (auto& [id, key] : archive.Ids(Collection::kObjects)) {
    if (!selected || selected->contains(key)) ids.emplace(key, std::move(id));
  }
  auto place_of = NumberPlaces(archive, result.column, ids, result.places);
  std::vector<StoredGroup> groups = ListGroups(archive);
  AddProposed(archive, groups);
  for (const StoredGroup& group : groups) {
    context.task().ThrowIfCancelled();
    AttributedDesign design{group.design};
    const std::optional<std::uint64_t> core = FindCore(result.confirmed, group);
    for (const std::uint64_t key : group.sherds) {
      const bool is_confirmed = result.confirmed.Find(key) == core;
      const bool is_wanted = is_confirmed || !request.confirmed ||
                             (keeps_bound && result.confirmed.Sherds(key).size() > 1);
      if (is_wanted && ids.contains(key))
        design.sherds.push_back({key, ids[key], place_of[key], is_confirmed});
    }
    if (design.sherds.empty()) continue;
    std::ranges::sort(design.sherds, [](const AttributedSherd& a, const AttributedSherd& b) {
      return a.place != b.place ? a.place < b.place : NaturalLess(a.id, b.id);
    });
    if (group.design != 0) design.design = archive.Get(group.design).id;
    if (group.design == 0) design.group = GroupId(group);
    result.designs.push_back(std::move(design));
  }
  std::ranges::stable_sort(result.designs, std::greater(),
                           [](const AttributedDesign& it) { return it.sherds.size(); });
  if (const std::size_t outdated = CountOutdated(archive); outdated > 0)
    result.warnings.push_back(
        fmt::format("confirmations that are counted, though one of the two has been replaced by a "
                    "new file since: {}",
                    outdated));
  return result;
}

std::string FormatQuery(std::string_view command, const DistributionRequest& request) {
  std::string query = fmt::format("{} --by {}", command, ShellWord(request.by));
  for (const std::string& condition : request.where) query += " --where " + ShellWord(condition);
  return query + (request.confirmed ? " --confirmed" : "");
}

std::string JoinIds(const std::vector<std::string>& ids) {
  return fmt::format("{}", fmt::join(ids, " | "));
}

}  // namespace ostraca
