#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "matching/surface/template_aligner.h"
#include "store/archive.h"

namespace ostraca {

// A region of a stored object.
struct StoredPlace {
  std::uint64_t key = 0;
  LocalFrame support;
};

struct SimilarQuery {
  std::vector<QueryRegion> sides;
  // More examples of what is wanted, and examples of what is not.
  std::vector<QueryRegion> like;
  std::vector<QueryRegion> unlike;
  // Where all of those were marked. They are never hits.
  std::vector<StoredPlace> marked;
  // If set, the least and the greatest radius of a hit on each object, by key, in its file's units.
  std::optional<std::map<std::uint64_t, cv::Vec2d>> radii;

  // The sides, and then the examples that are like them.
  [[nodiscard]] std::size_t NumTemplates() const { return sides.size() + like.size(); }
  [[nodiscard]] const QueryRegion& Template(std::size_t index) const {
    return index < sides.size() ? sides[index] : like[index - sides.size()];
  }
};

// A region of a stored object that may match the query.
struct SurfaceCandidate {
  LiveObject found;
  std::size_t side = 0;           // The index of a template of the query.
  LocalFrame support;             // The pose of that template's support on the object.
  float score = 0;                // From the latest stage.
  std::optional<float> likeness;  // See LikenessScorer.
  float against = 0;              // What the likeness has lost to counter-examples.
  float agreement = 0;            // With `occlusion`, from template alignment.
  OcclusionMask occlusion;
  std::optional<float> fusion;  // From the Bayesian fusion.
  float residual = 0;           // From ICP, in radii.
  std::optional<double> e_value;

  [[nodiscard]] float Evidence() const { return (agreement + likeness.value_or(agreement)) / 2; }
};
using SurfaceCandidates = std::vector<SurfaceCandidate>;

using Pyramids = std::map<std::uint64_t, SurfelPyramid>;  // Of the candidates, by serial.

}  // namespace ostraca
