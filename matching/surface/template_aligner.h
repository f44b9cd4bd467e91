#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include "features/surface/normal_map.h"
#include "matching/surface/query_region.h"
#include "matching/surface/warp_model.h"

namespace ostraca {

// The hypothesis that the query or the candidate is broken along a straight line: a half-plane in
// one of twelve directions is missing. Index 0 means that nothing is.
struct OcclusionMask {
  static constexpr unsigned kCount = 13;

  unsigned index = 0;

  [[nodiscard]] bool IsNone() const { return index == 0; }

  // The signed distance towards the break, in radii. At 0.26 a break removes a third of a circle.
  [[nodiscard]] float Distance(float x, float y) const {
    if (IsNone()) return -1e9F;
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(index) / (kCount - 1);
    return x * std::cos(angle) + y * std::sin(angle);
  }

  // A smaller area correlates more easily by chance, so its error counts for more.
  [[nodiscard]] float PenalizedScore(float correlation) const {
    return IsNone() ? correlation : 1 - 1.1F * (1 - correlation);
  }
};

struct TemplateAlignerOptions {
  float px_per_radius = 0;
  // Of the warp's nodes. With 0, the warp is affine.
  float node_spacing_radii = 0;
  int iterations = 0;
  // If true, try the 12 half-plane occlusion masks and keep the best, if any helps. If false, apply
  // `occlusion` to both patches before filtering, so that the break does not disturb the rest.
  bool search_occlusion = false;
  OcclusionMask occlusion;
};

struct AlignmentResult {
  LocalFrame support;  // Moved by the similarity transform closest to the warp.
  // The correlation, less penalties for the warp and for unequal depth: 1 for an exact copy.
  float agreement = 0;
  OcclusionMask occlusion;  // The mask that was applied.
};

// Dense alignment of a query's DetailMap to many candidates, in the manner of Lucas and Kanade
// (1981), maximising correlation as ECC does (Evangelidis and Psarakis 2008). Thread-safe.
class TemplateAligner {
 public:
  TemplateAligner(const QueryRegion& query, const TemplateAlignerOptions& options);

  // Refines a candidate's pose, starting from `support`, and scores it.
  [[nodiscard]] AlignmentResult Align(const SurfelPyramid& pyramid,
                                      const LocalFrame& support) const;

 private:
  struct Pixel {
    cv::Vec3f at;
    float weight = 0;   // They sum to 1.
    Float4 value;       // Scaled so that the mean square is 1.
    Float4 gradient_x;  // Per radius.
    Float4 gradient_y;
    std::size_t group = 0;  // An index into `visibility_`.
  };

  struct Overlap {
    OcclusionMask occlusion;
    float correlation = 0;
    float gain = 0;  // Scales the candidate's contrast to the template's.
  };

  [[nodiscard]] bool IsVisible(OcclusionMask occlusion, std::size_t group) const {
    return (visibility_[group] >> occlusion.index & 1U) != 0;
  }
  [[nodiscard]] Overlap BestOverlap(const std::vector<Float4>& warped) const;

  [[nodiscard]] WarpModel::Warp FitWarp(const DetailMap& detail) const;
  [[nodiscard]] float Correlation(const std::vector<Float4>& warped, OcclusionMask occlusion) const;

  TemplateAlignerOptions options_;
  float extent_;
  float depth_ = 0;
  std::vector<Pixel> pixels_;
  // Pixels are grouped by the occlusion masks that leave them visible: a bit for each mask.
  std::vector<unsigned> visibility_;
  WarpModel model_;
};

}  // namespace ostraca
