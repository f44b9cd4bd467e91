#include "query/pattern/context.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <optional>

#include "matching/pattern/matcher.h"
#include "store/curation/decisions.h"
#include "store/curation/reconstructions.h"

namespace ostraca {
namespace {

// What a person's confirmation counts as.
constexpr float kConfirmedLogOdds = 20;

double Sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

// Rejected edges are dropped, and confirmed ones are made certain, or added. So that a sherd is no
// evidence for itself, those to designs that were built from it are dropped too.
std::vector<Edge> ApplyDecisions(const Archive& archive, std::uint64_t sherd_key,
                                 std::vector<Edge> edges) {
  for (const std::uint64_t key : ListLinkedKeys(archive, sherd_key)) {
    const std::optional<bool> is_confirmed = FindRuling(archive, sherd_key, key);
    const std::optional<Record> other = is_confirmed ? archive.Find(key) : std::nullopt;
    if (!other || other->findings.kind == Kind::kRelief ||
        !archive.HasValid(*other, Artefact::kPattern))
      continue;
    std::erase_if(edges, [&](const Edge& it) { return it.other.key == key; });
    if (*is_confirmed)
      edges.push_back(
          {{other->serial, key}, other->findings.kind == Kind::kDesign, {kConfirmedLogOdds}});
  }
  for (const std::uint64_t design : ListBuiltFrom(archive, sherd_key))
    std::erase_if(edges, [&](const Edge& it) { return it.other.key == design; });
  return edges;
}

std::vector<Edge> LoadDecidedEdges(const Archive& archive, const LiveObject& sherd) {
  return ApplyDecisions(archive, sherd.key, LoadEdges(archive, sherd.serial));
}

bool AreOtherStrokes(const cv::Mat1b& a, const cv::Mat1b& b, double min_shared) {
  return !a.empty() && a.size() == b.size() &&
         cv::sum(cv::min(a, b))[0] < min_shared * std::min(cv::sum(a)[0], cv::sum(b)[0]);
}

// A sherd that another is linked to, and the probability that the link is true.
struct Voter {
  LiveObject sherd;
  double weight;
};

std::vector<Voter> ListVoters(const std::vector<Edge>& edges, const ContextOptions& options) {
  std::vector<Voter> voters;
  for (const Edge& edge : edges) {
    if (!edge.is_design && !edge.match.side_in_doubt)
      voters.push_back({edge.other, Sigmoid(edge.match.log_odds - options.even_link_log_odds)});
  }
  return voters;
}

// `log_odds_of` says whether a voter carries the design.
double CountVotes(const std::vector<Voter>& voters, const auto& log_odds_of,
                  const ContextOptions& options) {
  double votes = 0;
  double total = 1;  // One abstains, so that a single weak link says little.
  for (const auto& [sherd, weight] : voters) {
    const double probability = Sigmoid(log_odds_of(sherd) - options.even_design_log_odds);
    votes += weight * std::lerp(-options.max_opposition, options.max_support, probability);
    total += weight;
  }
  return votes / total;
}

}  // namespace

bool TwinMemo::AreTwins(const FeatureStore& store, std::uint64_t serial,
                        std::uint64_t other_serial) {
  const std::pair pair(serial, other_serial);
  std::unique_lock lock(mutex_);
  if (const auto known = answers_.find(pair); known != answers_.end()) return known->second;
  lock.unlock();
  const bool answer = AreOneDesign(store.LoadPattern(serial), store.LoadPattern(other_serial));
  lock.lock();
  return answers_[pair] = answer;
}

Weigher::Weigher(const Archive& archive, const PatternQuery& query, std::size_t num_in_scope,
                 const ContextOptions& options, std::shared_ptr<TwinMemo> memo)
    : archive_(archive),
      query_(query),
      num_in_scope_(num_in_scope),
      options_(options),
      memo_(std::move(memo)),
      coverage_(LoadCoverage(archive)) {
  SerialSet designs = archive.LiveSerials(Kind::kDesign, Artefact::kPattern);
  const std::size_t all = designs.size();
  designs.EraseThrough(coverage_.last_design);
  designs_in_graph_ = all - designs.size();
}

void Weigher::Weigh(std::span<Hit> round, bool has_more_to_come) {
  if (query_.candidate_kind == Kind::kDesign) {
    WeighDesigns(round);
  } else if (query_.pattern.is_drawing) {
    WeighSherds(round, has_more_to_come);
  } else {
    for (Hit& hit : round) hit.log_odds = hit.match.log_odds;
  }
  for (Hit& hit : round) {
    if (hit.match.finish != Finish::kComplicatedStamped) hit.log_odds -= options_.finish_penalty;
  }
}

void Weigher::WeighDesigns(std::span<Hit> round) {
  for (const Hit& hit : round) designs_found_.push_back({hit.found, true, hit.match});
  std::vector<Edge> edges = designs_found_;
  std::size_t compared = num_in_scope_;
  // A marked part may be the stroke of another paddle than the rest, so it stands alone.
  if (query_.stored.key != 0 && !query_.is_part) {
    for (const Edge& edge : LoadEdges(archive_, query_.stored.serial)) {
      if (std::ranges::none_of(designs_found_,
                               [&](const Edge& it) { return it.other.key == edge.other.key; }))
        edges.push_back(edge);
    }
    edges = ApplyDecisions(archive_, query_.stored.key, std::move(edges));
    compared = std::max(compared, CountCompared(query_.stored));
  }
  const std::vector<Voter> voters = ListVoters(edges, options_);
  std::map<std::uint64_t, std::vector<Edge>> edges_of;
  for (const Voter& voter : voters)
    edges_of[voter.sherd.key] = LoadDecidedEdges(archive_, voter.sherd);
  for (Hit& hit : round) {
    const auto log_odds_of = [&](const LiveObject& voter) {
      const std::vector<Edge>& theirs = edges_of.at(voter.key);
      const auto edge =
          std::ranges::find(theirs, hit.found.key, [](const Edge& it) { return it.other.key; });
      return edge == theirs.end() ? -HUGE_VAL
                                  : Compete(hit.found, edge->match, theirs, CountCompared(voter));
    };
    hit.log_odds = Compete(hit.found, hit.match, edges, compared);
    hit.support = CountVotes(voters, log_odds_of, options_);
    hit.log_odds += hit.support;
  }
}

void Weigher::WeighSherds(std::span<Hit> round, bool has_more_to_come) {
  std::vector<std::vector<Voter>> voters;
  for (Hit& hit : round) {
    const std::vector<Edge> edges = LoadDecidedEdges(archive_, hit.found);
    hit.log_odds = sherds_found_[hit.found.key] =
        Compete(query_.stored, hit.match, edges, CountCompared(hit.found));
    voters.push_back(ListVoters(edges, options_));
  }
  const auto log_odds_of = [&](const LiveObject& voter) {
    if (const std::optional<bool> ruling = FindRuling(archive_, voter.key, query_.stored.key))
      return *ruling ? HUGE_VAL : -HUGE_VAL;
    const auto found = sherds_found_.find(voter.key);
    return found == sherds_found_.end() ? -HUGE_VAL : found->second;
  };
  for (std::size_t i = 0; Hit & hit : round) {
    std::vector<Voter>& own = voters[i++];
    if (has_more_to_come)
      std::erase_if(own, [&](const Voter& it) {
        return !sherds_found_.contains(it.sherd.key) &&
               !FindRuling(archive_, it.sherd.key, query_.stored.key);
      });
    hit.support = CountVotes(own, log_odds_of, options_);
    hit.log_odds += hit.support;
  }
}

double Weigher::Compete(const LiveObject& design, const PairMatch& match,
                        const std::vector<Edge>& edges, std::size_t compared) {
  double rival_odds = std::exp(options_.min_rival_log_odds);
  std::size_t rivals = 0;
  for (const Edge& rival : edges) {
    if (!rival.is_design || rival.other.key == design.key || AreTwins(design, match, rival))
      continue;
    const bool is_capped =
        rival.match.log_odds > options_.max_other_stroke_log_odds &&
        AreOtherStrokes(match.inliers, rival.match.inliers, options_.min_shared_inliers);
    rival_odds += std::exp(is_capped ? options_.max_other_stroke_log_odds : rival.match.log_odds);
    ++rivals;
  }
  const auto known = static_cast<double>(
      rivals < options_.min_rivals_kept ? std::min(rivals, compared) : compared);
  const double missing = std::max(0.0, 1 - known / options_.full_library);
  rival_odds += missing * missing * std::exp(options_.missing_rivals_log_odds);
  return match.log_odds - options_.rival_weight * std::log(rival_odds);
}

// Comparing two drawings is slow, so it is done only where both fit one sherd well. Hits come best
// first, so the weaker ones find the answer cached.
bool Weigher::AreTwins(const LiveObject& design, const PairMatch& match, const Edge& rival) {
  const std::pair<std::uint64_t, std::uint64_t> pair = std::minmax(design.key, rival.other.key);
  if (const auto cached = twins_.find(pair); cached != twins_.end()) return cached->second;
  if (std::min(match.log_odds, rival.match.log_odds) < options_.min_twin_log_odds) return false;
  const FeatureStore& store = archive_.features();
  if (const std::optional<bool> ruling = FindRuling(archive_, pair.first, pair.second))
    return twins_[pair] = *ruling;
  return twins_[pair] = design.serial == 0
                            ? AreOneDesign(query_.pattern, store.LoadPattern(rival.other.serial))
                            : memo_->AreTwins(store, design.serial, rival.other.serial);
}

std::size_t Weigher::CountCompared(const LiveObject& sherd) const {
  return coverage_.Covers(Kind::kSherd, sherd.serial) ? designs_in_graph_ : 0;
}

}  // namespace ostraca
