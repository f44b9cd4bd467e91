// The loops over pixels are plain ones, which the compiler vectorises for each of Highway's
// targets.

#include "features/surface/normal_map.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "features/surface/normal_map.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ostraca::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, 16> kTag;

// A box filter of fractional half-width `half` down the columns, a vector of them at a time.
void BoxFilterColumns(const float* from, float* to, std::ptrdiff_t side, float half) {
  const auto whole = static_cast<std::ptrdiff_t>(half);
  const auto fraction = Set(kTag, half - static_cast<float>(whole));
  const auto scale = Set(kTag, 1 / (2 * half + 1));
  const std::ptrdiff_t width = 4 * side;
  const auto lanes = static_cast<std::ptrdiff_t>(Lanes(kTag));
  for (std::ptrdiff_t first = 0; first < width; first += lanes) {
    const std::ptrdiff_t column = std::min(first, width - lanes);  // The last vector overlaps.
    const auto at = [&](std::ptrdiff_t row) HWY_ATTR {
      return row >= 0 && row < side ? LoadU(kTag, from + row * width + column) : Zero(kTag);
    };
    auto sum = Zero(kTag);
    for (std::ptrdiff_t row = 0; row <= whole; ++row) sum = sum + at(row);
    auto before = Zero(kTag);
    for (std::ptrdiff_t row = 0; row < side; ++row) {
      const auto next = at(row + whole + 1);
      StoreU((sum + (before + next) * fraction) * scale, kTag, to + row * width + column);
      before = at(row - whole);
      sum = sum + (next - before);
    }
  }
}

void BoxBlur(PatchImage& image, float half) {
  const auto side = static_cast<std::size_t>(image.side);
  thread_local std::vector<Float4> buffer;
  buffer.resize(std::max(buffer.size(), side * side));
  Float4* const own = image.pixels.data();
  Float4* const other = buffer.data();
  for (int axis = 0; axis < 2; ++axis) {
    BoxFilterColumns(image.Floats(), reinterpret_cast<float*>(other), image.side, half);
    BoxFilterColumns(reinterpret_cast<float*>(other), image.Floats(), image.side, half);
    for (std::size_t row = 1; row < side; ++row) {
      for (std::size_t column = 0; column < row; ++column)
        std::swap(own[row * side + column], own[column * side + row]);
    }
  }
}

// What each surfel of a block adds to the four pixels around it.
struct alignas(64) Splats {
  std::array<SurfelBlock::Floats, 4> part;
  SurfelBlock::Floats across;
  SurfelBlock::Floats down;
  std::array<std::int32_t, SurfelBlock::kSize> pixel;  // The upper left one.
};

// Splats area-weighted normals. Their sum is a pixel's mean slope, steep faces included.
void Splat(const SurfelBall& ball, const LocalFrame& support, PatchImage& image) {
  const auto& [origin, x, y, z] = support.frame;
  const float to_px = image.px_per_radius / support.radius;
  const float middle = image.middle;
  const int side = image.side;
  const cv::Vec3f centre = ball.centre;
  const float max_squared = ball.radius * ball.radius;
  const std::array<float, 12> f{x[0], x[1], x[2], y[0],      y[1],      y[2],
                                z[0], z[1], z[2], origin[0], origin[1], origin[2]};
  Float4* const pixels = image.pixels.data();
  Splats splats;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (const SurfelBlock* block : ball.blocks) {
    const auto& at = block->at;
    const auto& normal = block->normal;
    unsigned visible = 0;
#pragma omp simd reduction(| : visible)
    for (unsigned i = 0; i < SurfelBlock::kSize; ++i) {
      const float at_x = (at[0][i] - f[9]) * to_px;
      const float at_y = (at[1][i] - f[10]) * to_px;
      const float at_z = (at[2][i] - f[11]) * to_px;
      const float column = at_x * f[0] + at_y * f[1] + at_z * f[2] + middle;
      const float row = at_x * f[3] + at_y * f[4] + at_z * f[5] + middle;
      const float height = at_x * f[6] + at_y * f[7] + at_z * f[8];
      const float facing = normal[0][i] * f[6] + normal[1][i] * f[7] + normal[2][i] * f[8];
      const float out_x = at[0][i] - centre[0];
      const float out_y = at[1][i] - centre[1];
      const float out_z = at[2][i] - centre[2];
      const float area = block->area[i] * (to_px * to_px);
      const bool is_visible =
          (static_cast<int>(out_x * out_x + out_y * out_y + out_z * out_z <= max_squared) &
           static_cast<int>(facing >= -0.2F) & static_cast<int>(area > 0) &
           static_cast<int>(column >= 0) & static_cast<int>(row >= 0) &
           static_cast<int>(column < 2 * middle) & static_cast<int>(row < 2 * middle)) != 0;
      const int left = static_cast<int>(is_visible ? column : 0);
      const int top = static_cast<int>(is_visible ? row : 0);
      const float front = (facing > 0.02F ? facing : 0.02F) * area;
      splats.part[0][i] = (normal[0][i] * f[0] + normal[1][i] * f[1] + normal[2][i] * f[2]) * area;
      splats.part[1][i] = (normal[0][i] * f[3] + normal[1][i] * f[4] + normal[2][i] * f[5]) * area;
      splats.part[2][i] = front;
      splats.part[3][i] = front * height;
      splats.across[i] = column - static_cast<float>(left);
      splats.down[i] = row - static_cast<float>(top);
      splats.pixel[i] = top * side + left;
      visible |= (is_visible ? 1U : 0U) << i;
    }
    for (; visible != 0; visible &= visible - 1) {
      const auto i = static_cast<std::size_t>(std::countr_zero(visible));
      const Float4 part{splats.part[0][i], splats.part[1][i], splats.part[2][i], splats.part[3][i]};
      const Float4 right = part * splats.across[i];
      const Float4 left = part - right;
      const Float4 lower_left = left * splats.down[i];
      const Float4 lower_right = right * splats.down[i];
      Float4* const above = pixels + splats.pixel[i];
      above[0] += left - lower_left;
      above[1] += right - lower_right;
      above[side] += lower_left;
      above[side + 1] += lower_right;
    }
  }
}

void Normalize(PatchImage& image) {
  float* const values = image.Floats();
  const float to_radii = 1 / image.px_per_radius;
  const std::size_t count = image.pixels.size();
#pragma omp simd
  for (std::size_t i = 0; i < count; ++i) {
    const float x = values[4 * i];
    const float y = values[4 * i + 1];
    const float z = values[4 * i + 2];
    const float height = values[4 * i + 3];
    const float area = std::sqrt(x * x + y * y + z * z);
    const float scale = 1 / (area + 1e-20F);
    const float level = height * to_radii / (z + 1e-20F);
    const float mask = 2.5F * (area - 0.1F);
    const bool is_covered = area >= 0.1F;
    values[4 * i + kSlopeX] = is_covered ? x * scale : 0;
    values[4 * i + kSlopeY] = is_covered ? y * scale : 0;
    values[4 * i + kHeight] = is_covered ? level : 0;
    values[4 * i + kMask] = is_covered ? (mask < 1 ? mask : 1) : 0;
  }
}

// Masks the pixels near the surface's boundary. It falls away there more steeply than any carving,
// so every broken edge would match every other. `holes` is scratch space of the same size.
void ErodeBoundary(PatchImage& image, PatchImage& holes) {
  constexpr float kBoundaryRadii = 0.08F;
  // The image's rim and corners are empty only because no surfels were loaded for them.
  const float max_squared = std::pow((image.middle - 0.5F) / image.px_per_radius, 2.0F);
  const float* const squares = image.SquaredRadii();
  float* const values = image.Floats();
  float* const gaps = holes.Floats();
  const std::size_t count = image.pixels.size();
  float total = 0;
#pragma omp simd reduction(+ : total)
  for (std::size_t i = 0; i < count; ++i) {
    const float uncovered = 1 - values[4 * i + kMask];
    const float gap = squares[i] < max_squared ? uncovered : 0;
    gaps[4 * i] = gaps[4 * i + 1] = gaps[4 * i + 2] = 0;
    gaps[4 * i + kMask] = gap;
    total += gap;
  }
  if (total == 0) return;
  holes.Blur(std::max(0.9F, kBoundaryRadii * image.px_per_radius));
#pragma omp simd
  for (std::size_t i = 0; i < 4 * count; ++i) {
    const float kept = 1 - 7 * gaps[i];
    values[i] *= kept > 0 ? kept : 0;
  }
}

// `base` is scratch space of the same size.
void SubtractBaseSurface(PatchImage& image, PatchImage& base) {
  constexpr float kSigmaRadii = 0.3F;
  float* const values = image.Floats();
  float* const sums = base.Floats();
  const std::size_t count = image.pixels.size();
#pragma omp simd
  for (std::size_t i = 0; i < count; ++i) {
    const float mask = values[4 * i + kMask];
    sums[4 * i + kSlopeX] = values[4 * i + kSlopeX] * mask;
    sums[4 * i + kSlopeY] = values[4 * i + kSlopeY] * mask;
    sums[4 * i + kHeight] = 0;
    sums[4 * i + kMask] = mask;
  }
  base.Blur(kSigmaRadii * image.px_per_radius);
#pragma omp simd
  for (std::size_t i = 0; i < count; ++i) {
    const float weight = sums[4 * i + kMask];
    const float mask = values[4 * i + kMask];
    const float scale = 1 / (weight > 1e-6F ? weight : 1e-6F);
    sums[4 * i + kSlopeX] = values[4 * i + kSlopeX] - sums[4 * i + kSlopeX] * scale;
    sums[4 * i + kSlopeY] = values[4 * i + kSlopeY] - sums[4 * i + kSlopeY] * scale;
    sums[4 * i + kCurvature] = 0;
    sums[4 * i + kMask] = mask;
  }
  image.pixels.swap(base.pixels);
}

// Stores the divergence of the slopes, which approximates mean curvature, except at the border.
void ComputeDivergence(PatchImage& image, PatchImage& result) {
  const float* const from = image.Floats();
  float* const to = result.Floats();
  const std::ptrdiff_t side = image.side;
  std::ranges::copy(image.pixels, result.pixels.begin());
#pragma omp simd
  for (std::ptrdiff_t i = side + 1; i < side * (side - 1) - 1; ++i) {
    const auto change = [&](std::ptrdiff_t step, int channel) HWY_ATTR {
      const float before = from[4 * (i - step) + kMask];
      const float after = from[4 * (i + step) + kMask];
      return (from[4 * (i + step) + channel] - from[4 * (i - step) + channel]) *
             (before < after ? before : after);
    };
    to[4 * i + kSlopeX] = from[4 * i + kSlopeX];
    to[4 * i + kSlopeY] = from[4 * i + kSlopeY];
    to[4 * i + kCurvature] = change(1, kSlopeX) + change(side, kSlopeY);
    to[4 * i + kMask] = from[4 * i + kMask];
  }
  for (int row = 0; row < side; ++row)
    result.At(0, row)[kCurvature] = result.At(image.side - 1, row)[kCurvature] = 0;
  image.pixels.swap(result.pixels);
}

// Divides by the mean magnitudes within the unit circle, and returns that of the slopes.
float NormalizeContrast(PatchImage& image) {
  const float* const squares = image.SquaredRadii();
  float* const values = image.Floats();
  const std::size_t count = image.pixels.size();
  float slope = 0;
  float curvature = 0;
  float total = 0;
#pragma omp simd reduction(+ : slope, curvature, total)
  for (std::size_t i = 0; i < count; ++i) {
    const float x = values[4 * i + kSlopeX];
    const float y = values[4 * i + kSlopeY];
    const float mask = values[4 * i + kMask];
    const float weight = squares[i] <= 1 ? mask : 0;
    slope += std::sqrt(x * x + y * y) * weight;
    curvature += std::abs(values[4 * i + kCurvature]) * weight;
    total += weight;
  }
  const float mean_slope = slope / std::max(total, 1e-6F);
  const float mean_curvature = curvature / std::max(total, 1e-6F);
#pragma omp simd
  for (std::size_t i = 0; i < count; ++i) {
    const float x = values[4 * i + kSlopeX];
    const float y = values[4 * i + kSlopeY];
    const float bend = values[4 * i + kCurvature];
    const float mask = values[4 * i + kMask];
    const float scale = mask / (std::sqrt(x * x + y * y) + mean_slope + 1e-4F);
    values[4 * i + kSlopeX] = x * scale;
    values[4 * i + kSlopeY] = y * scale;
    values[4 * i + kCurvature] = bend * mask / (std::abs(bend) + mean_curvature + 1e-4F);
    values[4 * i + kMask] = mask;
  }
  return mean_slope;
}

float KeepDetail(PatchImage& image) {
  PatchImage scratch = image;
  ErodeBoundary(image, scratch);
  SubtractBaseSurface(image, scratch);
  ComputeDivergence(image, scratch);
  return NormalizeContrast(image);
}

}  // namespace
}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ostraca {

HWY_EXPORT(BoxBlur);
HWY_EXPORT(Splat);
HWY_EXPORT(Normalize);
HWY_EXPORT(KeepDetail);

PatchImage::PatchImage(float pixels_per_radius, float extent_radii)
    : px_per_radius(pixels_per_radius),
      side(2 * std::max(2, cvCeil(pixels_per_radius * extent_radii)) + 1),
      middle(static_cast<float>(side - 1) / 2),
      pixels(static_cast<std::size_t>(side * side)) {}

const float* PatchImage::SquaredRadii() const {
  thread_local std::vector<float> squares;
  thread_local float cached_px_per_radius = 0;
  if (squares.size() != pixels.size() || cached_px_per_radius != px_per_radius) {
    cached_px_per_radius = px_per_radius;
    squares.clear();
    ForEach([](float x, float y, Float4 /*pixel*/) { squares.push_back(x * x + y * y); });
  }
  return squares.data();
}

void PatchImage::Blur(float sigma_px) {
  // Each of two boxes gives half the variance. That of a box of half-width h is 2h / (2h + 1)
  // for h < 1, and otherwise about h (h + 1) / 3.
  const float variance = sigma_px * sigma_px / 2;
  const float half =
      variance < 2.0F / 3 ? variance / (2 - 2 * variance) : (std::sqrt(1 + 12 * variance) - 1) / 2;
  HWY_DYNAMIC_DISPATCH(BoxBlur)(*this, half);
}

NormalMap RenderNormalMap(const SurfelBall& surfels, float spacing, const LocalFrame& support,
                          float px_per_radius, float extent_radii) {
  NormalMap image(px_per_radius, extent_radii);
  HWY_DYNAMIC_DISPATCH(Splat)(surfels, support, image);
  if (const float gap_px = spacing * px_per_radius / support.radius; gap_px > 1.25F)
    image.Blur(0.5F * std::sqrt(gap_px * gap_px - 1));
  HWY_DYNAMIC_DISPATCH(Normalize)(image);
  return image;
}

DetailMap::DetailMap(const NormalMap& image)
    : PatchImage(image), depth(HWY_DYNAMIC_DISPATCH(KeepDetail)(*this)) {}

}  // namespace ostraca
#endif
