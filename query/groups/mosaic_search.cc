#include "query/groups/mosaic_search.h"

#include <algorithm>
#include <cmath>

#include "query/pattern/context.h"
#include "query/pattern/shortlist.h"

namespace ostraca {

namespace {

// What a sherd gains by its edges to the members, and loses by those to other sherds. The weights
// here and below are from a logistic regression on stamped sherds of real designs.
double WeighNeighbours(const std::vector<Edge>& edges, const std::vector<LiveObject>& members) {
  double inside = std::exp(-5);
  double outside = inside;
  for (const Edge& edge : edges) {
    if (edge.is_design) continue;
    const bool is_member = std::ranges::count(members, edge.other.serial, &LiveObject::serial) > 0;
    (is_member ? inside : outside) += std::exp(edge.match.log_odds);
  }
  return 0.3 * std::log(inside) - 0.2 * std::log(outside) + 0.5;
}

}  // namespace

double RivalLogOdds(const std::vector<Edge>& edges) {
  constexpr ContextOptions kOptions;
  double odds = std::exp(kOptions.min_rival_log_odds);
  std::size_t designs = 0;
  for (const Edge& edge : edges) {
    if (!edge.is_design) continue;
    odds += std::exp(edge.match.log_odds);
    ++designs;
  }
  return std::log(
      odds + (designs < kOptions.min_rivals_kept ? std::exp(kOptions.missing_rivals_log_odds) : 0));
}

std::vector<MosaicFit> SearchWithMosaic(const Archive& archive, const std::vector<Mosaic>& pieces,
                                        const std::vector<LiveObject>& members, SerialSet among,
                                        const TaskContext& task) {
  if (pieces.empty()) return {};
  const Pattern pattern = DescribeBlend(BlendStrokes(ListStrokes(pieces)));
  if (pattern.local_features.keypoints.empty()) return {};
  for (const LiveObject& member : members) among.Erase(member.serial);
  ShortlistOptions effort = ChooseShortlistOptions(pattern, Kind::kSherd, among.size(), {});
  effort.retrieval.num_to_verify = 160;
  effort.verification.num_to_rerank = 32;
  std::vector<LiveObject> candidates =
      MakeShortlist(archive, pattern, Kind::kSherd, among, effort, task);
  for (const LiveObject& it : candidates) among.Erase(it.serial);
  for (const LiveObject& member : members) {
    for (const Edge& edge : LoadEdges(archive, member.serial)) {
      if (among.Contains(edge.other.serial)) candidates.push_back(edge.other);
      among.Erase(edge.other.serial);
    }
  }
  const CurveSegmentation none;
  std::vector<MosaicFit> fits;
  std::vector<double> margins;
  for (const Hit& hit :
       Rerank(candidates, *MakeReranker(archive.features(), {pattern, none, Kind::kSherd}, {}),
              task)) {
    if (hit.match.finish != Finish::kComplicatedStamped || hit.match.side_in_doubt) continue;
    const std::vector<Edge> edges = LoadEdges(archive, hit.found.serial);
    const double rivals = RivalLogOdds(edges);
    margins.push_back(hit.match.log_odds - rivals);
    fits.push_back(
        {hit.found, hit.match.log_odds - 1.15 * rivals + WeighNeighbours(edges, members)});
  }
  // A mosaic of plain arcs and lines fits any sherd, which shows in the tail of its list, as in
  // Z-norm.
  constexpr std::size_t kTailRank = 19;
  constexpr double kUsualTail = -3.3;
  std::ranges::sort(margins, std::greater());
  const double generality = margins.size() > kTailRank ? margins[kTailRank] - kUsualTail : 0;
  for (MosaicFit& fit : fits) fit.log_odds -= 0.6 * generality;
  std::ranges::stable_sort(fits, std::greater(), &MosaicFit::log_odds);
  return fits;
}

}  // namespace ostraca
