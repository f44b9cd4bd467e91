#include "matching/surface/augmented_descriptors.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "features/surface/surface_features.h"
#include "matching/surface/region.h"

namespace ostraca {
namespace {

constexpr float kCircle = 2 * std::numbers::pi_v<float>;

void AddRow(const cv::Mat1f& descriptor, AugmentedDescriptors& set) {
  // Much finer than the stored int8 codes, yet small enough that dot products cannot overflow.
  constexpr double kQueryScale = 8192;
  cv::Mat1s row;
  descriptor.convertTo(row, CV_16S, kQueryScale);
  set.rows.push_back(row);
}

// Describes one patch at every rotation, plain and mirrored.
void AddRotations(const QueryRegion& query, Surfels surfels, int level, const cv::Vec3f& centre,
                  float radius, AugmentedDescriptors& set) {
  constexpr int kRotations = 24;
  std::erase_if(surfels, [&](const Surfel& surfel) {
    return SquaredNorm(surfel.at - centre) > std::pow(kPatchExtentRadii * radius, 2);
  });
  const LocalFrame support{
      Frame::Facing(centre, MeanNormal(surfels, centre, radius, query.support.frame.z)), radius};
  // Each patch starts at another angle (golden-ratio steps), so that together they cover more.
  const float start = 0.618F * static_cast<float>(set.supports.size()) / (2 * kRotations);
  for (int i = 0; i < 2 * kRotations; ++i) {
    const LocalFrame rotated =
        support.Rotated((start + static_cast<float>(i)) * kCircle / kRotations);
    set.supports.push_back(i < kRotations ? rotated : rotated.Mirrored());
    AddRow(DescribePatch(RenderPatch(surfels, LevelSpacing(level), set.supports.back())), set);
  }
}

// Stored patches are a third of a radius apart, and 41% apart in size. To match one closely, the
// query is described at three sizes, with centres on a spiral from `inner` to `outer`, snapped to
// the marked surface. Lengths are in the query's radii.
AugmentedDescriptors DescribePatches(const QueryRegion& query, float radius, float inner,
                                     float outer) {
  constexpr int kCentres = 18;
  const LocalFrame& support = query.support;
  const int level = query.LevelFor(kPatchPxPerRadius / radius);
  const Surfels marked = query.Marked(level);
  const Surfels around = query.Around(level, 0.5F);
  AugmentedDescriptors set;
  for (int i = 0; i < kCentres && !marked.empty(); ++i) {
    const float offset_radii =
        std::lerp(inner, outer, std::sqrt(static_cast<float>(i) / (kCentres - 1)));
    const cv::Vec3f target =
        LocalFrame{{}, 1}.Rotated(0.382F * kCircle * static_cast<float>(i)).frame.x * offset_radii;
    const auto distance = [&](const Surfel& surfel) {
      const cv::Vec3f offset = support.ToLocal(surfel.at) - target;
      return SquaredNorm(offset.mul({1, 1, 0.2F})) +
             (surfel.normal.dot(support.frame.z) > 0 ? 0.0F : 9.0F);
    };
    AddRotations(query, around, level, std::ranges::min(marked, {}, distance).at,
                 support.radius * radius * std::exp2(static_cast<float>(i % 3 - 1) / 6), set);
  }
  return set;
}

AugmentedDescriptors DescribeSegmentSpectra(const QueryRegion& query) {
  constexpr std::size_t kSegments = 3;
  const int level = RegionLevel(query.pyramid, query.support);
  const Region region = BuildRegion(query.Marked(level), level, query.support);
  AugmentedDescriptors set{DescriptorType::kSpectra};
  for (const Segment& segment : LargestSegments(region.segments, kSegments)) {
    set.supports.push_back(SegmentSupport(segment).Transformed({{}, 1}, query.support));
    AddRow(DescribeSpectrum(segment.spectrum), set);
  }
  return set;
}

}  // namespace

std::vector<AugmentedDescriptors> DescribeAugmented(const QueryRegion& query) {
  constexpr float kPartRadii = 0.5F;
  std::vector<AugmentedDescriptors> all{
      DescribePatches(query, 1, 0, 0.17F),
      DescribePatches(query, kPartRadii, 0.35F, query.extent - 0.45F),
      DescribeSegmentSpectra(query)};
  std::erase_if(all, [](const AugmentedDescriptors& set) { return set.supports.empty(); });
  return all;
}

}  // namespace ostraca
