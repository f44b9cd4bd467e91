#include "query/pattern/context.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <opencv2/core.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "matching/pattern/matcher.h"
#include "store/curation/decisions.h"
#include "store/match_graph.h"

namespace ostraca {
namespace {

// What a person's confirmation counts as.
constexpr float kConfirmedLogOdds = 20;

double Sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

// Whether people have confirmed or rejected that the two share a design.
std::optional<bool> Ruling(const Archive& archive, std::uint64_t a, std::uint64_t b) {
  for (const Decision& decision : ListCurrentDecisions(archive, a, b)) {
    if (decision.ruling == DecisionStatus::kConfirmed) return true;
    if (decision.relation == Relation::kDesign) return false;
  }
  return std::nullopt;
}

// Rejected edges are dropped, and confirmed ones are made certain, or added.
void ApplyDecisions(const Archive& archive, std::uint64_t sherd_key, std::vector<Edge>& edges) {
  for (const std::uint64_t key : ListLinkedKeys(archive, sherd_key)) {
    const std::optional<bool> is_confirmed = Ruling(archive, sherd_key, key);
    const std::optional<Record> other = is_confirmed ? archive.Find(key) : std::nullopt;
    if (!other || !archive.HasValid(*other, Artefact::kPattern)) continue;
    std::erase_if(edges, [&](const Edge& it) { return it.other.key == key; });
    if (*is_confirmed)
      edges.push_back(
          {{other->serial, key}, other->findings.kind == Kind::kDesign, {kConfirmedLogOdds}});
  }
}

class Weigher {
 public:
  Weigher(const Archive& archive, const PatternQuery& query, const ContextOptions& options)
      : archive_(archive),
        query_(query),
        options_(options),
        coverage_(LoadCoverage(archive)),
        designs_in_graph_(std::ranges::count_if(
            archive.ListLive(Kind::kDesign, Artefact::kPattern),
            [&](const LiveObject& it) { return coverage_.Covers(Kind::kDesign, it.serial); })) {}

  // The designs that `identify` found are the query's edges, beside any others in the graph.
  void WeighDesigns(std::ptrdiff_t library, std::span<const Hit> earlier, std::span<Hit> hits) {
    std::vector<Edge> edges;
    // A marked part may be the stroke of another paddle than the rest, so it stands alone.
    const bool is_whole = query_.stored.key != 0 && !query_.is_part;
    if (is_whole) edges = LoadEdges(archive_, query_.stored.serial);
    for (const std::span<const Hit> some : {earlier, std::span<const Hit>(hits)}) {
      for (const Hit& hit : some) {
        std::erase_if(edges, [&](const Edge& it) { return it.other.key == hit.found.key; });
        edges.push_back({hit.found, true, hit.match});
      }
    }
    if (is_whole) ApplyDecisions(archive_, query_.stored.key, edges);
    const std::ptrdiff_t compared = std::max(is_whole ? CountCompared(query_.stored) : 0, library);
    for (Hit& hit : hits) {
      hit.support = Support(edges, [&](const LiveObject& neighbour) {
        const std::vector<Edge>& theirs = EdgesOf(neighbour);
        const auto edge =
            std::ranges::find(theirs, hit.found.key, [](const Edge& it) { return it.other.key; });
        return edge == theirs.end() ? 0
                                    : ToProbability(Compete(hit.found, edge->match, theirs,
                                                            CountCompared(neighbour)));
      });
      hit.log_odds = Compete(hit.found, hit.match, edges, compared) + hit.support;
    }
  }

  void WeighSherds(std::span<const Hit> earlier, std::span<Hit> hits) {
    std::map<std::uint64_t, double> alone;  // By the sherd's key.
    for (const std::span<const Hit> some : {earlier, std::span<const Hit>(hits)}) {
      for (const Hit& hit : some)
        alone[hit.found.key] =
            Compete(query_.stored, hit.match, EdgesOf(hit.found), CountCompared(hit.found));
    }
    const auto probability = [&](const LiveObject& sherd) {
      if (const std::optional<bool> ruling = Ruling(archive_, sherd.key, query_.stored.key))
        return *ruling ? 1.0 : 0.0;
      return alone.contains(sherd.key) ? ToProbability(alone[sherd.key]) : 0;
    };
    for (Hit& hit : hits) {
      hit.support = Support(EdgesOf(hit.found), probability);
      hit.log_odds = alone[hit.found.key] + hit.support;
    }
  }

 private:
  // The number of designs that the graph has compared a sherd with.
  [[nodiscard]] std::ptrdiff_t CountCompared(const LiveObject& sherd) const {
    return coverage_.Covers(Kind::kSherd, sherd.serial) ? designs_in_graph_ : 0;
  }

  [[nodiscard]] double ToProbability(double log_odds) const {
    return Sigmoid(log_odds - options_.even_design_log_odds);
  }

  const std::vector<Edge>& EdgesOf(const LiveObject& sherd) {
    const auto [entry, is_new] = edges_.try_emplace(sherd.key);
    if (is_new) {
      entry->second = LoadEdges(archive_, sherd.serial);
      ApplyDecisions(archive_, sherd.key, entry->second);
    }
    return entry->second;
  }

  // Two drawings of one design are no rivals. Comparing them is slow, so it is done only where both
  // fit one sherd well. Hits come best first, so the weaker ones find the answer cached.
  bool AreTwins(const LiveObject& design, const PairMatch& match, const Edge& rival) {
    const std::pair<std::uint64_t, std::uint64_t> pair = std::minmax(design.key, rival.other.key);
    if (!twins_.contains(pair)) {
      if (std::min(match.log_odds, rival.match.log_odds) < options_.min_twin_log_odds) return false;
      const FeatureStore& store = archive_.features();
      twins_[pair] =
          AreOneDesign(design.serial == 0 ? query_.pattern : store.LoadPattern(design.serial),
                       store.LoadPattern(rival.other.serial));
    }
    return twins_[pair];
  }

  [[nodiscard]] bool AreOtherStrokes(const cv::Mat1b& a, const cv::Mat1b& b) const {
    return !a.empty() && a.size() == b.size() &&
           cv::sum(cv::min(a, b))[0] <
               options_.min_shared_inliers * std::min(cv::sum(a)[0], cv::sum(b)[0]);
  }

  // The log-odds of a sherd's match with a design, against the other designs among its edges.
  double Compete(const LiveObject& design, const PairMatch& match, const std::vector<Edge>& edges,
                 std::ptrdiff_t compared) {
    // If most of a sherd's best designs have been removed since, the rest say too little.
    if (const auto kept = std::ranges::count_if(edges, &Edge::is_design);
        kept < options_.min_rivals_kept)
      compared = std::min(compared, kept);
    const double missing = std::max(0.0, 1 - static_cast<double>(compared) / options_.full_library);
    double rival_odds = std::exp(options_.min_rival_log_odds) +
                        missing * missing * std::exp(options_.missing_rivals_log_odds);
    for (const Edge& rival : edges) {
      if (!rival.is_design || rival.other.key == design.key || AreTwins(design, match, rival))
        continue;
      double log_odds = rival.match.log_odds;
      if (log_odds > options_.max_other_stroke_log_odds &&
          AreOtherStrokes(match.inliers, rival.match.inliers))
        log_odds = options_.max_other_stroke_log_odds;
      rival_odds += std::exp(log_odds);
    }
    return match.log_odds - options_.rival_weight * std::log(rival_odds);
  }

  // A vote among a sherd's neighbours, given the probability that each carries the design.
  [[nodiscard]] double Support(const std::vector<Edge>& edges, const auto& probability) const {
    double votes = 0;
    double voters = 1;  // One abstains, so that a single weak link says little.
    for (const Edge& edge : edges) {
      if (edge.is_design) continue;
      const double weight = Sigmoid(edge.match.log_odds - options_.even_link_log_odds);
      votes += weight *
               std::lerp(-options_.max_opposition, options_.max_support, probability(edge.other));
      voters += weight;
    }
    return votes / voters;
  }

  const Archive& archive_;
  const PatternQuery& query_;
  ContextOptions options_;
  GraphCoverage coverage_;
  std::ptrdiff_t designs_in_graph_;
  std::map<std::uint64_t, std::vector<Edge>> edges_;  // By the sherd's key.
  std::map<std::pair<std::uint64_t, std::uint64_t>, bool> twins_;
};

}  // namespace

void WeighInContext(const Archive& archive, const PatternQuery& query, std::size_t num_in_scope,
                    std::span<const Hit> earlier, std::span<Hit> hits,
                    const ContextOptions& options) {
  Weigher weigher(archive, query, options);
  if (query.candidate_kind == Kind::kDesign) {
    weigher.WeighDesigns(static_cast<std::ptrdiff_t>(num_in_scope), earlier, hits);
  } else if (query.pattern.is_drawing) {
    weigher.WeighSherds(earlier, hits);
  } else {
    for (Hit& hit : hits) hit.log_odds = hit.match.log_odds;
  }
  for (Hit& hit : hits) {
    if (hit.match.finish != Finish::kComplicatedStamped) hit.log_odds -= options.finish_penalty;
  }
}

}  // namespace ostraca
