#include "query/pattern/graph.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "matching/pattern/matcher.h"
#include "query/pattern/shortlist.h"
#include "store/match_graph.h"
#include "store/transaction.h"

namespace ostraca {
namespace {

// Each step holds this many sherds in memory, and reads each design once for all of them. New
// designs are taken this many at a time, which is the most work that a stopped run loses.
constexpr std::size_t kSherdsInStep = 32;
constexpr std::size_t kDesignsInPass = 16;

struct NewEdge {
  Edge edge;
  PairMatch reverse;
};

struct Node {
  Node(const LiveObject& object, Pattern loaded) : sherd(object), pattern(std::move(loaded)) {}

  LiveObject sherd;
  Pattern pattern;
  Matcher matcher{pattern, {}};
  std::vector<NewEdge> edges;
};

// `check` reports the damage, and `reindex --all` gives the object a new serial.
void UnlessDamaged(const auto& work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kStorage) throw;
  }
}

// The live objects with a serial above `after` and up to `last`.
std::vector<LiveObject> ListBetween(const Archive& archive, Kind kind, std::uint64_t after,
                                    std::uint64_t last, std::size_t max_count = SIZE_MAX) {
  std::vector<LiveObject> objects = archive.ListLive(kind, Artefact::kPattern, after, max_count);
  std::erase_if(objects, [&](const LiveObject& it) { return it.serial > last; });
  return objects;
}

void KeepBest(std::vector<NewEdge>& edges, std::size_t count) {
  std::ranges::stable_sort(edges, std::greater(),
                           [](const NewEdge& it) { return it.edge.match.log_odds; });
  edges.resize(std::min(edges.size(), count));
}

// One step: some sherds, read from one snapshot.
class Step {
 public:
  Step(Archive snapshot, const std::vector<LiveObject>& sherds, const TaskContext& task,
       const GraphOptions& options)
      : snapshot_(std::move(snapshot)),
        task_{.threads = task.threads, .is_cancelled = task.is_cancelled},
        options_(options) {
    for (const LiveObject& sherd : sherds)
      UnlessDamaged([&] {
        nodes_.push_back(
            std::make_unique<Node>(sherd, snapshot_.features().LoadPattern(sherd.serial)));
      });
  }

  void MatchDesigns(const std::vector<LiveObject>& designs) {
    ParallelThenInOrder(task_, "", designs.size(), [&](std::size_t i) {
      std::vector<std::optional<PairMatch>> matches;
      UnlessDamaged([&] {
        const Pattern design = snapshot_.features().LoadPattern(designs[i].serial);
        for (const auto& node : nodes_) matches.push_back(node->matcher.Match(design));
      });
      return [&, i, matches] {
        for (std::size_t n = 0; n < matches.size(); ++n) {
          if (matches[n]) nodes_[n]->edges.push_back({{designs[i], true, *matches[n]}});
          KeepBest(nodes_[n]->edges, options_.designs_of_sherd);
        }
      };
    });
  }

  // The sherds up to the serial `after` have had their turn. Any other edges are then replaced.
  void MatchAll(const GraphCoverage& coverage, std::uint64_t after) {
    replaces_after_ = after;
    MatchDesigns(ListBetween(snapshot_, Kind::kDesign, 0, coverage.last_design));
    const SerialSet all = snapshot_.LiveSerials(Kind::kSherd, Artefact::kPattern);
    ParallelFor(task_, "", nodes_.size(), [&](std::size_t i) {
      if (nodes_[i]->pattern.finish == Finish::kComplicatedStamped)
        UnlessDamaged([&] { MatchNearest(*nodes_[i], all, after); });
    });
  }

  // An object that was held, removed or replaced since the snapshot gets no edges.
  void Commit(Archive& archive, const GraphCoverage& coverage) const {
    Transaction transaction(archive);
    const auto is_live = [&](const LiveObject& object) {
      const std::optional<Record> record = archive.Find(object.key);
      return record && record->serial == object.serial;
    };
    if (replaces_after_) EraseReplaced(archive, transaction.batch());
    for (const auto& node : nodes_) {
      if (!is_live(node->sherd)) continue;
      std::vector<Edge> designs;
      for (const auto& [edge, reverse] : node->edges) {
        if (!is_live(edge.other)) continue;
        if (edge.is_design) {
          designs.push_back(edge);
        } else {
          PutSherdEdge(node->sherd, edge, reverse, transaction.batch());
        }
      }
      KeepBestDesigns(archive, node->sherd, std::move(designs), transaction.batch());
    }
    transaction.batch().push_back(PutCoverage(archive, coverage));
    transaction.Commit();
  }

 private:
  // The older edges that stay compete with the new, and whichever lose are erased.
  void KeepBestDesigns(const Archive& archive, const LiveObject& sherd, std::vector<Edge> designs,
                       WriteBatch& edits) const {
    std::set<std::uint64_t> fresh;
    for (const Edge& edge : designs) fresh.insert(edge.other.serial);
    for (const Edge& edge :
         replaces_after_ ? std::vector<Edge>() : LoadEdges(archive, sherd.serial)) {
      if (edge.is_design && !fresh.contains(edge.other.serial)) designs.push_back(edge);
    }
    std::ranges::stable_sort(designs, std::greater(),
                             [](const Edge& it) { return it.match.log_odds; });
    for (; designs.size() > options_.designs_of_sherd; designs.pop_back()) {
      if (fresh.erase(designs.back().other.serial) == 0)
        EraseEdge(sherd.serial, designs.back().other.serial, edits);
    }
    if (!fresh.empty()) PutDesignEdges(sherd, designs, edits);
  }

  void EraseReplaced(const Archive& archive, WriteBatch& edits) const {
    for (const auto& node : nodes_) {
      for (const Edge& edge : LoadEdges(archive, node->sherd.serial)) {
        if (edge.is_design || edge.other.serial > replaces_after_)
          EraseEdge(node->sherd.serial, edge.other.serial, edits);
      }
    }
  }

  void MatchNearest(Node& node, SerialSet others, std::uint64_t after) const {
    others.Erase(node.sherd.serial);
    ShortlistOptions effort = ChooseShortlistOptions(node.pattern, Kind::kSherd, others.size(), {});
    effort.retrieval.num_to_verify = options_.sherds_verified;
    effort.verification.num_to_rerank = options_.sherds_registered;
    std::vector<NewEdge> found;
    for (const LiveObject& other : MakeShortlist(snapshot_, node.pattern, Kind::kSherd, others,
                                                 effort, {.is_cancelled = task_.is_cancelled})) {
      if (other.serial <= after && LoadEdge(snapshot_, node.sherd.serial, other.serial)) continue;
      PairMatch reverse;
      const std::optional<PairMatch> match =
          node.matcher.Match(snapshot_.features().LoadPattern(other.serial), &reverse);
      if (match && match->log_odds >= options_.min_sherd_log_odds &&
          match->finish == Finish::kComplicatedStamped)
        found.push_back({{other, false, *match}, reverse});
    }
    KeepBest(found, options_.sherds_of_sherd);
    node.edges.insert(node.edges.end(), found.begin(), found.end());
  }

  Archive snapshot_;
  TaskContext task_;
  GraphOptions options_;
  std::vector<std::unique_ptr<Node>> nodes_;
  std::optional<std::uint64_t> replaces_after_;
};

// A snapshot lasts for one step only, since a removal has to wait for it.
void MatchNewDesigns(Archive& archive, GraphCoverage& coverage, const TaskContext& task,
                     const GraphOptions& options) {
  const std::vector<LiveObject> fresh =
      archive.ListLive(Kind::kDesign, Artefact::kPattern, coverage.last_design);
  for (std::size_t done = 0; done < fresh.size(); done += kDesignsInPass) {
    const std::uint64_t last = fresh[std::min(done + kDesignsInPass, fresh.size()) - 1].serial;
    for (std::uint64_t after = 0;;) {
      task.Report("matching designs", done, fresh.size());
      const Archive snapshot = archive.Snapshot();
      const std::vector<LiveObject> sherds =
          ListBetween(snapshot, Kind::kSherd, after, coverage.last_sherd, kSherdsInStep);
      Step step(snapshot, sherds, task, options);
      if (sherds.empty()) {
        coverage.last_design = last;
        step.Commit(archive, coverage);
        break;
      }
      step.MatchDesigns(ListBetween(snapshot, Kind::kDesign, coverage.last_design, last));
      step.Commit(archive, coverage);
      after = sherds.back().serial;
    }
  }
}

// Gives each sherd after the one serial and up to the other its turn, against the covered designs.
void MatchSherds(Archive& archive, std::uint64_t after, std::uint64_t through,
                 const std::function<void(std::uint64_t)>& on_step, const TaskContext& task,
                 const GraphOptions& options) {
  GraphCoverage coverage = LoadCoverage(archive);
  const std::vector<LiveObject> sherds = ListBetween(archive, Kind::kSherd, after, through);
  for (std::size_t done = 0; done < sherds.size(); done += kSherdsInStep) {
    task.Report("matching sherds", done, sherds.size());
    const std::uint64_t last = sherds[std::min(done + kSherdsInStep, sherds.size()) - 1].serial;
    const Archive snapshot = archive.Snapshot();
    Step step(snapshot, ListBetween(snapshot, Kind::kSherd, after, last, kSherdsInStep), task,
              options);
    step.MatchAll(coverage, after);
    coverage.last_sherd = std::max(coverage.last_sherd, last);
    step.Commit(archive, coverage);
    on_step(after = last);
  }
}

}  // namespace

void UpdateMatchGraph(Archive& archive, const TaskContext& task, const GraphOptions& options) {
  GraphCoverage coverage = LoadCoverage(archive);
  MatchNewDesigns(archive, coverage, task, options);
  MatchSherds(
      archive, coverage.last_sherd, UINT64_MAX, [](std::uint64_t /*serial*/) {}, task, options);
}

void RematchGraph(Archive& archive, std::uint64_t after,
                  const std::function<void(std::uint64_t)>& on_step, const TaskContext& task,
                  const GraphOptions& options) {
  MatchSherds(archive, after, LoadCoverage(archive).last_sherd, on_step, task, options);
}

}  // namespace ostraca
