#include "query/fit/guess.h"

#include <cblas.h>

#include <algorithm>
#include <array>
#include <span>

namespace ostraca {
namespace {

constexpr std::size_t kMatchesPerPatch = 4;
constexpr std::size_t kMostMatches = 300;

struct Pairing {
  float similarity = 0.2F;  // Unrelated patches reach this.
  std::size_t from = 0;
  std::size_t to = SIZE_MAX;
};

std::vector<Pairing> BestPairings(const cv::Mat1f& from, const cv::Mat1f& to) {
  constexpr int kBlockRows = 64;  // Keeps the similarities in the cache.
  std::vector<Pairing> pairings;
  cv::Mat1f similarities(kBlockRows, to.rows);
  for (int row = 0; row < from.rows && !to.empty(); ++row) {
    if (row % kBlockRows == 0) {
      cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, std::min(kBlockRows, from.rows - row),
                  to.rows, kDescriptorSize, 1, from[row], kDescriptorSize, to[0], kDescriptorSize,
                  0, similarities[0], to.rows);
    }
    std::array<Pairing, kMatchesPerPatch> best;
    const std::span scores(similarities[row % kBlockRows], static_cast<std::size_t>(to.rows));
    for (std::size_t column = 0; column < scores.size(); ++column) {
      if (scores[column] <= best.back().similarity) [[likely]]
        continue;
      best.back() = {scores[column], static_cast<std::size_t>(row), column};
      for (std::size_t i = best.size() - 1; i > 0 && best[i].similarity > best[i - 1].similarity;
           --i) {
        std::swap(best[i], best[i - 1]);
      }
    }
    std::ranges::copy_if(best, std::back_inserter(pairings),
                         [](const Pairing& it) { return it.to != SIZE_MAX; });
  }
  std::ranges::stable_sort(pairings, std::greater(), &Pairing::similarity);
  pairings.resize(std::min(pairings.size(), kMostMatches));
  return pairings;
}

float DirectionAgreement(const Probe& probe, const Field& under, const Pose& pose,
                         cv::Point2f seed_mm) {
  constexpr float kReachMm = 20;
  const cv::Vec2f turn = pose.spin / pose.Scale();
  const cv::Vec2f turn2 = Turned(turn, turn);
  float sum = 0;
  for (const Sample& sample : probe.sparse) {
    if (SquaredDistance(sample.at_mm, seed_mm) > kReachMm * kReachMm) continue;
    const float parallel =
        Turned(sample.wave.across2, turn2).dot(under.DirectionAt(pose(sample.at_mm)));
    sum += sample.wave.weight * parallel * (parallel + std::abs(parallel)) / 2;
  }
  return sum;
}

}  // namespace

Pose PoseBetween(const Patch& from, const Patch& to) {
  return Pose::Taking(from.At(), to.At(), to.turn_rad - from.turn_rad, to.scale / from.scale);
}

std::vector<Guess> Propose(const Probe& probe, const Pattern& under) {
  // A perfect pair of patches counts as much as this many samples that agree.
  constexpr float kPatchWorth = 30;
  std::vector<Guess> guesses;
  for (const Pairing& pairing : BestPairings(probe.vectors, under.patches.Vectors())) {
    const Patch& from = probe.patches.places[pairing.from];
    const Pose pose = PoseBetween(from, under.patches.places[pairing.to]);
    guesses.push_back({pose, from.At(),
                       kPatchWorth * pairing.similarity +
                           DirectionAgreement(probe, under.field, pose, from.At())});
  }
  return guesses;
}

std::vector<Guess> BestDistinct(std::vector<Guess> guesses, std::size_t count) {
  constexpr float kShiftMm = 1.5F;
  constexpr float kSpin = 0.1F;
  std::ranges::stable_sort(guesses, std::greater(), &Guess::score);
  std::vector<Guess> kept;
  for (const Guess& guess : guesses) {
    const auto is_alike = [&](const Guess& other) {
      return SquaredDistance(other.pose.spin, guess.pose.spin) < kSpin * kSpin &&
             SquaredDistance(other.pose(guess.seed_mm), guess.pose(guess.seed_mm)) <
                 kShiftMm * kShiftMm;
    };
    if (std::ranges::none_of(kept, is_alike)) kept.push_back(guess);
    if (kept.size() == count) break;
  }
  return kept;
}

}  // namespace ostraca
