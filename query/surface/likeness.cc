#include "query/surface/likeness.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/core.hpp>

#include "base/parallel.h"
#include "matching/surface/augmented_descriptors.h"

namespace ostraca {
namespace {

constexpr int kRotations = 24;
constexpr int kPoses = 2 * kRotations;

// A layer whose outputs are the dot products with these rows.
Layer ProductsWith(const cv::Mat1f& rows) {
  return {rows.empty() ? cv::Mat1f() : cv::Mat1f(rows.t()), cv::Mat1f(1, rows.rows, 0.0F)};
}

cv::Mat1f DescribeRotations(const QueryRegion& region, const TaskContext& task) {
  const std::vector<LocalFrame> poses = RotationsOf(region.support, kRotations);
  cv::Mat1f rows(kPoses, SubjectNetwork::kSize);
  ParallelFor(task, "describing", 2, [&](std::size_t half) {
    std::vector<FeatureMap> patches;
    for (const LocalFrame& pose : std::span(poses).subspan(half * kRotations, kRotations))
      patches.push_back(RenderPatch(region.pyramid, pose));
    const int first = static_cast<int>(half) * kRotations;
    DescribeSubjects(patches).copyTo(rows.rowRange(first, first + kRotations));
  });
  return rows;
}

// The same for every search, whatever its scope: from the oldest few objects of each kind.
cv::Mat1f LoadBackground(const Archive& archive) {
  constexpr std::size_t kObjects = 32;
  constexpr int kMaxRows = 2400;
  cv::Mat1f all;
  for (const Kind kind : {Kind::kRelief, Kind::kSherd}) {
    for (const LiveObject& object : archive.ListLive(kind, Artefact::kShape, 0, kObjects)) {
      const Descriptors own = archive.features().LoadBackground(object.serial);
      cv::Mat1f rows;
      own.codes.convertTo(rows, CV_32F, 1 / own.quantization_scale);
      if (!rows.empty()) all.push_back(rows);
    }
  }
  cv::Mat1f sample;
  for (int row = 0; row < all.rows; row += all.rows / kMaxRows + 1) sample.push_back(all.row(row));

  return sample;
}

// The mean similarity to the nearest of the background. Edges and plain swellings are hubs: near to
// everything, and so no evidence (Radovanović et al. 2010; CSLS of Conneau et al. 2018).
float Hubness(const cv::Mat1f& similarities) {
  constexpr std::ptrdiff_t kSelf = 1;  // The place itself may be in the background.
  const std::ptrdiff_t count = std::max(4, similarities.cols / 200);
  if (similarities.cols < kSelf + count) return 0.4F;
  std::vector<float> best(static_cast<std::size_t>(kSelf + count));
  std::partial_sort_copy(similarities[0], similarities[0] + similarities.cols, best.begin(),
                         best.end(), std::greater());
  return std::accumulate(best.begin() + kSelf, best.end(), 0.0F) / static_cast<float>(count);
}

}  // namespace

LikenessScorer::LikenessScorer(const Archive& archive, SimilarQuery& query, const TaskContext& task)
    : num_sides_(query.sides.size()),
      num_templates_(query.NumTemplates()),
      background_(ProductsWith(LoadBackground(archive))) {
  cv::Mat1f rows;
  for (const QueryRegion& side : query.sides) rows.push_back(DescribeRotations(side, task));
  for (QueryRegion& example : query.like) {
    cv::Point best;
    cv::minMaxLoc(DescribeRotations(example, task) * rows.row(0).t(), nullptr, nullptr, nullptr,
                  &best);
    example.support = RotationsOf(example.support, kRotations).at(static_cast<std::size_t>(best.y));
    rows.push_back(DescribeRotations(example, task));
  }
  for (const QueryRegion& example : query.unlike) rows.push_back(DescribeRotations(example, task));
  examples_ = ProductsWith(rows);
}

void LikenessScorer::ScoreOne(const cv::Mat1f& own, const cv::Mat1f& background,
                              SurfaceCandidate& candidate) const {
  constexpr float kHubWeight = 0.6F;
  // For each factor of e in the radius, since small places are many more.
  constexpr float kSizeWeight = 0.03F;
  constexpr float kUnlikeWeight = 0.8F;
  const auto best_of = [&](std::size_t example) {
    return std::ranges::max(std::span(own[0] + example * kPoses, kPoses));
  };
  // A place should be like all the examples, but may be much more like one of them.
  std::vector<float> likes{best_of(candidate.side < num_sides_ ? candidate.side : 0)};
  for (std::size_t i = num_sides_; i < num_templates_; ++i) likes.push_back(best_of(i));
  const float mean =
      std::accumulate(likes.begin(), likes.end(), 0.0F) / static_cast<float>(likes.size());
  const float similarity = (mean + std::ranges::max(likes)) / 2;
  float excess = 0;
  for (std::size_t i = num_templates_; i * kPoses < own.total(); ++i)
    excess = std::max(excess, best_of(i) - 0.7F * similarity);
  const float expected =
      kHubWeight * Hubness(background) - kSizeWeight * std::log(candidate.support.radius / 0.05F);
  candidate.against = kUnlikeWeight * excess / (1 - expected);
  const float now = (similarity - expected) / (1 - expected) - candidate.against;
  candidate.likeness = std::lerp(now, candidate.likeness.value_or(now), 0.3F);
}

void LikenessScorer::Score(const Pyramids& pyramids, float coarseness,
                           SurfaceCandidates& candidates, const TaskContext& task) const {
  constexpr std::size_t kBatch = 25;
  ParallelFor(task, "describing", (candidates.size() + kBatch - 1) / kBatch, [&](std::size_t i) {
    const std::span batch =
        std::span(candidates).subspan(i * kBatch, std::min(kBatch, candidates.size() - i * kBatch));
    std::vector<FeatureMap> patches;
    for (const SurfaceCandidate& it : batch) {
      const SurfelPyramid& pyramid = pyramids.at(it.found.serial);
      const auto& [frame, radius] = it.support;
      const int level = PatchLevel(pyramid, coarseness * radius);
      patches.push_back(RenderPatch(pyramid.Ball(level, frame.origin, kPatchExtentRadii * radius),
                                    LevelSpacing(level), it.support));
    }
    const cv::Mat1f rows = DescribeSubjects(patches);
    const cv::Mat1f own = Dense(examples_, rows, Activation::kNone);
    const cv::Mat1f background = background_.weights.empty()
                                     ? cv::Mat1f(rows.rows, 1, 0.0F)
                                     : Dense(background_, rows, Activation::kNone);
    for (int row = 0; SurfaceCandidate & candidate : batch) {
      ScoreOne(own.row(row), background.row(row), candidate);
      ++row;
    }
  });
}

}  // namespace ostraca
