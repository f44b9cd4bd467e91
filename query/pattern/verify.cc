#include "query/pattern/verify.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "base/parallel.h"
#include "matching/pattern/refine_similarity.h"
#include "matching/pattern/score_normalization.h"
#include "query/pattern/retrieve.h"
#include "query/scope.h"

namespace ostraca {
namespace {

// The query, or its mirror image.
struct Side {
  const Pattern& query;
  bool is_mirrored;
  PhaseField field;
  SampleBlocks coarse;  // Unless it is a drawing, on which sherds are laid.
};

PoseHypothesis Inverted(const PoseHypothesis& guess) {
  const cv::Point2f landed = guess.pose(guess.anchor_mm);
  return {Sim2::FromCorrespondence(landed, guess.anchor_mm, -guess.pose.RotationRad(),
                                   1 / guess.pose.Scale()),
          landed};
}

// Comparable among the nominees of one search. Its powers were fitted on simulated sherds.
double Merit(const Side& side, const Candidate& nominee, const Pattern& other, double scale_range) {
  const bool is_under = side.query.is_drawing;
  const SampleBlocks theirs = is_under ? CoarseOctets(other.field) : SampleBlocks();
  const SampleBlocks& moving = is_under ? theirs : side.coarse;
  const auto range = static_cast<float>(scale_range + (is_under ? side.query : other).scale_range);
  float promise = 0;
  for (const PoseHypothesis& pose : nominee.poses) {
    promise = std::max(promise, RefineSimilarity(moving, is_under ? side.field : other.field,
                                                 is_under ? Inverted(pose) : pose, range)
                                    .score);
  }
  float weight = 1;
  for (const SampleBlock& octet : moving)
    weight = std::accumulate(octet.weight.begin(), octet.weight.end(), weight);
  return promise * std::pow(nominee.poses.front().score, 0.15) / std::pow(weight, 0.6) /
         (is_under ? 1 : HubnessPenalty(other.chance));
}

// A small sherd lies under only a few of a drawing's patches, so all of them are asked, each for
// its very nearest. A sherd's own patches are worn, so fewer of them look further.
std::vector<Candidate> NomineesFor(const VectorIndex& index, const Side& side,
                                   const SerialFilter& is_wanted, const SearchOptions& options,
                                   const TaskContext& job) {
  const Pattern& query = side.query;
  const std::size_t fitted = FittedFor(query, options);
  const double scale_range = options.scale_range + query.scale_range;
  if (!query.is_drawing) {
    return Shortlist(
        index, ExtractLocalFeatures(side.field, {.spacing_mm = 4, .scale_range = scale_range}),
        {.wanted = 3 * fitted, .neighbours = std::clamp<std::size_t>(fitted, 96, 512), .nprobe = 8},
        is_wanted, job);
  }
  const bool has_them =
      !side.is_mirrored && ScaleSteps(scale_range) == ScaleSteps(query.scale_range);
  const LocalFeatures keys =
      has_them ? query.patches : ExtractLocalFeatures(side.field, {.scale_range = scale_range});
  // One motif has few patches, and can afford more lists for each.
  constexpr std::size_t kAffordableProbes = 2000;
  const std::size_t nprobe = std::max(fitted / 8, kAffordableProbes / (keys.places.size() + 1));
  return Shortlist(index, keys,
                   {.wanted = 6 * fitted,
                    .neighbours = std::min<std::size_t>(fitted / 3, 256),
                    .nprobe = std::min<std::size_t>(nprobe, 8)},
                   is_wanted, job);
}

std::vector<std::uint64_t> MostPromising(const Archive& archive, const VectorIndex& index,
                                         const Side& side, const SerialFilter& is_wanted,
                                         const SearchOptions& options, const TaskContext& job) {
  const std::vector<Candidate> nominees = NomineesFor(index, side, is_wanted, options, job);
  std::vector<std::pair<double, std::uint64_t>> ranked(nominees.size());
  ParallelFor(job, "screening", nominees.size(), [&](std::size_t i) {
    const Pattern other = archive.features().LoadPattern(nominees[i].serial);
    ranked[i] = {-Merit(side, nominees[i], other, options.scale_range), nominees[i].serial};
  });
  std::ranges::sort(ranked);
  std::vector<std::uint64_t> serials(std::min(FittedFor(side.query, options), ranked.size()));
  for (std::size_t i = 0; i < serials.size(); ++i) serials[i] = ranked[i].second;
  return serials;
}

}  // namespace

std::size_t FittedFor(const Pattern& query, const SearchOptions& options) {
  // With a clean drawing's votes, screening ranks nearly as the fit does.
  return query.is_drawing ? std::max<std::size_t>(26, options.top * 11 / 10)
                          : std::max<std::size_t>(32, options.top * 4 / 3);
}

std::vector<LiveObject> VerifyCandidates(const Archive& archive, const Pattern& query, Kind kind,
                                         const std::vector<LiveObject>& all,
                                         const SearchOptions& options, const TaskContext& job) {
  const VectorIndex index(archive, {kind, DescriptorType::kPattern});
  const SerialFilter is_wanted = FilterOf(all);
  std::set<std::uint64_t> serials;
  for (int way = 0; way < (options.mirror ? 2 : 1); ++way) {
    Side side{query, way != 0, way == 0 ? query.field : Mirrored(query.field)};
    if (!query.is_drawing) side.coarse = CoarseOctets(side.field);
    for (const std::uint64_t serial : MostPromising(archive, index, side, is_wanted, options, job))
      serials.insert(serial);
  }
  // If few drew a vote, others make up the number.
  for (auto it = all.begin(); it != all.end() && serials.size() < FittedFor(query, options); ++it)
    serials.insert(it->serial);
  std::vector<LiveObject> chosen;
  chosen.reserve(serials.size());
  for (const std::uint64_t serial : serials) chosen.push_back(*WithSerial(all, serial));
  return chosen;
}

}  // namespace ostraca
