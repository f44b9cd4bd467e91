#include "matching/surface/augmented_descriptors.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/parallel.h"
#include "features/surface/mean_normal.h"
#include "features/surface/surface_features.h"
#include "matching/surface/region.h"

namespace ostraca {
namespace {

constexpr float kCircle = 2 * std::numbers::pi_v<float>;

void AddRows(const cv::Mat1f& descriptors, AugmentedDescriptors& set) {
  // Much finer than the stored int8 codes, yet small enough that dot products cannot overflow.
  constexpr double kQueryScale = 8192;
  cv::Mat1s rows;
  descriptors.convertTo(rows, CV_16S, kQueryScale);
  set.rows.push_back(rows);
}

// Stored patches are a third of a radius apart, and 41% apart in size. To match one closely, the
// query is described at three sizes, with centres on a spiral from `inner` to `outer`, snapped to
// the marked surface. Lengths are in the query's radii.
AugmentedDescriptors DescribeOnSpiral(const QueryRegion& query, int centres, float radii,
                                      float inner, float outer, const TaskContext& task) {
  constexpr int kRotations = 16;
  const LocalFrame& support = query.support;
  const int level = PatchLevel(query.pyramid, radii * support.radius);
  const Surfels marked = query.Marked(level);
  const Surfels around = query.Around(level, 0.7F);
  AugmentedDescriptors set;
  ParallelThenInOrder(
      task, "describing", marked.empty() ? 0 : static_cast<std::size_t>(centres),
      [&](std::size_t i) {
        const auto number = static_cast<float>(i);
        const float offset_radii = std::lerp(
            inner, outer, std::sqrt(number / static_cast<float>(std::max(1, centres - 1))));
        const cv::Vec3f target =
            LocalFrame{{}, 1}.Rotated(0.382F * kCircle * number).frame.x * offset_radii;
        const auto distance = [&](const Surfel& surfel) {
          const cv::Vec3f offset = support.ToLocal(surfel.at) - target;
          return SquaredNorm(offset.mul({1, 1, 0.2F})) +
                 (surfel.normal.dot(support.frame.z) > 0 ? 0.0F : 9.0F);
        };
        const cv::Vec3f centre = std::ranges::min(marked, {}, distance).at;
        const float radius =
            support.radius * radii * std::exp2((static_cast<float>((i + 1) % 3) - 1) / 6);
        Surfels surfels = around;
        std::erase_if(surfels, [&](const Surfel& it) {
          return SquaredNorm(it.at - centre) > std::pow(kPatchExtentRadii * radius, 2.0F);
        });
        // Each patch starts at another angle (golden-ratio steps), so that together they cover
        // more.
        const std::vector<LocalFrame> poses = RotationsOf(
            {Frame::Facing(centre, MeanNormal(surfels, centre, radius, support.frame.z)), radius},
            kRotations, 0.618F * number);
        const SurfelBall ball = SurfelBall::Of(surfels);
        std::vector<FeatureMap> patches;
        patches.reserve(poses.size());
        for (const LocalFrame& pose : poses)
          patches.push_back(RenderPatch(ball, LevelSpacing(level), pose));
        return [&set, poses, rows = DescribePatches(patches)] {
          set.supports.insert(set.supports.end(), poses.begin(), poses.end());
          AddRows(rows, set);
        };
      });
  return set;
}

AugmentedDescriptors DescribeSegmentSpectra(const QueryRegion& query) {
  constexpr std::size_t kSegments = 3;
  const int level = RegionLevel(query.pyramid, query.support);
  const Region region = BuildRegion(query.Marked(level), level, query.support);
  AugmentedDescriptors set{DescriptorType::kSpectra};
  for (const Segment& segment : LargestSegments(region.segments, kSegments)) {
    set.supports.push_back(SegmentSupport(segment).Transformed({{}, 1}, query.support));
    AddRows(DescribeSpectrum(segment.spectrum), set);
  }
  return set;
}

}  // namespace

std::vector<LocalFrame> RotationsOf(const LocalFrame& support, int rotations, float start) {
  std::vector<LocalFrame> poses;
  for (int i = 0; i < 2 * rotations; ++i) {
    const LocalFrame rotated =
        support.Rotated((start + static_cast<float>(i)) * kCircle / static_cast<float>(rotations));
    poses.push_back(i < rotations ? rotated : rotated.Mirrored());
  }
  return poses;
}

AugmentedDescriptors DescribeWhole(const QueryRegion& query, int centres, const TaskContext& task) {
  return DescribeOnSpiral(query, centres, 1, 0, 0.15F, task);
}

std::vector<AugmentedDescriptors> DescribeAugmented(const QueryRegion& query,
                                                    const TaskContext& task) {
  std::vector<AugmentedDescriptors> all{
      DescribeWhole(query, 9, task),
      DescribeOnSpiral(query, 12, 0.55F, 0.35F, query.extent - 0.45F, task),
      DescribeSegmentSpectra(query)};

  std::erase_if(all, [](const AugmentedDescriptors& set) { return set.supports.empty(); });
  return all;
}

}  // namespace ostraca
