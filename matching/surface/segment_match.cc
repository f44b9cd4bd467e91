#include "matching/surface/segment_match.h"

#include <array>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "base/random.h"
#include "geometry/kd_tree.h"
#include "geometry/sim3.h"

namespace ostraca {
namespace {

constexpr float kMaxLogScale = 0.4F;

struct Pair {
  std::size_t a = 0;
  std::size_t b = 0;
};

// The signature for cv::EMD: for each segment, the paper's weight and then its spectrum.
cv::Mat1f BuildSignature(const std::vector<Segment>& segments) {
  cv::Mat1f signature(static_cast<int>(segments.size()), 1 + kSpectrumBins);
  for (int row = 0; const Segment& segment : segments) {
    signature(row, 0) =
        segment.area / (4 * std::numbers::pi_v<float> * segment.radius * segment.radius);
    std::ranges::copy(segment.spectrum.val, &signature(row++, 1));
  }
  return signature;
}

// The pairs whose flow exceeds a quarter of the first segment's weight.
std::vector<Pair> PairsByFlow(const Region& a, const Region& b) {
  const cv::Mat1f signature = BuildSignature(a.segments);
  cv::Mat1f flow;
  cv::EMD(signature, BuildSignature(b.segments), cv::DIST_L1, cv::noArray(), nullptr, flow);
  std::vector<Pair> pairs;
  for (int i = 0; i < flow.rows; ++i) {
    for (int j = 0; j < flow.cols; ++j) {
      if (flow(i, j) > 0.25F * signature(i, 0))
        pairs.push_back({static_cast<std::size_t>(i), static_cast<std::size_t>(j)});
    }
  }
  return pairs;
}

struct Consensus {
  Sim3 b_from_a;
  std::vector<Pair> inliers;
};

// Whether the distances between the points keep about one proportion, which is far quicker to test
// than a fit (Buch et al. 2013).
bool MayBeSimilar(std::span<const PointPair> sample, float tolerance) {
  float least = std::exp(-kMaxLogScale);
  float most = std::exp(kMaxLogScale);
  for (std::size_t i = 0; i < sample.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const float from = std::sqrt(SquaredNorm(sample[i].from - sample[j].from)) + 1e-6F;
      const float to = std::sqrt(SquaredNorm(sample[i].to - sample[j].to));
      least = std::max(least, (to - tolerance) / from);
      most = std::min(most, (to + tolerance) / from);
    }
  }
  return least <= most;
}

// The regions have about the same size and normal, so a fit that changes either much is rejected.
std::optional<Sim3> EstimatePlausibleSim3(std::span<const PointPair> sample) {
  for (const bool reflects : {false, true}) {
    const std::optional<Sim3> fit = EstimateSim3(sample, reflects);
    if (!fit || std::abs(std::log(fit->Scale())) > kMaxLogScale) break;
    if (fit->linear(2, 2) > 0.8F * fit->Scale()) return fit;
  }
  return std::nullopt;
}

Consensus Ransac(const Region& a, const Region& b, const std::vector<Pair>& pairs) {
  constexpr int kTrials = 120;
  constexpr float kInlierRadii = 0.2F;
  const auto centres = [&](const Pair& pair) {
    return PointPair{a.segments[pair.a].centre, b.segments[pair.b].centre};
  };
  const auto find_inliers = [&](const Sim3& fit) {
    Consensus consensus{fit};
    for (const Pair& pair : pairs) {
      const bool is_taken = !consensus.inliers.empty() && consensus.inliers.back().a == pair.a;
      const float squared_error = SquaredNorm(fit(centres(pair).from) - centres(pair).to);
      if (!is_taken && squared_error < kInlierRadii * kInlierRadii)
        consensus.inliers.push_back(pair);
    }
    return consensus;
  };
  // Four true pairs are seldom drawn together, so the identity (the candidate's pose) is tried too.
  Consensus best = find_inliers({});
  Random random(1);
  const int last = static_cast<int>(pairs.size()) - 1;
  for (int trial = 0; trial < kTrials && pairs.size() >= 4; ++trial) {
    std::array<PointPair, 4> sample;
    for (PointPair& drawn : sample)
      drawn = centres(pairs[static_cast<std::size_t>(random.Between(0, last))]);
    if (!MayBeSimilar(sample, kInlierRadii)) continue;
    const std::optional<Sim3> fit = EstimatePlausibleSim3(sample);
    if (!fit) continue;
    if (Consensus other = find_inliers(*fit); other.inliers.size() > best.inliers.size())
      best = std::move(other);
  }
  return best;
}

}  // namespace

SegmentMatch MatchSegments(const Region& a, const Region& b) {
  const Consensus consensus = Ransac(a, b, PairsByFlow(a, b));
  // The small uniform prior covers a segment that lands on nothing.
  SegmentMatch match{
      cv::Mat1d(static_cast<int>(a.segments.size()), static_cast<int>(b.segments.size()), 1e-3)};
  const auto cell = [&](std::size_t i, std::size_t j) -> double& {
    return match.probabilities(static_cast<int>(i), static_cast<int>(j));
  };
  const KdTree tree(CopyPositions(b.surfels));
  double area = 0;
  for (std::size_t i = 0; i < a.surfels.size(); ++i) {
    const auto [nearest, squared_distance] = tree.Nearest(consensus.b_from_a(a.surfels[i].at));
    if (squared_distance < 4 * b.spacing * b.spacing)
      ++cell(a.segment_of[i], b.segment_of[nearest]);
    area += a.surfels[i].area;
  }
  for (const Pair& inlier : consensus.inliers) {
    match.probabilities.row(static_cast<int>(inlier.a)) = 0.0;
    cell(inlier.a, inlier.b) = 1;
    match.inlier_fraction += a.segments[inlier.a].area / area;
  }
  for (int row = 0; row < match.probabilities.rows; ++row)
    cv::normalize(match.probabilities.row(row), match.probabilities.row(row), 1, 0, cv::NORM_L1);
  return match;
}

}  // namespace ostraca
