#include "matching/surface/augmented_descriptors.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "features/surface/surface_features.h"
#include "matching/surface/region.h"

namespace ostraca {
namespace {

constexpr float kCircle = 2 * std::numbers::pi_v<float>;

void AddRow(const cv::Mat1f& descriptor, AugmentedDescriptors& looks) {
  // Far finer than the stored bytes, and far from any overflow of their products.
  constexpr double kLevelsPerUnit = 8192;
  cv::Mat1s row;
  descriptor.convertTo(row, CV_16S, kLevelsPerUnit);
  looks.rows.push_back(row);
}

// Adds a disc at every turn, and in a mirror.
void AddTurns(const QueryRegion& marking, Surfels surfels, int level, const cv::Vec3f& centre,
              float radius, AugmentedDescriptors& looks) {
  constexpr int kTurns = 24;
  std::erase_if(surfels, [&](const Surfel& surfel) {
    return Squared(surfel.at - centre) > std::pow(kPatchBallRadii * radius, 2);
  });
  const LocalFrame disc{
      Frame::Facing(centre, MeanNormal(surfels, centre, radius, marking.disc.frame.z)), radius};
  // Each disc starts at another turn, so that together they leave smaller gaps.
  const float start = 0.618F * static_cast<float>(looks.discs.size()) / (2 * kTurns);
  for (int i = 0; i < 2 * kTurns; ++i) {
    const LocalFrame turned = disc.Turned((start + static_cast<float>(i)) * kCircle / kTurns);
    looks.discs.push_back(i < kTurns ? turned : turned.Mirrored());
    AddRow(DescribePatch(PatchDecoration(surfels, SpacingAt(level), looks.discs.back())), looks);
  }
}

// Stored patches are a third of a radius apart, and 41% apart in size. The query makes up for that
// with discs in three sizes, whose centres wind outwards from `inner` to `outer`. Lengths are in
// the marking's radii, and centres are moved onto what is marked.
AugmentedDescriptors PatchesAround(const QueryRegion& marking, float radius, float inner,
                                   float outer) {
  constexpr int kDiscs = 18;
  const LocalFrame& disc = marking.disc;
  const int level = marking.LevelFor(kPatchPxPerRadius / radius);
  const Surfels marked = marking.Marked(level);
  const Surfels around = marking.Around(level, 0.5F);
  AugmentedDescriptors looks;
  for (int i = 0; i < kDiscs && !marked.empty(); ++i) {
    const float out = std::lerp(inner, outer, std::sqrt(static_cast<float>(i) / (kDiscs - 1)));
    const cv::Vec3f wanted =
        LocalFrame{{}, 1}.Turned(0.382F * kCircle * static_cast<float>(i)).frame.x * out;
    const auto distance = [&](const Surfel& surfel) {
      const cv::Vec3f offset = disc.ToLocal(surfel.at) - wanted;
      return Squared(offset.mul({1, 1, 0.2F})) +
             (surfel.normal.dot(disc.frame.z) > 0 ? 0.0F : 9.0F);
    };
    AddTurns(marking, around, level, std::ranges::min(marked, {}, distance).at,
             disc.radius * radius * std::exp2(static_cast<float>(i % 3 - 1) / 6), looks);
  }
  return looks;
}

AugmentedDescriptors Spectra(const QueryRegion& marking) {
  constexpr std::size_t kSegments = 3;
  const int level = RegionLevel(marking.pyramid, marking.disc);
  std::vector<Segment> segments = RegionOf(marking.Marked(level), level, marking.disc).segments;
  std::ranges::stable_sort(segments, std::greater(), &Segment::area);
  segments.resize(std::min(segments.size(), kSegments));
  AugmentedDescriptors looks{DescriptorType::kSpectra};
  for (const Segment& segment : segments) {
    looks.discs.push_back(DiscOf(segment).Transformed({{}, 1}, marking.disc));
    AddRow(DescribeSpectrum(segment.spectrum), looks);
  }
  return looks;
}

}  // namespace

std::vector<AugmentedDescriptors> DescribeAtManyPoses(const QueryRegion& marking) {
  constexpr float kPartRadii = 0.5F;
  std::vector<AugmentedDescriptors> all{
      PatchesAround(marking, 1, 0, 0.17F),
      PatchesAround(marking, kPartRadii, 0.35F, marking.reach - 0.45F), Spectra(marking)};
  std::erase_if(all, [](const AugmentedDescriptors& looks) { return looks.discs.empty(); });
  return all;
}

}  // namespace ostraca
