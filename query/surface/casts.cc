#include "query/surface/casts.h"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

#include "query/surface/retrieve.h"
#include "store/feature_indexes.h"
#include "store/index/vector_index.h"

namespace ostraca {
namespace {

constexpr std::size_t kSeedsOfProbe = 8;

// The descriptors of a probe that a cast can have: those that are not mirrored.
AugmentedDescriptors DescribeUnmirrored(const QueryRegion& probe, const TaskContext& task) {
  const AugmentedDescriptors all = DescribeWhole(probe, 3, task);
  AugmentedDescriptors kept;
  for (int row = 0; const LocalFrame& support : all.supports) {
    if (!support.IsMirrored()) {
      kept.supports.push_back(support);
      kept.rows.push_back(all.rows.row(row));
    }
    ++row;
  }
  return kept;
}

// The keypoints that a probe of the other part may match.
Vectors SelectKeypoints(const SurfacePart& part, const Keypoints3d& keypoints,
                        const Descriptors& patches) {
  Vectors vectors;
  for (int row = 0; row < patches.codes.rows; ++row) {
    const LocalFrame keypoint = UnpackKeypoint(keypoints, row);
    if (part.region
            ? cv::norm(keypoint.frame.origin - part.region->middle) > part.region->support.radius ||
                  keypoint.radius < 0.3F * part.region->support.radius
            : keypoint.radius < 0.02F)
      continue;
    vectors.ids.push_back(row);
    vectors.codes.push_back(patches.codes.row(row));
  }
  return vectors;
}

}  // namespace

CastMatch CompareSurfaces(const SurfacePart& a, const SurfacePart& b, const Keypoints3d& keypoints,
                          const Descriptors& patches, const TaskContext& task) {
  const Vectors stored = SelectKeypoints(b, keypoints, patches);
  const std::vector<QueryRegion> probes = ChooseProbes(a);
  std::vector<PatchMatch> seeds;
  for (const QueryRegion& probe : probes) {
    const AugmentedDescriptors own =
        a.region ? DescribeWhole(probe, 9, task) : DescribeUnmirrored(probe, task);
    TopK nearest(a.region ? 10 * kSeedsOfProbe : kSeedsOfProbe);
    if (!stored.ids.empty() && !own.rows.empty()) nearest.Compare(stored, own.rows);
    for (const auto& [id, similarity, row] : nearest.Sorted())
      seeds.push_back(
          {&probe, PoseAt(UnpackKeypoint(keypoints, static_cast<int>(id)), probe, own, row)});
    // A region may be smaller than any keypoint.
    if (a.region && b.region) {
      for (const LocalFrame& pose : RotationsOf(b.region->support, 24))
        seeds.push_back({&probe, pose});
    }
  }
  return MatchCast(a, b, seeds, task);
}

std::vector<Cast> FindCasts(const Archive& archive, const LiveObject& relief,
                            const TaskContext& task) {
  // A common lamp may have dozens of casts. A pose is tried if this many probes agree on it.
  constexpr std::size_t kNeighbours = 60;
  constexpr std::size_t kMinProbes = 2;
  const SerialSet others =
      SelectInScope(archive, Kind::kRelief, Artefact::kShape, {.except = relief.key});
  if (others.empty()) return {};
  const SurfacePart own{archive.features().LoadPyramid(relief.serial)};
  const std::vector<QueryRegion> probes = ChooseProbes(own);
  const VectorIndex index(archive, MakeIndexSpec(Kind::kRelief, DescriptorType::kPatches));
  std::map<std::uint64_t, std::vector<PatchMatch>> seeds;
  for (const QueryRegion& probe : probes) {
    const AugmentedDescriptors descriptors = DescribeUnmirrored(probe, task);
    std::map<std::uint64_t, int> counts;
    for (const auto& [id, similarity, row] :
         index.NearestToAny(descriptors.rows, kNeighbours, std::cref(others), task)) {
      if (++counts[SerialOf(id)] > 2) continue;
      const LocalFrame keypoint =
          archive.features().LoadKeypointFrame(SerialOf(id), UnpackKeypointIndex(id));
      seeds[SerialOf(id)].push_back({&probe, PoseAt(keypoint, probe, descriptors, row)});
    }
  }
  std::vector<Cast> casts;
  for (const auto& [serial, matches] : seeds) {
    const CastMatch match =
        MatchCast(own, {archive.features().LoadPyramid(serial)}, matches, task, kMinProbes);
    if (match.verdict != Verdict::kNone)
      casts.push_back({archive.FindLive(Kind::kRelief, Artefact::kShape, {serial}).at(0), match});
  }
  return casts;
}

}  // namespace ostraca
