#pragma once

#include <cstddef>
#include <vector>

#include "base/task_context.h"
#include "matching/surface/augmented_descriptors.h"
#include "query/scope.h"
#include "query/surface/query.h"
#include "store/index/top_k.h"

namespace ostraca {

struct SurfaceRetrievalOptions {
  // Neighbours for each set of patch descriptors, among reliefs. Sherds give half as many.
  std::size_t num_patches = 0;
  // Spectra are far less distinctive than patches, so they give few candidates, which rank late.
  std::size_t num_spectra = 3;
  float spectrum_rank_factor = 16;
  // A search limited to this few objects compares their descriptors directly, which is faster than
  // reading the index of the whole archive.
  std::size_t max_reliefs_to_scan = 2;
  std::size_t max_sherds_to_scan = 200;
  bool exhaustive = false;
};

// A candidate for each stored keypoint that is among the nearest neighbours of the query's
// descriptors. Similarities are not comparable between sets, so the score is the reciprocal rank.
[[nodiscard]] SurfaceCandidates RetrieveByDescriptors(const Archive& archive,
                                                      const SimilarQuery& query, const Scope& scope,
                                                      const SurfaceRetrievalOptions& options,
                                                      const TaskContext& task);

// The pose of a query's support, if its descriptor in `row` matches a keypoint.
[[nodiscard]] inline LocalFrame PoseAt(const LocalFrame& keypoint, const QueryRegion& query,
                                       const AugmentedDescriptors& descriptors, int row) {
  return query.support.Transformed(descriptors.supports[static_cast<std::size_t>(row)], keypoint);
}

}  // namespace ostraca
