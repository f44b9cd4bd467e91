#include "matching/surface/template_aligner.h"

#include <algorithm>
#include <cmath>

#include "geometry/sim3.h"

namespace ostraca {
namespace {

// How much is looked at beyond the marking, in radii: room for the warp, and the wall around it.
constexpr float kMargin = 0.3F;
// The weights of the slopes and the bend in the fit.
constexpr Float4 kCompared{1, 1, 0.8F, 0};

// The view as if its surface ended at a remnant's break.
NormalMap Cut(NormalMap view, OcclusionMask remnant, float reach) {
  for (int row = 0; row < view.side && !remnant.IsWhole(); ++row) {
    for (int column = 0; column < view.side; ++column) {
      if (remnant.Towards(view.Coordinate(column), view.Coordinate(row)) > 0.22F * reach)
        view.At(column, row) = Float4{};
    }
  }
  return view;
}

// A bit for each remnant that holds a place well clear of its break.
unsigned RemnantsAt(const cv::Vec3f& at, float reach) {
  unsigned bits = 0;
  for (unsigned number = 0; number < OcclusionMask::kCount; ++number) {
    if (OcclusionMask{number}.Towards(at[0], at[1]) < 0.1F * reach) bits |= 1U << number;
  }
  return bits;
}

}  // namespace

TemplateAligner::TemplateAligner(const QueryRegion& marking, const StencilOptions& options)
    : options_(options), reach_(marking.reach + kMargin) {
  const float px = options.px_per_radius;
  const int level = marking.LevelFor(px);
  const NormalMap marked =
      Render(marking.Marked(level), SpacingAt(level), marking.disc, px, reach_);
  const NormalMap view =
      Render(marking.Around(level, kMargin), SpacingAt(level), marking.disc, px, reach_);
  const DetailMap decoration(Cut(view, options.remnant, marking.reach));
  depth_ = decoration.depth;
  float total = 0;
  float energy = 1e-9F;
  for (int row = 1; row + 1 < view.side; ++row) {
    for (int column = 1; column + 1 < view.side; ++column) {
      const cv::Vec3f at(view.Coordinate(column), view.Coordinate(row),
                         view.At(column, row)[kHeight]);
      const auto near = [&](int right, int down) {
        return decoration.At(column + right, row + down) * kCompared;
      };
      // The rim of what people mark is the likeliest part to be a neighbour's.
      const float out = std::hypot(at[0], at[1]) / marking.reach;
      const float weight =
          marked.At(column, row)[kMask] * decoration.At(column, row)[kMask] * (1 - out * out / 2);
      if (weight < 0.1F) continue;
      pixels_.push_back({at, weight, near(0, 0), (near(1, 0) - near(-1, 0)) * (px / 2),
                         (near(0, 1) - near(0, -1)) * (px / 2)});
      total += weight;
      energy += weight * Sum(near(0, 0) * near(0, 0));
    }
  }
  for (Pixel& pixel : pixels_) {
    const unsigned bits = options.search_occlusion ? RemnantsAt(pixel.at, marking.reach) : 1;
    pixel.cell = static_cast<std::size_t>(std::ranges::find(cells_, bits) - cells_.begin());
    if (pixel.cell == cells_.size()) cells_.push_back(bits);
  }
  std::vector<WarpModel::Point> points;
  points.reserve(pixels_.size());
  for (Pixel& pixel : pixels_) {
    pixel.weight /= total;
    for (Float4* quad : {&pixel.value, &pixel.along_x, &pixel.along_y})
      *quad *= std::sqrt(total / energy);
    const cv::Vec3f stiffness(Sum(pixel.along_x * pixel.along_x),
                              Sum(pixel.along_x * pixel.along_y),
                              Sum(pixel.along_y * pixel.along_y));
    points.push_back({{pixel.at[0], pixel.at[1]}, stiffness * pixel.weight});
  }
  if (!points.empty()) model_ = WarpModel(points, options.node_radii);
}

std::vector<Float4> TemplateAligner::Seen(const PatchImage& square,
                                          const WarpModel::AlignmentWarp& warp) const {
  std::vector<Float4> seen(pixels_.size());
  for (std::size_t i = 0; i < seen.size(); ++i)
    seen[i] = square.Sample(warp.places[i][0], warp.places[i][1]);
  return seen;
}

TemplateAligner::Overlap TemplateAligner::BestOverlap(const std::vector<Float4>& seen) const {
  // A remnant must show this share of the decoration. It has a head start, since a break pulls the
  // fit off its place until it is left out.
  constexpr float kLeastShare = 0.3F;
  constexpr float kHeadStart = 0.1F;
  // Of the product, and of the square of each.
  std::vector<Float4> sums(cells_.size());
  for (std::size_t i = 0; i < seen.size(); ++i) {
    const Float4 own = pixels_[i].value;
    const Float4 other = seen[i] * kCompared;
    sums[pixels_[i].cell] +=
        pixels_[i].weight * Float4{Sum(own * other), Sum(own * own), Sum(other * other), 0};
  }
  Overlap best;
  float best_worth = -1e9F;
  for (OcclusionMask remnant; remnant.number < OcclusionMask::kCount; ++remnant.number) {
    Float4 sum{};
    for (std::size_t cell = 0; cell < sums.size(); ++cell) {
      if (Holds(remnant, cell)) sum += sums[cell];
    }
    const float correlation = sum[0] / std::sqrt(sum[1] * sum[2] + 1e-12F);
    const float worth = remnant.PenalizedScore(correlation) + (remnant.IsWhole() ? 0 : kHeadStart);
    if (sum[1] < kLeastShare || worth <= best_worth) continue;
    best_worth = worth;
    best = {remnant, correlation, std::sqrt(sum[1] / (sum[2] + 1e-9F))};
  }
  return best;
}

// Gauss-Newton on the correlation. The stencil's own gradients stand in for the other's, so that
// one matrix serves every step on every place.
WarpModel::AlignmentWarp TemplateAligner::Fit(const DetailMap& decoration) const {
  WarpModel::AlignmentWarp warp = model_.Identity();
  WarpModel::AlignmentWarp best = warp;
  float best_value = -1e9F;
  std::vector<cv::Vec2f> pulls(pixels_.size());
  for (int step = 0; step <= options_.steps; ++step) {
    const std::vector<Float4> seen = Seen(decoration, warp);
    const auto [remnant, correlation, gain] = BestOverlap(seen);
    if (const float value = remnant.PenalizedScore(correlation) - warp.strain; value > best_value) {
      best_value = value;
      best = warp;
    }
    if (step == options_.steps) break;
    for (std::size_t i = 0; i < seen.size(); ++i) {
      const Pixel& pixel = pixels_[i];
      const float weight = Holds(remnant, pixel.cell) ? pixel.weight : 0;
      const Float4 error = (seen[i] * kCompared * gain - pixel.value * correlation) * weight;
      pulls[i] = {Sum(error * pixel.along_x), Sum(error * pixel.along_y)};
    }
    // Where the two agree only in part, the pulls are weaker by as much.
    warp = model_.Step(warp, pulls, (remnant.IsWhole() ? 1 : 1.2F) / std::max(correlation, 0.5F));
  }
  return best;
}

// Of the slopes, of the bends, and of where the edges are, in equal parts.
float TemplateAligner::Correlation(const std::vector<Float4>& seen, OcclusionMask remnant) const {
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
  for (const Pixel& pixel : pixels_) total += Holds(remnant, pixel.cell) ? pixel.weight : 0;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    if (!Holds(remnant, pixels_[i].cell)) continue;
    values.Add(pixels_[i].value, seen[i], pixels_[i].weight / total);
    edges.Add(EdgeOf(pixels_[i].value), EdgeOf(seen[i]), pixels_[i].weight / total);
  }
  return (values.Correlation(Float4{1, 1, 0, 0}) + values.Correlation(Float4{0, 0, 1, 0}) +
          edges.Correlation(Float4{1, 1, 1, 0})) /
         3;
}

AlignmentResult TemplateAligner::Align(const SurfelPyramid& pyramid, const LocalFrame& disc) const {
  // For each factor of e by which one relief is deeper than the other.
  constexpr float kDepthCost = 0.03F;
  // Dearer than in the fit: another hand should be aligned, but a cast should come first.
  constexpr float kStrainCost = 3;
  if (pixels_.empty()) return {disc};
  const int level = pyramid.LevelFor(disc.radius / options_.px_per_radius);
  const NormalMap view = Render(pyramid.Within(level, disc.frame.origin, BallAround(disc, reach_)),
                                SpacingAt(level), disc, options_.px_per_radius, reach_);
  const DetailMap decoration(Cut(view, options_.remnant, reach_ - kMargin));
  const WarpModel::AlignmentWarp warp = Fit(decoration);
  const std::vector<Float4> seen = Seen(decoration, warp);
  const std::vector<Float4> under = Seen(view, warp);
  const OcclusionMask remnant = BestOverlap(seen).remnant;
  std::vector<PointPair> pairs;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    if (seen[i][kMask] < 0.9F || !Holds(remnant, pixels_[i].cell)) continue;
    pairs.push_back({pixels_[i].at,
                     {warp.places[i][0], warp.places[i][1], under[i][kHeight]},
                     pixels_[i].weight});
  }
  // With the heights, the fit also corrects the tilt from which the place was seen.
  const std::optional<Sim3> fit = EstimateSim3(pairs);
  const bool is_sound =
      fit && 4 * pairs.size() > seen.size() && std::abs(std::log(fit->Scale())) < 0.4F;
  const float deeper = std::abs(std::log((decoration.depth + 1e-4F) / (depth_ + 1e-4F)));
  const OcclusionMask compared = options_.search_occlusion ? remnant : options_.remnant;
  return {is_sound ? fit->Within(disc) : disc,
          compared.PenalizedScore(Correlation(seen, remnant)) - kStrainCost * warp.strain -
              kDepthCost * deeper,
          compared};
}

}  // namespace ostraca
