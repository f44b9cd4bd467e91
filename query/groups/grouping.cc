#include "query/groups/grouping.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "base/parallel.h"
#include "matching/pattern/verdict.h"
#include "query/groups/mosaic_search.h"
#include "query/groups/partition.h"
#include "query/pattern/context.h"

namespace ostraca {
namespace {

// A sherd whose best design is below this is not weighed for that design's group.
constexpr float kMinDesignLogOdds = -4;

struct Link {
  double log_odds;
  std::uint64_t a;
  std::uint64_t b;
};

class Grouper {
 public:
  Grouper(const Archive& archive, const GraphCoverage& grouped, const TaskContext& task,
          const GroupingOptions& options)
      : archive_(archive), task_(task), options_(options), partition_(archive) {
    const GraphCoverage coverage = LoadCoverage(archive);
    for (const LiveObject& sherd : archive.ListLive(Kind::kSherd, Artefact::kPattern)) {
      if (!coverage.Covers(Kind::kSherd, sherd.serial) || !partition_.Has(sherd.key)) continue;
      serials_[sherd.key] = sherd.serial;
      if (!grouped.Covers(Kind::kSherd, sherd.serial)) fresh_.insert(sherd.key);
    }
    for (const LiveObject& design : archive.ListLive(Kind::kDesign, Artefact::kPattern)) {
      ++designs_;
      if (grouped.Covers(Kind::kDesign, design.serial)) continue;
      for (const Edge& edge : LoadEdges(archive, design.serial)) {
        if (edge.match.log_odds >= kMinDesignLogOdds && serials_.contains(edge.other.key))
          claimed_.insert(edge.other.key);
      }
    }
  }

  std::vector<StoredGroup> Run(const std::vector<StoredGroup>& earlier) {
    // The sherds of a design that has gone may now belong to an undrawn group.
    for (const StoredGroup& group : earlier) {
      if (group.design == 0 || partition_.Has(group.design)) continue;
      std::ranges::copy_if(group.sherds, std::inserter(fresh_, fresh_.end()),
                           [&](std::uint64_t key) { return serials_.contains(key); });
    }
    for (StoredGroup group : earlier) {
      std::erase_if(group.sherds, [&](std::uint64_t key) { return fresh_.contains(key); });
      partition_.Unite(group);
    }
    JoinDesigns();
    for (const auto& [key, serial] : serials_) {
      if (partition_.Design(key) == 0) undrawn_.Insert(serial);
    }
    std::set<std::uint64_t> changed = Seed();
    for (int round = 0; round < options_.max_rounds && !changed.empty(); ++round)
      changed = Grow(changed);
    return partition_.ToGroups(earlier);
  }

 private:
  // Each is read from a snapshot of its own, since a removal has to wait for one. What is held or
  // removed meanwhile has no features, and gives no links.
  std::vector<Link> CollectLinks(std::string_view stage, const std::set<std::uint64_t>& keys,
                                 const auto& find) const {
    const std::vector listed(keys.begin(), keys.end());
    std::vector<Link> links;
    ParallelThenInOrder(task_, stage, listed.size(), [&](std::size_t i) {
      std::vector<Link> found;
      try {
        found = find(archive_.Snapshot(), listed[i]);
      } catch (const Error& error) {
        if (error.kind() != ErrorKind::kStorage) throw;
      }
      return [&links, found] { links.insert(links.end(), found.begin(), found.end()); };
    });
    std::erase_if(links, [&](const Link& it) { return !partition_.Has(it.b); });
    std::ranges::stable_sort(links, std::greater(), &Link::log_odds);
    return links;
  }

  [[nodiscard]] std::vector<Link> LinkToDesign(const Archive& snapshot, std::uint64_t key) const {
    std::vector<Hit> hits;
    for (const Edge& edge : LoadEdges(snapshot, serials_.at(key))) {
      if (edge.is_design) hits.push_back(MakeHit(edge.other, edge.match));
    }
    if (hits.empty() || hits.front().match.log_odds < kMinDesignLogOdds) return {};
    const Pattern pattern;
    const CurveSegmentation segmentation;
    const PatternQuery query{pattern, segmentation, Kind::kDesign, {serials_.at(key), key}};
    Weigher(snapshot, query, designs_, {}, twins_).Weigh(hits);
    const Hit& best = *std::ranges::max_element(hits, {}, &Hit::log_odds);
    const bool is_sure = IsEvidence(best.match.finish) && !best.match.side_in_doubt &&
                         EValue(best.log_odds, SearchKind::kIdentify,
                                static_cast<double>(designs_)) <= options_.max_design_e_value;
    return is_sure ? std::vector{Link{best.log_odds, key, best.found.key}} : std::vector<Link>();
  }

  // An undrawn group follows its sherds to a design only if a third of them go.
  void JoinDesigns() {
    claimed_.insert(fresh_.begin(), fresh_.end());
    const std::vector<Link> links = CollectLinks(
        "grouping by design", claimed_,
        [&](const Archive& snapshot, std::uint64_t key) { return LinkToDesign(snapshot, key); });
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::size_t> votes;
    for (const auto& [log_odds, sherd, design] : links) {
      if (3 * ++votes[{partition_.Find(sherd), design}] >= partition_.Sherds(sherd).size())
        partition_.Unite(design, sherd);
    }
  }

  // Returns the sherds whose groups are to be searched with.
  std::set<std::uint64_t> Seed() {
    std::erase_if(fresh_, [&](std::uint64_t key) { return partition_.Design(key) != 0; });
    const auto link_to_sherds = [&](const Archive& snapshot, std::uint64_t key) {
      std::vector<Link> links;
      const std::vector<Edge> edges = LoadEdges(snapshot, serials_.at(key));
      for (const Edge& edge : edges) {
        if (edge.is_design || edge.match.side_in_doubt || !serials_.contains(edge.other.key) ||
            partition_.Design(edge.other.key) != 0)
          continue;
        // Sherds that fit many designs also fit many sherds. A typical sherd's term is zero.
        const auto generality = [](const std::vector<Edge>& of) {
          return 0.15 * std::max(RivalLogOdds(of) + 2.5, -2.5);
        };
        links.push_back({edge.match.log_odds - generality(edges) -
                             generality(LoadEdges(snapshot, edge.other.serial)),
                         key, edge.other.key});
      }
      return links;
    };
    std::set<std::uint64_t> touched = fresh_;
    for (const Link& link : CollectLinks("grouping by sherd", fresh_, link_to_sherds)) {
      touched.insert(link.b);
      const double e = EValue(link.log_odds, SearchKind::kFindSherd, Candidates());
      const bool lone = partition_.Sherds(link.a).size() + partition_.Sherds(link.b).size() == 2;
      if (e <= (lone ? options_.max_pair_e_value : options_.max_edge_e_value))
        partition_.Unite(link.a, link.b);
    }
    return touched;
  }

  [[nodiscard]] std::vector<Link> LinkToMosaic(const Archive& snapshot, std::uint64_t set) const {
    std::vector<LiveObject> members;
    std::deque<MosaicSherd> loaded;
    std::vector<const MosaicSherd*> sherds;
    for (const std::uint64_t key : partition_.Sherds(set)) {
      if (!serials_.contains(key)) continue;
      const std::uint64_t serial = members.emplace_back(LiveObject{serials_.at(key), key}).serial;
      if (sherds.size() < options_.max_mosaic_sherds)
        sherds.push_back(&loaded.emplace_back(snapshot.features().LoadPattern(serial),
                                              snapshot.features().LoadSegmentation(serial)));
    }
    const TaskContext quiet{.is_cancelled = task_.is_cancelled};
    std::vector<Mosaic> pieces = Reconstruct(sherds, quiet, {.is_draft = true});
    LayOut(pieces);
    // A wrong sherd spoils more pairs in a large group.
    const double handicap = 0.6 * std::log(static_cast<double>(members.size()) / 3);
    SerialSet among = snapshot.LiveSerials(Kind::kSherd, Artefact::kPattern);
    among.KeepOnly(undrawn_);
    std::vector<Link> links;
    for (const MosaicFit& fit : SearchWithMosaic(snapshot, pieces, members, among, quiet)) {
      links.push_back({fit.log_odds - handicap, set, fit.sherd.key});
    }
    return links;
  }

  // Returns the sherds whose groups have changed.
  std::set<std::uint64_t> Grow(const std::set<std::uint64_t>& keys) {
    std::set<std::uint64_t> sets;
    for (const std::uint64_t key : keys) {
      if (partition_.Sherds(key).size() > 1 && partition_.Design(key) == 0)
        sets.insert(partition_.Find(key));
    }
    const std::vector<Link> links = CollectLinks(
        "growing groups", sets,
        [&](const Archive& snapshot, std::uint64_t set) { return LinkToMosaic(snapshot, set); });
    std::set<std::uint64_t> changed;
    for (const auto& [surplus, a, b] : WeighUnions(links)) {
      if (partition_.Unite(a, b)) changed.insert(a);
    }
    for (const Link& link : links) {
      if (Surplus(link) >= 0 && partition_.Sherds(link.b).size() == 1 &&
          partition_.Unite(link.a, link.b))
        changed.insert(link.a);
    }
    return changed;
  }

  // The logarithm of how far a fit to a mosaic is within its limit.
  [[nodiscard]] double Surplus(const Link& link) const {
    return std::log(options_.max_mosaic_e_value /
                    EValue(link.log_odds, SearchKind::kFindDesign, Candidates()));
  }

  // The pairs of groups to unite, the surest first. A wrong union costs more than a wrong sherd, so
  // it needs the fits of several sherds to the other group's mosaic, which may each fall a little
  // short.
  [[nodiscard]] std::vector<Link> WeighUnions(const std::vector<Link>& links) const {
    constexpr double kShortfall = 1.5;
    std::map<std::pair<std::uint64_t, std::uint64_t>, double> evidence;
    for (const Link& link : links) {
      const std::uint64_t a = partition_.Find(link.a);
      const std::uint64_t b = partition_.Find(link.b);
      if (partition_.Sherds(b).size() > 1)
        evidence[std::minmax(a, b)] += std::max(0.0, Surplus(link) + kShortfall);
    }
    std::vector<Link> unions;
    for (const auto& [pair, sum] : evidence) {
      const auto& [a, b] = pair;
      const auto size =
          static_cast<double>(std::min(partition_.Sherds(a).size(), partition_.Sherds(b).size()));
      const double surplus = sum - kShortfall - options_.union_penalty * std::log(size);
      if (surplus >= 0) unions.push_back({surplus, a, b});
    }
    std::ranges::stable_sort(unions, std::greater(), &Link::log_odds);
    return unions;
  }

  [[nodiscard]] double Candidates() const { return static_cast<double>(undrawn_.size()); }

  const Archive& archive_;
  const TaskContext& task_;
  GroupingOptions options_;
  Partition partition_;
  std::map<std::uint64_t, std::uint64_t> serials_;  // Of the sherds that the graph covers, by key.
  std::size_t designs_ = 0;
  std::shared_ptr<TwinMemo> twins_ = std::make_shared<TwinMemo>();
  std::set<std::uint64_t> fresh_;    // The keys of the sherds that are to be grouped.
  std::set<std::uint64_t> claimed_;  // Of those that a new design fits.
  SerialSet undrawn_;                // The sherds of no drawn design.
};

}  // namespace

std::vector<StoredGroup> GroupSherds(const Archive& archive, const std::vector<StoredGroup>& groups,
                                     const GraphCoverage& grouped, const TaskContext& task,
                                     const GroupingOptions& options) {
  return Grouper(archive, grouped, task, options).Run(groups);
}

}  // namespace ostraca
