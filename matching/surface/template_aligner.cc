#include "matching/surface/template_aligner.h"

#include <algorithm>

#include "geometry/sim3.h"

namespace ostraca {
namespace {

// How far the images extend beyond the query, in radii: room for the warp and the high-pass filter.
constexpr float kMargin = 0.3F;
// The weights of the two slopes and the curvature.
constexpr Float4 kChannelWeights{1, 1, 0.8F, 0};

// Clears the pixels beyond the break.
NormalMap ApplyOcclusion(NormalMap normals, OcclusionMask occlusion, float extent) {
  for (int row = 0; row < normals.side && !occlusion.IsNone(); ++row) {
    for (int column = 0; column < normals.side; ++column) {
      if (occlusion.Distance(normals.Coordinate(column), normals.Coordinate(row)) > 0.22F * extent)
        normals.At(column, row) = Float4{};
    }
  }
  return normals;
}

// Bit i is set if the point is visible under occlusion mask i, and well clear of its break.
unsigned VisibilityBits(const cv::Vec3f& at, float extent) {
  unsigned bits = 0;
  for (unsigned index = 0; index < OcclusionMask::kCount; ++index) {
    if (OcclusionMask{index}.Distance(at[0], at[1]) < 0.1F * extent) bits |= 1U << index;
  }
  return bits;
}

std::vector<Float4> SampleWarped(const PatchImage& image, const WarpModel::Warp& warp) {
  std::vector<Float4> warped(warp.positions.size());
  for (std::size_t i = 0; i < warped.size(); ++i)
    warped[i] = image.Sample(warp.positions[i][0], warp.positions[i][1]);
  return warped;
}

}  // namespace

TemplateAligner::TemplateAligner(const QueryRegion& query, const TemplateAlignerOptions& options)
    : options_(options), extent_(query.extent + kMargin) {
  const float px = options.px_per_radius;
  const int level = query.LevelFor(px);
  const NormalMap marked = RenderNormalMap(SurfelBall::Of(query.Marked(level)), LevelSpacing(level),
                                           query.support, px, extent_);
  const NormalMap normals = RenderNormalMap(SurfelBall::Of(query.Around(level, kMargin)),
                                            LevelSpacing(level), query.support, px, extent_);
  const DetailMap detail(ApplyOcclusion(normals, options.occlusion, query.extent));
  depth_ = detail.depth;
  float total = 0;
  float energy = 1e-9F;
  for (int row = 1; row + 1 < normals.side; ++row) {
    for (int column = 1; column + 1 < normals.side; ++column) {
      const cv::Vec3f at(normals.Coordinate(column), normals.Coordinate(row),
                         normals.At(column, row)[kHeight]);
      const auto pixel_at = [&](int right, int down) {
        return detail.At(column + right, row + down) * kChannelWeights;
      };
      // Weights fall towards the rim, which is the likeliest to belong to a neighbouring motif.
      const float distance = std::hypot(at[0], at[1]) / query.extent;
      const float weight = marked.At(column, row)[kMask] * detail.At(column, row)[kMask] *
                           (1 - distance * distance / 2);
      if (weight < 0.1F) continue;
      pixels_.push_back({at, weight, pixel_at(0, 0), (pixel_at(1, 0) - pixel_at(-1, 0)) * (px / 2),
                         (pixel_at(0, 1) - pixel_at(0, -1)) * (px / 2)});
      total += weight;
      energy += weight * Sum(pixel_at(0, 0) * pixel_at(0, 0));
    }
  }
  for (Pixel& pixel : pixels_) {
    const unsigned bits = options.search_occlusion ? VisibilityBits(pixel.at, query.extent) : 1;
    pixel.group =
        static_cast<std::size_t>(std::ranges::find(visibility_, bits) - visibility_.begin());
    if (pixel.group == visibility_.size()) visibility_.push_back(bits);
  }
  std::ranges::stable_sort(pixels_, {}, &Pixel::group);
  std::vector<WarpModel::Point> points;
  points.reserve(pixels_.size());
  for (Pixel& pixel : pixels_) {
    pixel.weight /= total;
    for (Float4* channels : {&pixel.value, &pixel.gradient_x, &pixel.gradient_y})
      *channels *= std::sqrt(total / energy);
    const cv::Vec3f hessian(Sum(pixel.gradient_x * pixel.gradient_x),
                            Sum(pixel.gradient_x * pixel.gradient_y),
                            Sum(pixel.gradient_y * pixel.gradient_y));
    points.push_back({{pixel.at[0], pixel.at[1]}, hessian * pixel.weight});
  }
  if (!points.empty()) model_ = WarpModel(points, options.node_spacing_radii);
}

TemplateAligner::Overlap TemplateAligner::BestOverlap(const std::vector<Float4>& warped) const {
  // A mask must leave this fraction of the template's energy. It gets a bonus, since a break biases
  // the alignment until it is masked, and so lowers the correlation.
  constexpr float kMinEnergyFraction = 0.3F;
  constexpr float kOcclusionBonus = 0.1F;
  // For each group: the cross product, the template's energy and the candidate's.
  std::vector<Float4> sums(visibility_.size());
  for (std::size_t group = 0, i = 0; group < sums.size(); ++group) {
    std::array<Float4, 3> products{};
    for (; i < warped.size() && pixels_[i].group == group; ++i) {
      const Float4 own = pixels_[i].value;
      const Float4 other = warped[i] * kChannelWeights;
      products[0] += own * pixels_[i].weight * other;
      products[1] += own * pixels_[i].weight * own;
      products[2] += other * pixels_[i].weight * other;
    }
    sums[group] = Float4{Sum(products[0]), Sum(products[1]), Sum(products[2]), 0};
  }
  Overlap best;
  float best_score = -1e9F;
  for (OcclusionMask occlusion; occlusion.index < OcclusionMask::kCount; ++occlusion.index) {
    Float4 sum{};
    for (std::size_t group = 0; group < sums.size(); ++group)
      sum += sums[group] * static_cast<float>(IsVisible(occlusion, group));
    const float correlation = sum[0] / std::sqrt(sum[1] * sum[2] + 1e-12F);
    const float score =
        occlusion.PenalizedScore(correlation) + (occlusion.IsNone() ? 0 : kOcclusionBonus);
    if (sum[1] < kMinEnergyFraction || score <= best_score) continue;
    best_score = score;
    best = {occlusion, correlation, std::sqrt(sum[1] / (sum[2] + 1e-9F))};
  }
  return best;
}

// Gauss-Newton on the correlation. As in inverse-compositional alignment, the template's gradients
// replace the candidate's, so one Hessian serves every iteration of every candidate.
WarpModel::Warp TemplateAligner::FitWarp(const DetailMap& detail) const {
  WarpModel::Warp warp = model_.Identity();
  WarpModel::Warp best = warp;
  float best_value = -1e9F;
  std::vector<cv::Vec2f> gradients(pixels_.size());
  for (int iteration = 0; iteration <= options_.iterations; ++iteration) {
    const std::vector<Float4> warped = SampleWarped(detail, warp);
    const auto [occlusion, correlation, gain] = BestOverlap(warped);
    if (const float value = occlusion.PenalizedScore(correlation) - warp.penalty;
        value > best_value) {
      best_value = value;
      best = warp;
    }
    if (iteration == options_.iterations) break;
    for (std::size_t i = 0; i < warped.size(); ++i) {
      const Pixel& pixel = pixels_[i];
      const float weight = IsVisible(occlusion, pixel.group) ? pixel.weight : 0;
      const Float4 error =
          (warped[i] * kChannelWeights * gain - pixel.value * correlation) * weight;
      gradients[i] = {Sum(error * pixel.gradient_x), Sum(error * pixel.gradient_y)};
    }
    // Gradients shrink in proportion to the correlation, so the step is lengthened to compensate.
    warp =
        model_.Step(warp, gradients, (occlusion.IsNone() ? 1 : 1.2F) / std::max(correlation, 0.5F));
  }
  return best;
}

// The mean of three normalised cross-correlations: of slopes, curvatures and edge tensors.
float TemplateAligner::Correlation(const std::vector<Float4>& warped,
                                   OcclusionMask occlusion) const {
  struct Moments {
    Float4 a{}, b{}, ab{}, aa{}, bb{};
    void Add(Float4 own, Float4 other, float weight) {
      a += weight * own;
      b += weight * other;
      ab += weight * own * other;
      aa += weight * own * own;
      bb += weight * other * other;
    }
    [[nodiscard]] float Correlation(Float4 channels) const {
      return Sum((ab - a * b) * channels) /
             std::sqrt(std::abs(Sum((aa - a * a) * channels) * Sum((bb - b * b) * channels)) +
                       1e-12F);
    }
  };
  Moments values;
  Moments edges;
  float total = 0;
  for (const Pixel& pixel : pixels_) total += IsVisible(occlusion, pixel.group) ? pixel.weight : 0;
  for (std::size_t i = 0; i < warped.size(); ++i) {
    if (!IsVisible(occlusion, pixels_[i].group)) continue;
    values.Add(pixels_[i].value, warped[i], pixels_[i].weight / total);
    edges.Add(EdgeTensor(pixels_[i].value), EdgeTensor(warped[i]), pixels_[i].weight / total);
  }
  return (values.Correlation(Float4{1, 1, 0, 0}) + values.Correlation(Float4{0, 0, 1, 0}) +
          edges.Correlation(Float4{1, 1, 1, 0})) /
         3;
}

AlignmentResult TemplateAligner::Align(const SurfelPyramid& pyramid,
                                       const LocalFrame& support) const {
  // Per factor of e between the depths of the two carvings.
  constexpr float kDepthCost = 0.03F;
  // Higher than in FitWarp: a variant should still be aligned, but an exact copy should rank first.
  constexpr float kWarpCost = 3;
  if (pixels_.empty()) return {support};
  const int level = pyramid.LevelFor(support.radius / options_.px_per_radius);
  const NormalMap normals =
      RenderNormalMap(pyramid.Ball(level, support.frame.origin, BoundingRadius(support, extent_)),
                      LevelSpacing(level), support, options_.px_per_radius, extent_);
  const DetailMap detail(ApplyOcclusion(normals, options_.occlusion, extent_ - kMargin));
  const WarpModel::Warp warp = FitWarp(detail);
  const std::vector<Float4> warped = SampleWarped(detail, warp);
  const std::vector<Float4> warped_normals = SampleWarped(normals, warp);
  const OcclusionMask occlusion = BestOverlap(warped).occlusion;
  std::vector<PointPair> pairs;
  for (std::size_t i = 0; i < warped.size(); ++i) {
    if (warped[i][kMask] < 0.9F || !IsVisible(occlusion, pixels_[i].group)) continue;
    pairs.push_back({pixels_[i].at,
                     {warp.positions[i][0], warp.positions[i][1], warped_normals[i][kHeight]},
                     pixels_[i].weight});
  }
  // Including the heights also corrects the tilt of the candidate's frame.
  const std::optional<Sim3> fit = EstimateSim3(pairs);
  const bool is_plausible =
      fit && 4 * pairs.size() > warped.size() && std::abs(std::log(fit->Scale())) < 0.4F;
  const float log_depth_ratio = std::abs(std::log((detail.depth + 1e-4F) / (depth_ + 1e-4F)));
  const OcclusionMask compared = options_.search_occlusion ? occlusion : options_.occlusion;
  return {is_plausible ? fit->Apply(support) : support,
          compared.PenalizedScore(Correlation(warped, occlusion)) - kWarpCost * warp.penalty -
              kDepthCost * log_depth_ratio,
          compared};
}

}  // namespace ostraca
