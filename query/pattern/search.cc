#include "query/pattern/search.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <set>
#include <tuple>
#include <utility>

#include "base/parallel.h"
#include "matching/pattern/chamfer.h"
#include "query/pattern/context.h"
#include "query/pattern/shortlist.h"
#include "store/match_graph.h"

namespace ostraca {
namespace {

// A design's first round takes this many of its edges.
constexpr std::size_t kEdgesInRound = 512;
// Hits above this are promising. While half of a round's are, there may be many more, and the page
// goes on to another round.
constexpr float kPromisingLogOdds = 1;
// The neighbours of this many of the best sherds are added to a page (query expansion).
constexpr std::size_t kSherdsToExpand = 16;

void Append(std::vector<Hit> more, std::vector<Hit>& hits) {
  std::ranges::move(more, std::back_inserter(hits));
}

// Gives the hits of one search a page at a time. What a page holds does not depend on `top`.
class Pager {
 public:
  Pager(const Archive& archive, const PatternQuery& query, std::vector<LiveObject> in_scope,
        const SearchOptions& options, const TaskContext& task)
      : archive_(archive),
        query_(query),
        options_(options),
        task_(task),
        left_(std::move(in_scope)),
        reranker_(MakeReranker(archive.features(), query, options)) {
    const SearchOptions defaults;
    const bool is_as_in_graph = query.stored.key != 0 && !query.is_part && !options.mirror &&
                                options.scale_range == defaults.scale_range;
    if (!is_as_in_graph || IsExhaustive()) return;
    edges_ = LoadEdges(archive, query.stored.serial);
    std::erase_if(edges_,
                  [&](const Edge& it) { return FindBySerial(left_, it.other.serial) == nullptr; });
    // Two sherds are compared only if one is among the other's nearest, so the graph covers none.
    const GraphCoverage coverage = LoadCoverage(archive);
    const Kind own_kind = query.pattern.is_drawing ? Kind::kDesign : Kind::kSherd;
    if (own_kind != query.candidate_kind && coverage.Covers(own_kind, query.stored.serial))
      coverage_ = coverage;
  }

  [[nodiscard]] bool IsDone() const { return left_.empty(); }

  // By score.
  std::vector<Hit> NextPage(SearchTrace* trace) {
    std::vector<Hit> page = RepeatWhilePromising([&] { return LookUp(); });
    if (!page.empty()) RecordStage(trace, "graph", page);
    Append(RepeatWhilePromising([&] { return Register(Shortlist(std::exchange(trace, nullptr))); }),
           page);
    SortByScore(page);
    if (query_.candidate_kind == Kind::kSherd && !IsDone()) Append(Register(Expand(page)), page);
    SortByScore(page);
    // What the graph left out of its best is searched like anything else, but comes later.
    if (edges_.empty()) coverage_ = {};
    return page;
  }

 private:
  [[nodiscard]] bool IsExhaustive() const {
    return options_.exhaustive || options_.rank == PatternReranker::kChamfer;
  }

  static void SortByScore(std::vector<Hit>& hits) {
    std::ranges::sort(hits, {}, [](const Hit& it) { return std::tuple(-it.score, it.found.key); });
  }

  static std::vector<Hit> RepeatWhilePromising(const auto& round) {
    std::vector<Hit> hits;
    for (bool is_promising = true; is_promising;) {
      std::vector<Hit> more = round();
      is_promising =
          2 * std::ranges::count_if(
                  more, [](const Hit& it) { return it.match.log_odds > kPromisingLogOdds; }) >
          std::ssize(more);
      Append(std::move(more), hits);
    }
    return hits;
  }

  void MarkAsTaken(const std::vector<LiveObject>& objects) {
    std::set<std::uint64_t> serials;
    for (const LiveObject& it : objects) serials.insert(it.serial);
    std::erase_if(left_, [&](const LiveObject& it) { return serials.contains(it.serial); });
    std::erase_if(edges_, [&](const Edge& it) { return serials.contains(it.other.serial); });
  }

  std::vector<Hit> LookUp() {
    std::vector<Hit> hits;
    std::vector<LiveObject> taken;
    for (std::size_t i = 0; i < std::min(edges_.size(), kEdgesInRound); ++i) {
      const Edge& edge = edges_[i];
      taken.push_back(edge.other);
      hits.push_back(
          MakeHit(edge.other,
                  query_.pattern.is_drawing
                      ? LoadEdge(archive_, edge.other.serial, query_.stored.serial).value().match
                      : edge.match));
    }
    MarkAsTaken(taken);
    return hits;
  }

  std::vector<LiveObject> Shortlist(SearchTrace* trace) {
    if (IsExhaustive()) return left_;
    std::vector<LiveObject> among = left_;
    std::erase_if(among, [&](const LiveObject& it) {
      return coverage_.Covers(query_.candidate_kind, it.serial);
    });
    if (among.empty()) return {};
    return MakeShortlist(archive_, query_.pattern, query_.candidate_kind, among,
                         ChooseShortlistOptions(query_.pattern, query_.candidate_kind, among.size(),
                                                options_, round_++),
                         task_, trace);
  }

  [[nodiscard]] std::vector<LiveObject> Expand(const std::vector<Hit>& page) const {
    std::set<std::uint64_t> serials;
    std::vector<LiveObject> neighbours;
    for (std::size_t i = 0;
         i < std::min(page.size(), kSherdsToExpand) && page[i].match.log_odds > kPromisingLogOdds;
         ++i) {
      std::vector<Edge> edges = LoadEdges(archive_, page[i].found.serial);
      std::erase_if(
          edges, [&](const Edge& it) { return FindBySerial(left_, it.other.serial) == nullptr; });
      edges.resize(std::min<std::size_t>(edges.size(), 8));
      for (const Edge& edge : edges) {
        if (serials.insert(edge.other.serial).second) neighbours.push_back(edge.other);
      }
    }
    return neighbours;
  }

  std::vector<Hit> Register(const std::vector<LiveObject>& candidates) {
    MarkAsTaken(candidates);
    return Rerank(candidates, *reranker_, task_);
  }

  const Archive& archive_;
  const PatternQuery& query_;
  const SearchOptions& options_;
  const TaskContext& task_;
  std::vector<LiveObject> left_;  // In scope and on no page yet, by serial.
  std::unique_ptr<Reranker> reranker_;
  std::vector<Edge> edges_;  // The query's edges to those, best first.
  GraphCoverage coverage_;   // The candidates that need no search, since the edges have their best.
  int round_ = 0;
};

void SetEValues(const PatternQuery& query, std::size_t num_in_scope, const SearchOptions& options,
                std::vector<Hit>& hits) {
  // Mirroring and a wider range of scales multiply the chances of a false match.
  const double trials = static_cast<double>(num_in_scope) * (options.mirror ? 2 : 1) *
                        std::max(1.0, options.scale_range / SearchOptions().scale_range);
  for (Hit& hit : hits)
    hit.e_value = EValue(IsEvidence(hit.match.finish) ? hit.log_odds : -HUGE_VAL,
                         KindOfSearch(query), trials);
}

void MeasureDistances(const Archive& archive, const PatternQuery& query, const TaskContext& task,
                      std::vector<Hit>& hits) {
  ParallelFor(task, "measuring", hits.size(), [&](std::size_t i) {
    const CurveSegmentation skeleton = archive.features().LoadSkeleton(hits[i].found.serial);
    const OrientedPair pair = Orient(query.pattern, query.segmentation, skeleton);
    const ChamferFit fit = MeasureChamfer(pair.moving, pair.fixed, hits[i].match.warp);
    hits[i].chamfer_mm = fit.distance_mm;
    hits[i].overlap_mm2 = fit.overlap_mm2;
  });
}

}  // namespace

SearchKind KindOfSearch(const PatternQuery& query) {
  using enum SearchKind;
  if (query.candidate_kind == Kind::kDesign) return query.is_part ? kIdentifyPart : kIdentify;
  if (query.pattern.is_drawing) return query.is_part ? kFindDesignPart : kFindDesign;
  return query.is_part ? kFindSherdPart : kFindSherd;
}

std::vector<Hit> Search(const Archive& archive, const PatternQuery& query, const Scope& scope,
                        const SearchOptions& options, const TaskContext& task, SearchTrace* trace) {
  std::vector<LiveObject> in_scope =
      ListInScope(archive, query.candidate_kind, Artefact::kPattern, scope);
  const std::size_t num_in_scope = in_scope.size();
  const bool is_learned = options.rank == PatternReranker::kFit;
  // Without ridges nothing can be registered, and every page would be empty.
  if (is_learned && query.pattern.local_features.keypoints.empty()) return {};
  Weigher weigher(archive, query, num_in_scope);
  std::vector<Hit> hits;
  for (Pager pager(archive, query, std::move(in_scope), options, task);
       hits.size() < options.top && !pager.IsDone();) {
    SearchTrace* const first_trace = hits.empty() ? trace : nullptr;
    std::vector<Hit> page = pager.NextPage(first_trace);
    RecordStage(first_trace, "rerank", page);
    if (is_learned) {
      task.Report("weighing", 0, 0);
      weigher.Weigh(page);
      std::ranges::stable_sort(page, std::greater(), &Hit::log_odds);
    }
    Append(std::move(page), hits);
  }
  hits.resize(std::min(hits.size(), options.top));
  RecordStage(trace, "top", hits);
  if (is_learned) {
    SetEValues(query, num_in_scope, options, hits);
    MeasureDistances(archive, query, task, hits);
  }
  return hits;
}

}  // namespace ostraca
