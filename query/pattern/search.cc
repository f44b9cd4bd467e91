#include "query/pattern/search.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <set>
#include <span>
#include <utility>

#include "base/parallel.h"
#include "matching/pattern/chamfer.h"
#include "query/pattern/context.h"
#include "query/pattern/shortlist.h"
#include "store/match_graph.h"

namespace ostraca {
namespace {

// Hits above this are promising. While half of a round's are, there may be many more.
constexpr float kPromisingLogOdds = 1;
// Such a round yields only the best of every so many hits, which later rounds seldom beat.
constexpr std::ptrdiff_t kHitsForEachYielded = 4;
// The neighbours of this many of the best sherds are added to a round (query expansion).
constexpr std::size_t kSherdsToExpand = 16;

void Append(std::vector<Hit> more, std::vector<Hit>& hits) {
  std::ranges::move(more, std::back_inserter(hits));
}

bool IsPromising(const Hit& hit) { return hit.match.log_odds > kPromisingLogOdds; }

// Gives the hits of one search a round at a time. What a round holds does not depend on `top`.
class Rounds {
 public:
  Rounds(const Archive& archive, const PatternQuery& query, SerialSet in_scope,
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
    if (query.pattern.is_drawing) {
      std::ranges::stable_sort(edges_, std::greater(),
                               [](const Edge& it) { return std::max(it.match.log_odds, it.lead); });
    }
    // Two sherds are compared only if one is among the other's nearest, so the graph covers none.
    const GraphCoverage coverage = LoadCoverage(archive);
    const Kind own_kind = query.pattern.is_drawing ? Kind::kDesign : Kind::kSherd;
    if (own_kind != query.candidate_kind && coverage.Covers(own_kind, query.stored.serial))
      last_covered_ = query.pattern.is_drawing ? coverage.last_sherd : coverage.last_design;
  }

  [[nodiscard]] bool IsDone() const { return left_.empty(); }
  // Whether the last round suggests that many true hits are left.
  [[nodiscard]] bool ExpectsMore() const {
    return (is_graph_promising_ || is_index_promising_) && query_.candidate_kind == Kind::kSherd &&
           !IsDone();
  }

  // While one source of candidates is promising, the other is left alone.
  std::vector<Hit> Next(SearchTrace* trace) {
    const auto is_mostly_promising = [](const std::vector<Hit>& hits) {
      return 2 * std::ranges::count_if(hits, IsPromising) > std::ssize(hits);
    };
    const bool takes_both = !ExpectsMore();
    std::vector<Hit> hits;
    if (takes_both || is_graph_promising_) {
      hits = LookUp();
      is_graph_promising_ = is_mostly_promising(hits) && !edges_.empty();
      if (!hits.empty()) RecordStage(trace, "graph", hits);
    }
    if (takes_both || is_index_promising_) {
      std::vector<Hit> found = SearchIndex(trace);
      is_index_promising_ = is_mostly_promising(found) && !Uncovered().empty();
      Append(std::move(found), hits);
    }
    SortByScore(hits);
    if (query_.candidate_kind == Kind::kSherd && !IsDone() && !ExpectsMore())
      Append(Register(Expand(hits)), hits);
    // What the graph left out of its best is searched like anything else, but comes later.
    if (edges_.empty() && !ExpectsMore()) last_covered_ = 0;
    return hits;
  }

 private:
  [[nodiscard]] bool IsExhaustive() const {
    return options_.exhaustive || options_.rank == PatternReranker::kChamfer;
  }

  void KeepLeft(std::vector<Edge>& edges) const {
    std::erase_if(edges, [&](const Edge& it) { return !left_.Contains(it.other.serial); });
  }

  // A design has many edges, of which it takes as many as a search of the index would re-rank.
  std::vector<Hit> LookUp() {
    KeepLeft(edges_);
    const bool is_design = query_.pattern.is_drawing;
    const std::size_t count =
        is_design ? Effort(left_, graph_rounds_++).verification.num_to_rerank : SIZE_MAX;
    std::vector<Hit> hits;
    for (const Edge& edge : std::span(edges_).first(std::min(edges_.size(), count))) {
      left_.Erase(edge.other.serial);
      hits.push_back(MakeHit(
          edge.other,
          is_design ? LoadEdge(archive_, edge.other.serial, query_.stored.serial).value().match
                    : edge.match));
    }
    KeepLeft(edges_);
    return hits;
  }

  [[nodiscard]] ShortlistOptions Effort(const SerialSet& among, int round) const {
    return ChooseShortlistOptions(query_.pattern, query_.candidate_kind, among.size(), options_,
                                  round);
  }

  // What is left for the index to search.
  [[nodiscard]] SerialSet Uncovered() const {
    SerialSet among = left_;
    among.EraseThrough(last_covered_);
    return among;
  }

  std::vector<Hit> SearchIndex(SearchTrace* trace) {
    const Kind kind = query_.candidate_kind;
    if (IsExhaustive()) return Register(archive_.FindLive(kind, Artefact::kPattern, left_.List()));
    const SerialSet among = Uncovered();
    if (among.empty()) return {};
    const std::vector<LiveObject> shortlist = MakeShortlist(
        archive_, query_.pattern, kind, among, Effort(among, index_rounds_++), task_, trace);
    if (kind != Kind::kDesign || shortlist.size() == among.size()) return Register(shortlist);
    // A sherd has one design, so a promising one makes the second half of the shortlist hopeless.
    const auto split = shortlist.begin() + std::ssize(shortlist) / 2;
    std::vector<Hit> hits = Register({shortlist.begin(), split});
    if (std::ranges::none_of(hits, IsPromising)) Append(Register({split, shortlist.end()}), hits);
    return hits;
  }

  [[nodiscard]] std::vector<LiveObject> Expand(const std::vector<Hit>& hits) const {
    std::set<std::uint64_t> serials;
    std::vector<LiveObject> neighbours;
    for (std::size_t i = 0; i < std::min(hits.size(), kSherdsToExpand) && IsPromising(hits[i]);
         ++i) {
      std::vector<Edge> edges = LoadEdges(archive_, hits[i].found.serial);
      KeepLeft(edges);
      edges.resize(std::min<std::size_t>(edges.size(), 8));
      for (const Edge& edge : edges) {
        if (serials.insert(edge.other.serial).second) neighbours.push_back(edge.other);
      }
    }
    return neighbours;
  }

  std::vector<Hit> Register(const std::vector<LiveObject>& candidates) {
    for (const LiveObject& it : candidates) left_.Erase(it.serial);
    return Rerank(candidates, *reranker_, task_);
  }

  const Archive& archive_;
  const PatternQuery& query_;
  const SearchOptions& options_;
  const TaskContext& task_;
  SerialSet left_;  // In scope, and in no round yet.
  std::unique_ptr<Reranker> reranker_;
  std::vector<Edge> edges_;  // The query's edges, best first.
  // The candidates up to this serial need no search, since the edges have their best.
  std::uint64_t last_covered_ = 0;
  int graph_rounds_ = 0;
  int index_rounds_ = 0;
  bool is_graph_promising_ = false;
  bool is_index_promising_ = false;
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
  SerialSet in_scope = SelectInScope(archive, query.candidate_kind, Artefact::kPattern, scope);
  const std::size_t num_in_scope = in_scope.size();
  const bool is_learned = options.rank == PatternReranker::kFit;
  // Without ridges nothing can be registered, and every round would be empty.
  if (is_learned && query.pattern.local_features.keypoints.empty()) return {};
  Weigher weigher(archive, query, num_in_scope);
  std::vector<Hit> hits;
  std::vector<Hit> waiting;  // Scored, and not yet yielded.
  for (Rounds rounds(archive, query, std::move(in_scope), options, task);
       hits.size() < options.top && !rounds.IsDone();) {
    SearchTrace* const first_trace = hits.empty() ? trace : nullptr;
    Append(rounds.Next(first_trace), waiting);
    SortByScore(waiting);
    RecordStage(first_trace, "rerank", waiting);
    if (is_learned) {
      task.Report("weighing", 0, 0);
      weigher.Weigh(waiting, rounds.ExpectsMore());
      std::ranges::stable_sort(waiting, std::greater(), &Hit::log_odds);
    }
    const auto last =
        waiting.begin() + std::ssize(waiting) / (rounds.ExpectsMore() ? kHitsForEachYielded : 1);
    std::move(waiting.begin(), last, std::back_inserter(hits));
    waiting.erase(waiting.begin(), last);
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
