#include "features/surface/normal_map.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ostraca {
namespace {

// A running mean along one line, over `half` pixels each way and a share of the next.
void BoxLine(const Float4* from, Float4* to, int count, std::ptrdiff_t stride, float half) {
  const auto whole = static_cast<int>(half);
  const float share = half - static_cast<float>(whole);
  const float scale = 1 / (2 * half + 1);
  const auto at = [&](int i) { return i >= 0 && i < count ? from[i] : Float4{}; };
  Float4 sum{};
  for (int i = 0; i <= whole; ++i) sum += at(i);
  for (int i = 0; i < count; ++i) {
    const Float4 next = at(i + whole + 1);
    to[i * stride] = (sum + (at(i - whole - 1) + next) * share) * scale;
    sum += next - at(i - whole);
  }
}

float Length(Float4 slope) {
  return std::sqrt(slope[kSlopeX] * slope[kSlopeX] + slope[kSlopeY] * slope[kSlopeY]);
}

// The mean length of the slope and of the bend over what is known within the disc.
std::array<float, 2> MeanSizes(const PatchImage& square) {
  Float4 sums{};
  for (int row = 0; row < square.side; ++row) {
    const float y = square.Coordinate(row);
    for (int column = 0; column < square.side; ++column) {
      const float x = square.Coordinate(column);
      if (x * x + y * y > 1) continue;
      const Float4 pixel = square.At(column, row);
      sums += Float4{Length(pixel), std::abs(pixel[kCurvature]), 1, 0} * pixel[kMask];
    }
  }
  sums /= std::max(sums[2], 1e-6F);
  return {sums[0], sums[1]};
}

// Where a surface ends it falls away, more steeply than anything that was carved on it.
void ErodeBoundary(PatchImage& square) {
  constexpr float kRimRadii = 0.08F;
  PatchImage beyond = square;
  bool is_whole = true;
  for (int row = 0; row < square.side; ++row) {
    for (int column = 0; column < square.side; ++column) {
      // The square's own rim and corners lack surfels for another reason.
      const cv::Vec2f out(static_cast<float>(column) - square.middle,
                          static_cast<float>(row) - square.middle);
      const bool is_inside = out.dot(out) < (square.middle - 0.5F) * (square.middle - 0.5F);
      beyond.At(column, row)[kMask] = is_inside ? 1 - square.At(column, row)[kMask] : 0;
      is_whole = is_whole && beyond.At(column, row)[kMask] == 0;
    }
  }
  if (is_whole) return;
  beyond.Blur(std::max(0.9F, kRimRadii * square.px_per_radius));
  for (std::size_t i = 0; i < square.pixels.size(); ++i) {
    square.pixels[i][kMask] *= std::max(0.0F, 1 - 7 * beyond.pixels[i][kMask]);
  }
}

void SubtractWall(PatchImage& square) {
  constexpr float kWallRadii = 0.3F;
  PatchImage wall = square;
  for (Float4& pixel : wall.pixels)
    pixel = Float4{pixel[kSlopeX], pixel[kSlopeY], 0, 1} * pixel[kMask];
  wall.Blur(kWallRadii * square.px_per_radius);
  for (std::size_t i = 0; i < wall.pixels.size(); ++i) {
    const Float4 under = wall.pixels[i] / std::max(wall.pixels[i][kMask], 1e-6F);
    square.pixels[i] = square.pixels[i] * Float4{1, 1, 0, 1} - under * Float4{1, 1, 0, 0};
  }
}

// The divergence of the slopes.
void FillBend(PatchImage& square) {
  const auto change = [](Float4 before, Float4 after, int channel) {
    return (after[channel] - before[channel]) * std::min(before[kMask], after[kMask]);
  };
  for (int row = 1; row + 1 < square.side; ++row) {
    for (int column = 1; column + 1 < square.side; ++column) {
      square.At(column, row)[kCurvature] =
          change(square.At(column - 1, row), square.At(column + 1, row), kSlopeX) +
          change(square.At(column, row - 1), square.At(column, row + 1), kSlopeY);
    }
  }
}

}  // namespace

PatchImage::PatchImage(float pixels_per_radius, float reach_radii)
    : px_per_radius(pixels_per_radius),
      side(2 * cvCeil(pixels_per_radius * reach_radii) + 1),
      middle(static_cast<float>(side - 1) / 2),
      pixels(static_cast<std::size_t>(side * side)) {}

void PatchImage::Blur(float sigma_px) {
  // Each of two passes gives half the variance: a share of the next pixel gives 2h / (2h + 1), and
  // a wider box about h (h + 1) / 3.
  const float variance = sigma_px * sigma_px / 2;
  const float half =
      variance < 2.0F / 3 ? variance / (2 - 2 * variance) : (std::sqrt(1 + 12 * variance) - 1) / 2;
  std::vector<Float4> turned(pixels.size());
  for (int pass = 0; pass < 4; ++pass) {
    for (int row = 0; row < side; ++row)
      BoxLine(&At(0, row), turned.data() + row, side, side, half);
    pixels.swap(turned);
  }
}

NormalMap Render(const Surfels& surfels, float spacing, const LocalFrame& disc, float px_per_radius,
                 float reach_radii) {
  NormalMap view(px_per_radius, reach_radii);
  const Frame& frame = disc.frame;
  const float to_px = px_per_radius / disc.radius;
  const auto axis = [&](int i) { return Float4{frame.x[i], frame.y[i], frame.z[i], 0}; };
  const std::array axes{axis(0), axis(1), axis(2)};
  const auto turned = [&](const cv::Vec3f& v) {
    return axes[0] * v[0] + axes[1] * v[1] + axes[2] * v[2];
  };
  // The sum of area vectors over a pixel is its mean slope, with any steep wall in it.
  for (const Surfel& surfel : surfels) {
    Float4 part = turned(surfel.normal);
    if (part[2] < -0.2F) continue;
    const Float4 at = turned(surfel.at - frame.origin) * to_px;
    const float column = at[0] + view.middle;
    const float row = at[1] + view.middle;
    if (!(column >= 0 && row >= 0 && column < 2 * view.middle && row < 2 * view.middle)) continue;
    part[2] = std::max(part[2], 0.02F);
    part[3] = part[2] * at[2];
    part *= surfel.area * to_px * to_px;
    const auto left = static_cast<int>(column);
    const auto top = static_cast<int>(row);
    const Float4 right = part * (column - static_cast<float>(left));
    const float down = row - static_cast<float>(top);
    Float4* above = &view.At(left, top);
    Float4* below = above + view.side;
    above[0] += (part - right) * (1 - down);
    above[1] += right * (1 - down);
    below[0] += (part - right) * down;
    below[1] += right * down;
  }
  if (const float gap_px = spacing * to_px; gap_px > 1.25F)
    view.Blur(0.5F * std::sqrt(gap_px * gap_px - 1));
  for (Float4& pixel : view.pixels) {
    const float area = std::sqrt(Sum(pixel * pixel * Float4{1, 1, 1, 0}));
    pixel = area < 0.1F
                ? Float4{}
                : Float4{pixel[0] / area, pixel[1] / area, pixel[3] / (pixel[2] * px_per_radius),
                         std::min(1.0F, 2.5F * (area - 0.1F))};
  }
  return view;
}

DetailMap::DetailMap(const NormalMap& view) : PatchImage(view) {
  ErodeBoundary(*this);
  SubtractWall(*this);
  FillBend(*this);
  const auto [slope, bend] = MeanSizes(*this);
  depth = slope;
  for (Float4& pixel : pixels) {
    const float slope_scale = 1 / (Length(pixel) + slope + 1e-4F);
    const float bend_scale = 1 / (std::abs(pixel[kCurvature]) + bend + 1e-4F);
    pixel *= Float4{slope_scale, slope_scale, bend_scale, 0} * pixel[kMask] + Float4{0, 0, 0, 1};
  }
}

float ProjectedArea(const Surfels& surfels, const cv::Vec3f& direction) {
  float area = 0;
  for (const Surfel& surfel : surfels) {
    area += surfel.area * std::pow(std::max(0.0F, surfel.normal.dot(direction)), 2.0F);
  }
  return area;
}

cv::Vec3f MeanNormal(const Surfels& surfels, const cv::Vec3f& centre, float radius,
                     cv::Vec3f seed) {
  for (int step = 0; step < 4; ++step) {
    cv::Vec3f sum = seed * 1e-12F;
    for (const Surfel& surfel : surfels) {
      const float near = 1 - Squared(surfel.at - centre) / (radius * radius);
      const float front = std::min(1.0F, 1.5F * surfel.normal.dot(seed));
      if (near > 0 && front > 0)
        sum += surfel.normal * (surfel.area * std::min(1.0F, 2 * near) * front);
    }
    seed = cv::normalize(sum);
  }
  return seed;
}

}  // namespace ostraca
