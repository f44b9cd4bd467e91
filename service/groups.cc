#include "service/groups.h"

#include <algorithm>
#include <iterator>
#include <map>

#include <set>
#include "base/remedy.h"
#include "query/groups/grouping.h"
#include "query/groups/partition.h"
#include "service/search.h"

namespace ostraca {
namespace {

Group Describe(const Archive& archive, const StoredGroup& stored) {
  Group group{GroupId(stored)};
  if (stored.design != 0) group.design = archive.Get(stored.design).id;
  for (const std::uint64_t key : stored.sherds) group.sherds.push_back(archive.Get(key).id);
  return group;
}

// The largest first.
std::vector<StoredGroup> ListShownGroups(const Archive& archive) {
  std::vector<StoredGroup> groups = ListGroups(archive);
  std::erase_if(groups, [](const StoredGroup& it) { return it.sherds.size() < 2; });
  std::ranges::stable_sort(groups, std::greater(),
                           [](const StoredGroup& it) { return it.sherds.size(); });
  return groups;
}

// A maximum spanning forest of a group's edges (Kruskal 1956), so that confirming them all binds
// the group with the fewest decisions. A link that was among `earlier` keeps its run.
std::vector<Proposal> ChooseLinks(const Archive& archive, const StoredGroup& group,
                                  const std::vector<Proposal>& earlier, std::uint64_t run) {
  std::map<std::uint64_t, Record> sherds;
  std::map<std::uint64_t, std::uint64_t> tree_of;
  for (const std::uint64_t key : group.sherds) {
    if (const auto sherd = archive.Find(key); sherd && !archive.IsStale(*sherd)) {
      sherds[key] = *sherd;
      tree_of[key] = key;
    }
  }
  std::vector<Proposal> links;
  for (const auto& [key, sherd] : sherds) {
    for (const Edge& edge : LoadEdges(archive, sherd.serial)) {
      if (edge.other.key >= key || !sherds.contains(edge.other.key)) continue;
      const Record& other = sherds.at(edge.other.key);
      links.push_back({key, other.key, InputDigest(sherd, other), run,
                       Rounded(ToScore(edge.match.log_odds)), false,
                       ToPlacement(edge.match.warp, sherd.findings, other.findings)});
    }
  }
  std::ranges::stable_sort(links, std::greater(), &Proposal::score);
  std::vector<Proposal> forest;
  for (Proposal& link : links) {
    const std::uint64_t gone = tree_of[link.sherd];
    const std::uint64_t kept = tree_of[link.design];
    if (gone == kept) continue;
    for (auto& [key, tree] : tree_of) tree = tree == gone ? kept : tree;
    const auto known = std::ranges::find(earlier, link.basis, &Proposal::basis);
    if (known != earlier.end()) link.run = known->run;
    forest.push_back(link);
  }
  return forest;
}

}  // namespace

std::string GroupId(const StoredGroup& group) { return fmt::format("g{}", group.number); }

std::vector<std::string> WarnOfUngrouped(const Archive& archive) {
  const std::size_t waiting =
      archive.ListLive(Kind::kSherd, Artefact::kPattern, LoadGroupedCoverage(archive).last_sherd)
          .size();
  if (waiting == 0) return {};
  return {fmt::format("sherds that have not been grouped yet: {}; {}", waiting, Remedy::kReindex)};
}

GroupsResult ShowGroups(const Context& context, const GroupsRequest& request) {
  const Archive& archive = context.archive();
  std::vector<StoredGroup> groups = ListShownGroups(archive);
  std::erase_if(groups, [&](const StoredGroup& it) {
    return (request.undrawn && it.design != 0) ||
           (!request.id.empty() && GroupId(it) != request.id);
  });
  if (!request.id.empty() && groups.empty())
    Fail(ErrorKind::kNotFound, "there is no group {:.100}", request.id);
  GroupsResult result;
  CutPage(groups, request, result);
  for (const StoredGroup& group : groups) result.groups.push_back(Describe(archive, group));
  result.warnings = WarnOfUngrouped(archive);
  result.notices = SplitRemedies(result.warnings);
  return result;
}

std::vector<Group> DescribeGroups(const Archive& archive,
                                  const std::vector<std::uint64_t>& numbers) {
  if (numbers.empty()) return {};
  std::vector<Group> groups;
  for (const StoredGroup& group : ListShownGroups(archive)) {
    if (std::ranges::count(numbers, group.number) > 0) groups.push_back(Describe(archive, group));
  }
  return groups;
}

void UpdateGroups(Context& context, ReindexRun& run) {
  Archive& archive = context.archive();
  const GraphCoverage coverage = LoadCoverage(archive);
  const std::vector<StoredGroup> earlier = LoadStoredGroups(archive);
  const GraphCoverage grouped = run.RedoesAll() ? GraphCoverage() : LoadGroupedCoverage(archive);
  std::vector<StoredGroup> groups = GroupSherds(archive, earlier, grouped, context.task());
  // A link is void once the features of either sherd have changed.
  std::set<std::uint64_t> renewed;
  for (const LiveObject& sherd :
       archive.ListLive(Kind::kSherd, Artefact::kPattern, grouped.last_sherd))
    renewed.insert(sherd.key);
  for (StoredGroup& group : groups) {
    const auto found = std::ranges::lower_bound(earlier, group.number, {}, &StoredGroup::number);
    const StoredGroup before =
        found != earlier.end() && found->number == group.number ? *found : StoredGroup();
    if (group.sherds.size() > std::max<std::size_t>(before.sherds.size(), 1))
      (before.sherds.size() < 2 ? run.new_groups : run.grown_groups).push_back(group.number);
    if (group.design != 0) continue;
    const bool is_unchanged =
        before.design == 0 && std::ranges::is_permutation(group.sherds, before.sherds) &&
        std::ranges::none_of(group.sherds,
                             [&](std::uint64_t key) { return renewed.contains(key); });
    group.links = is_unchanged ? before.links
                               : ChooseLinks(archive.Snapshot(), group, before.links, run.number);
  }
  StoreGroups(archive, groups, coverage, run);
}

std::vector<Proposal> LoadProposedLinks(const Archive& archive) {
  std::vector<Proposal> links;
  for (const StoredGroup& group : LoadStoredGroups(archive))
    std::ranges::copy(group.links, std::back_inserter(links));
  return links;
}

}  // namespace ostraca
