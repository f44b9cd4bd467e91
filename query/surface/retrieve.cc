#include "query/surface/retrieve.h"

#include <algorithm>
#include <functional>
#include <map>
#include <mutex>

#include "base/parallel.h"
#include "store/feature_indexes.h"
#include "store/index/vector_index.h"

namespace ostraca {
namespace {

std::vector<Neighbour> SearchExhaustively(const Archive& archive,
                                          const std::vector<std::uint64_t>& serials,
                                          const AugmentedDescriptors& descriptors,
                                          std::size_t count, const TaskContext& task) {
  TopK top(count);
  std::mutex mutex;
  ParallelFor(task, "comparing", serials.size(), [&](std::size_t i) {
    TopK own(count);
    own.Compare(LoadVectors(archive, descriptors.type, serials[i]), descriptors.rows);
    const std::scoped_lock lock(mutex);
    top.Merge(own);
  });
  return top.Sorted();
}

}  // namespace

SurfaceCandidates RetrieveByDescriptors(const Archive& archive, const SimilarQuery& query,
                                        const Scope& scope, const SurfaceRetrievalOptions& options,
                                        const TaskContext& task) {
  std::vector<std::vector<AugmentedDescriptors>> sets;
  sets.reserve(query.NumTemplates());
  for (const QueryRegion& side : query.sides) sets.push_back(DescribeAugmented(side, task));
  for (const QueryRegion& example : query.like) sets.push_back({DescribeWhole(example, 3, task)});
  SurfaceCandidates candidates;
  for (const Kind kind : {Kind::kRelief, Kind::kSherd}) {
    const SerialSet all = SelectInScope(archive, kind, Artefact::kShape, scope);
    const bool is_sherd = kind == Kind::kSherd;
    const std::size_t max_to_scan =
        is_sherd ? options.max_sherds_to_scan : options.max_reliefs_to_scan;
    const bool scans = options.exhaustive || (scope.only && all.size() <= max_to_scan);
    std::map<std::uint64_t, LiveObject> objects;
    const auto find_object = [&](std::uint64_t serial) {
      if (!objects.contains(serial))
        objects[serial] = archive.FindLive(kind, Artefact::kShape, {serial}).at(0);
      return objects[serial];
    };
    for (std::size_t side = 0; side < sets.size() && !all.empty(); ++side) {
      for (const AugmentedDescriptors& descriptors : sets[side]) {
        const auto& [type, supports, rows] = descriptors;
        const bool is_spectra = type == DescriptorType::kSpectra;
        const std::size_t count =
            is_spectra ? options.num_spectra : options.num_patches / (is_sherd ? 2 : 1);
        const std::vector<Neighbour> nearest =
            scans ? SearchExhaustively(archive, all.List(), descriptors, count, task)
                  : VectorIndex(archive, MakeIndexSpec(kind, type))
                        .NearestToAny(rows, count, std::cref(all), task);
        for (float rank = 0; const auto& [id, similarity, row] : nearest) {
          const LocalFrame keypoint =
              archive.features().LoadKeypointFrame(SerialOf(id), UnpackKeypointIndex(id));
          // A spectrum has no orientation.
          for (const LocalFrame& pose :
               is_spectra ? RotationsOf(keypoint, 8) : std::vector{keypoint}) {
            candidates.push_back({find_object(SerialOf(id)), side,
                                  PoseAt(pose, query.Template(side), descriptors, row),
                                  1 / (++rank * (is_spectra ? options.spectrum_rank_factor : 1))});
          }
        }
      }
    }
  }
  return candidates;
}

}  // namespace ostraca
