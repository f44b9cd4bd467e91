#include "query/surface/retrieve.h"

#include <algorithm>
#include <mutex>
#include <numbers>

#include "base/parallel.h"
#include "matching/surface/augmented_descriptors.h"
#include "store/feature_indexes.h"

namespace ostraca {
namespace {

std::vector<Neighbour> SearchExhaustively(const Archive& archive,
                                          const std::vector<LiveObject>& all,
                                          const AugmentedDescriptors& descriptors,
                                          std::size_t count, const TaskContext& task) {
  TopK top(count);
  std::mutex mutex;
  ParallelFor(task, "comparing", all.size(), [&](std::size_t i) {
    TopK own(count);
    own.Compare(LoadVectors(archive, descriptors.type, all[i].serial), descriptors.rows);
    const std::scoped_lock lock(mutex);
    top.Merge(own);
  });
  return top.Sorted();
}

// A spectrum has no orientation, so its segment is tried at several rotations, plain and mirrored.
std::vector<LocalFrame> EnumeratePoses(const LocalFrame& stored, DescriptorType type) {
  constexpr int kRotations = 8;
  if (type == DescriptorType::kPatches) return {stored};
  std::vector<LocalFrame> poses;
  for (int i = 0; i < kRotations; ++i) {
    poses.push_back(
        stored.Rotated(2 * std::numbers::pi_v<float> * static_cast<float>(i) / kRotations));
    poses.push_back(poses.back().Mirrored());
  }
  return poses;
}

}  // namespace

SurfaceCandidates RetrieveByDescriptors(const Archive& archive,
                                        const std::vector<QueryRegion>& sides, const Scope& scope,
                                        const SurfaceRetrievalOptions& options,
                                        const TaskContext& task) {
  std::vector<std::vector<AugmentedDescriptors>> sets(sides.size());
  std::ranges::transform(sides, sets.begin(), DescribeAugmented);
  SurfaceCandidates candidates;
  for (const Kind kind : {Kind::kRelief, Kind::kSherd}) {
    const std::vector<LiveObject> all = ListInScope(archive, kind, Artefact::kShape, scope);
    const bool is_sherd = kind == Kind::kSherd;
    const std::size_t max_to_scan =
        is_sherd ? options.max_sherds_to_scan : options.max_reliefs_to_scan;
    const bool scans = options.exhaustive || (scope.only && all.size() <= max_to_scan);
    const SerialFilter is_wanted = MakeSerialFilter(all);
    for (std::size_t side = 0; side < sides.size() && !all.empty(); ++side) {
      for (const AugmentedDescriptors& descriptors : sets[side]) {
        const auto& [type, supports, rows] = descriptors;
        const bool is_spectra = type == DescriptorType::kSpectra;
        const std::size_t count =
            is_spectra ? options.num_spectra : options.num_patches / (is_sherd ? 2 : 1);
        const std::vector<Neighbour> nearest =
            scans ? SearchExhaustively(archive, all, descriptors, count, task)
                  : VectorIndex(archive, MakeIndexSpec(kind, type))
                        .NearestToAny(rows, count, is_wanted, task);
        for (float rank = 0; const auto& [id, similarity, row] : nearest) {
          const LocalFrame keypoint =
              archive.features().LoadKeypointFrame(SerialOf(id), UnpackKeypointIndex(id));
          const LocalFrame& matched = supports[static_cast<std::size_t>(row)];
          for (const LocalFrame& pose : EnumeratePoses(keypoint, type)) {
            candidates.push_back({*FindBySerial(all, SerialOf(id)), side,
                                  sides[side].support.Transformed(matched, pose),
                                  1 / (++rank * (is_spectra ? options.spectrum_rank_factor : 1))});
          }
        }
      }
    }
  }
  return candidates;
}

}  // namespace ostraca
