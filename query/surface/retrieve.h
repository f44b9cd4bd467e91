#pragma once

#include <cstddef>
#include <vector>

#include "base/task_context.h"
#include "matching/surface/template_aligner.h"
#include "query/scope.h"
#include "store/index/vector_index.h"

namespace ostraca {

// A region of a stored object that may match the query.
struct SurfaceCandidate {
  LiveObject found;
  std::size_t side = 0;  // An index into the query's sides.
  LocalFrame support;    // The pose of that side's support on the object.
  float score = 0;       // From the latest stage.
  float agreement = 0;   // With `occlusion`, from template alignment.
  OcclusionMask occlusion;
  float fusion = 0;    // From the Bayesian fusion.
  float residual = 0;  // From ICP, in radii.
};
using SurfaceCandidates = std::vector<SurfaceCandidate>;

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
                                                      const std::vector<QueryRegion>& sides,
                                                      const Scope& scope,
                                                      const SurfaceRetrievalOptions& options,
                                                      const TaskContext& task);

}  // namespace ostraca
