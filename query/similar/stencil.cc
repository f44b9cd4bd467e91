#include "query/similar/stencil.h"

#include <algorithm>
#include <cmath>

#include "query/similar/similarity.h"

namespace ostraca {
namespace {

// How much is looked at beyond the marking, in radii: room for the warp, and the wall around it.
constexpr float kMargin = 0.3F;
// The weights of the slopes and the bend in the fit.
constexpr Quad kCompared{1, 1, 0.8F, 0};

}  // namespace

Stencil::Stencil(const Marking& marking, const StencilOptions& options)
    : options_(options), reach_(marking.reach + kMargin) {
  const float px = options.px_per_radius;
  const int level = marking.LevelFor(px);
  const View marked = Render(marking.Marked(level), SpacingAt(level), marking.disc, px, reach_);
  const View view =
      Render(marking.Around(level, kMargin), SpacingAt(level), marking.disc, px, reach_);
  const Decoration decoration(view);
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
          marked.At(column, row)[kKnown] * decoration.At(column, row)[kKnown] * (1 - out * out / 2);
      if (weight < 0.1F) continue;
      pixels_.push_back({at, weight, near(0, 0), (near(1, 0) - near(-1, 0)) * (px / 2),
                         (near(0, 1) - near(0, -1)) * (px / 2)});
      total += weight;
      energy += weight * Sum(near(0, 0) * near(0, 0));
    }
  }
  std::vector<WarpModel::Point> points;
  points.reserve(pixels_.size());
  for (Pixel& pixel : pixels_) {
    pixel.weight /= total;
    for (Quad* quad : {&pixel.value, &pixel.along_x, &pixel.along_y})
      *quad *= std::sqrt(total / energy);
    const cv::Vec3f stiffness(Sum(pixel.along_x * pixel.along_x),
                              Sum(pixel.along_x * pixel.along_y),
                              Sum(pixel.along_y * pixel.along_y));
    points.push_back({{pixel.at[0], pixel.at[1]}, stiffness * pixel.weight});
  }
  if (!points.empty()) model_ = WarpModel(points, options.node_radii);
}

std::vector<Quad> Stencil::Seen(const Square& square, const WarpModel::Warp& warp) const {
  std::vector<Quad> seen(pixels_.size());
  for (std::size_t i = 0; i < seen.size(); ++i)
    seen[i] = square.Sample(warp.places[i][0], warp.places[i][1]);
  return seen;
}

// Gauss-Newton on the correlation. The stencil's own gradients stand in for the other's, so that
// one matrix serves every step on every place.
WarpModel::Warp Stencil::Fit(const Decoration& decoration) const {
  WarpModel::Warp warp = model_.Identity();
  WarpModel::Warp best;
  float best_value = -1e9F;
  std::vector<cv::Vec2f> pulls(pixels_.size());
  for (int step = 0; step <= options_.steps; ++step) {
    const std::vector<Quad> seen = Seen(decoration, warp);
    Quad cross{};
    Quad energy{};
    for (std::size_t i = 0; i < seen.size(); ++i) {
      cross += pixels_[i].weight * seen[i] * pixels_[i].value;
      energy += pixels_[i].weight * seen[i] * seen[i];
    }
    const Quad gain = kCompared / std::sqrt(Sum(energy * kCompared * kCompared) + 1e-9F);
    const float correlation = Sum(cross * gain);
    if (correlation - warp.strain > best_value) {
      best_value = correlation - warp.strain;
      best = warp;
    }
    if (step == options_.steps) break;
    for (std::size_t i = 0; i < seen.size(); ++i) {
      const Pixel& pixel = pixels_[i];
      const Quad error = (seen[i] * gain - pixel.value * correlation) * pixel.weight;
      pulls[i] = {Sum(error * pixel.along_x), Sum(error * pixel.along_y)};
    }
    // Where the two agree only in part, the pulls are weaker by as much.
    warp = model_.Step(warp, pulls, 1 / std::max(correlation, 0.5F));
  }
  return best;
}

// Of the slopes, of the bends, and of where the edges are, in equal parts.
float Stencil::Correlation(const std::vector<Quad>& seen) const {
  struct Moments {
    Quad a{}, b{}, ab{}, aa{}, bb{};
    void Add(Quad own, Quad other, float weight) {
      a += weight * own;
      b += weight * other;
      ab += weight * own * other;
      aa += weight * own * own;
      bb += weight * other * other;
    }
    [[nodiscard]] float Correlation(Quad channels) const {
      return Sum((ab - a * b) * channels) /
             std::sqrt(std::abs(Sum((aa - a * a) * channels) * Sum((bb - b * b) * channels)) +
                       1e-12F);
    }
  };
  Moments values;
  Moments edges;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    values.Add(pixels_[i].value, seen[i], pixels_[i].weight);
    edges.Add(EdgeOf(pixels_[i].value), EdgeOf(seen[i]), pixels_[i].weight);
  }
  return (values.Correlation(Quad{1, 1, 0, 0}) + values.Correlation(Quad{0, 0, 1, 0}) +
          edges.Correlation(Quad{1, 1, 1, 0})) /
         3;
}

Laid Stencil::LayOn(const Skin& skin, const Disc& disc) const {
  // For each factor of e by which one relief is deeper than the other.
  constexpr float kDepthCost = 0.03F;
  if (pixels_.empty()) return {disc};
  const int level = skin.LevelFor(disc.radius / options_.px_per_radius);
  const View view = Render(skin.Within(level, disc.frame.origin, BallAround(disc, reach_)),
                           SpacingAt(level), disc, options_.px_per_radius, reach_);
  const Decoration decoration(view);
  const WarpModel::Warp warp = Fit(decoration);
  const std::vector<Quad> seen = Seen(decoration, warp);
  const std::vector<Quad> under = Seen(view, warp);
  std::vector<PointPair> pairs;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    if (seen[i][kKnown] < 0.9F) continue;
    pairs.push_back({pixels_[i].at,
                     {warp.places[i][0], warp.places[i][1], under[i][kHeight]},
                     pixels_[i].weight});
  }
  // With the heights, the fit also corrects the tilt from which the place was seen.
  const std::optional<Similarity> fit = FitSimilarity(pairs);
  const bool is_sound =
      fit && 3 * pairs.size() > seen.size() && std::abs(std::log(fit->Scale())) < 0.4F;
  const float deeper = std::abs(std::log((decoration.depth + 1e-4F) / (depth_ + 1e-4F)));
  return {is_sound ? fit->Within(disc) : disc,
          Correlation(seen) - warp.strain - kDepthCost * deeper};
}

}  // namespace ostraca
