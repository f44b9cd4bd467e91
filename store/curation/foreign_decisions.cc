#include "store/curation/foreign_decisions.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace ostraca {
namespace {

using Pair = std::pair<std::uint64_t, std::uint64_t>;
using Identity = std::tuple<Pair, DecisionStatus, Relation, std::string, std::string>;

Pair PairOf(const Decision& it) { return std::minmax(it.first.key, it.second.key); }

Identity IdentityOf(const Decision& it) {
  return {PairOf(it), it.ruling, it.relation, it.by, it.at};
}

}  // namespace

MergedDecisions MergeDecisions(const Archive& archive, const std::vector<ForeignDecision>& foreign,
                               WriteBatch& edits) {
  // One person may decide the same twice in a second, so each is matched only once, oldest first.
  std::multimap<Identity, Decision> unmatched;
  for (const Decision& it : LoadAllDecisions(archive)) unmatched.emplace(IdentityOf(it), it);
  MergedDecisions merged;
  // For each of ours that does not stand there, the first of `added` that was made knowing it.
  std::map<std::uint64_t, std::size_t> lapsed;
  std::vector<Decision> added;
  std::vector<bool> stands_there;
  for (const auto& [decision, stands] : foreign) {
    const auto known = unmatched.lower_bound(IdentityOf(decision));
    if (known == unmatched.end() || known->first != IdentityOf(decision)) {
      added.push_back(decision);
      stands_there.push_back(stands);
      continue;
    }
    Decision ours = std::move(unmatched.extract(known).mapped());
    if (!stands) lapsed[ours.number] = added.size();
    if (!ours.note.empty() || decision.note.empty()) continue;
    ours.note = decision.note;
    PutDecision(ours, edits);
    ++merged.notes;
  }
  merged.added = added.size();
  if (added.empty()) return merged;
  PutDecisions(archive, added, edits);

  std::map<Pair, std::vector<Decision>> current;
  for (std::size_t i = 0; i < added.size(); ++i) {
    const Decision& decision = added[i];
    const auto [entry, is_new] = current.try_emplace(PairOf(decision));
    std::vector<Decision>& standing = entry->second;
    if (is_new) standing = ListCurrentDecisions(archive, decision.first.key, decision.second.key);
    std::erase_if(standing, [&](const Decision& ours) {
      const bool gives_way = lapsed.contains(ours.number) && lapsed[ours.number] <= i &&
                             (stands_there[i] || decision.ruling == DecisionStatus::kWithdrawn) &&
                             Supersedes(decision, ours);
      if (gives_way && decision.ruling != ours.ruling) merged.superseded.push_back(ours);
      return gives_way;
    });
    if (!stands_there[i]) continue;
    const auto rival = std::ranges::find_if(
        standing, [&](const Decision& ours) { return Supersedes(decision, ours); });
    if (rival == standing.end()) {
      standing.push_back(decision);
    } else if (rival->ruling != decision.ruling) {
      merged.overruled.push_back(decision);
    }
  }
  for (const auto& [pair, standing] : current)
    PutCurrentDecisions(pair.first, pair.second, standing, edits);
  return merged;
}

}  // namespace ostraca
