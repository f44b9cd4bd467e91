#include "features/surface/normal_map.h"

#include <algorithm>
#include <array>

namespace ostraca {
namespace {

// A box filter of fractional half-width `half`, which writes its output with a stride.
void BoxFilterLine(const Float4* from, Float4* to, int count, std::ptrdiff_t stride, float half) {
  const auto whole = static_cast<int>(half);
  const float fraction = half - static_cast<float>(whole);
  const float scale = 1 / (2 * half + 1);
  const auto at = [&](int i) { return i >= 0 && i < count ? from[i] : Float4{}; };
  Float4 sum{};
  for (int i = 0; i <= whole; ++i) sum += at(i);
  for (int i = 0; i < count; ++i) {
    const Float4 next = at(i + whole + 1);
    to[i * stride] = (sum + (at(i - whole - 1) + next) * fraction) * scale;
    sum += next - at(i - whole);
  }
}

float Length(Float4 slope) {
  return std::sqrt(slope[kSlopeX] * slope[kSlopeX] + slope[kSlopeY] * slope[kSlopeY]);
}

// The mean magnitudes of slope and curvature over the valid pixels within the unit circle.
std::array<float, 2> MeanMagnitudes(const PatchImage& image) {
  Float4 sums{};
  image.ForEach([&](float x, float y, Float4 pixel) {
    if (x * x + y * y > 1) return;
    sums += Float4{Length(pixel), std::abs(pixel[kCurvature]), 1, 0} * pixel[kMask];
  });
  sums /= std::max(sums[2], 1e-6F);
  return {sums[0], sums[1]};
}

// Masks the pixels near the surface's boundary. It falls away there more steeply than any carving,
// so every broken edge would match every other.
void ErodeBoundary(PatchImage& image) {
  constexpr float kBoundaryRadii = 0.08F;
  PatchImage holes = image;
  bool is_complete = true;
  for (int row = 0; row < image.side; ++row) {
    for (int column = 0; column < image.side; ++column) {
      // The image's rim and corners are empty only because no surfels were loaded for them.
      const cv::Vec2f out(static_cast<float>(column) - image.middle,
                          static_cast<float>(row) - image.middle);
      const bool is_inside = out.dot(out) < (image.middle - 0.5F) * (image.middle - 0.5F);
      holes.At(column, row)[kMask] = is_inside ? 1 - image.At(column, row)[kMask] : 0;
      is_complete = is_complete && holes.At(column, row)[kMask] == 0;
    }
  }
  if (is_complete) return;
  holes.Blur(std::max(0.9F, kBoundaryRadii * image.px_per_radius));
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    image.pixels[i][kMask] *= std::max(0.0F, 1 - 7 * holes.pixels[i][kMask]);
  }
}

void SubtractBaseSurface(PatchImage& image) {
  constexpr float kSigmaRadii = 0.3F;
  PatchImage base = image;
  for (Float4& pixel : base.pixels)
    pixel = Float4{pixel[kSlopeX], pixel[kSlopeY], 0, 1} * pixel[kMask];
  base.Blur(kSigmaRadii * image.px_per_radius);
  for (std::size_t i = 0; i < base.pixels.size(); ++i) {
    const Float4 base_slope = base.pixels[i] / std::max(base.pixels[i][kMask], 1e-6F);
    image.pixels[i] = image.pixels[i] * Float4{1, 1, 0, 1} - base_slope * Float4{1, 1, 0, 0};
  }
}

// Stores the divergence of the slopes, which approximates mean curvature.
void ComputeDivergence(PatchImage& image) {
  const auto change = [](Float4 before, Float4 after, int channel) {
    return (after[channel] - before[channel]) * std::min(before[kMask], after[kMask]);
  };
  for (int row = 1; row + 1 < image.side; ++row) {
    for (int column = 1; column + 1 < image.side; ++column) {
      image.At(column, row)[kCurvature] =
          change(image.At(column - 1, row), image.At(column + 1, row), kSlopeX) +
          change(image.At(column, row - 1), image.At(column, row + 1), kSlopeY);
    }
  }
}

}  // namespace

PatchImage::PatchImage(float pixels_per_radius, float extent_radii)
    : px_per_radius(pixels_per_radius),
      side(2 * cvCeil(pixels_per_radius * extent_radii) + 1),
      middle(static_cast<float>(side - 1) / 2),
      pixels(static_cast<std::size_t>(side * side)) {}

void PatchImage::Blur(float sigma_px) {
  // Each of two boxes gives half the variance. That of a box of half-width h is 2h / (2h + 1)
  // for h < 1, and otherwise about h (h + 1) / 3.
  const float variance = sigma_px * sigma_px / 2;
  const float half =
      variance < 2.0F / 3 ? variance / (2 - 2 * variance) : (std::sqrt(1 + 12 * variance) - 1) / 2;
  std::vector<Float4> transposed(pixels.size());
  for (int pass = 0; pass < 4; ++pass) {
    for (int row = 0; row < side; ++row)
      BoxFilterLine(&At(0, row), transposed.data() + row, side, side, half);
    pixels.swap(transposed);
  }
}

NormalMap RenderNormalMap(const Surfels& surfels, float spacing, const LocalFrame& support,
                          float px_per_radius, float extent_radii) {
  NormalMap image(px_per_radius, extent_radii);
  const Frame& frame = support.frame;
  const float to_px = px_per_radius / support.radius;
  const auto axis = [&](int i) { return Float4{frame.x[i], frame.y[i], frame.z[i], 0}; };
  const std::array axes{axis(0), axis(1), axis(2)};
  const auto rotate = [&](const cv::Vec3f& v) {
    return axes[0] * v[0] + axes[1] * v[1] + axes[2] * v[2];
  };
  // Splats area-weighted normals. Their sum is a pixel's mean slope, steep faces included.
  for (const Surfel& surfel : surfels) {
    Float4 part = rotate(surfel.normal);
    if (part[2] < -0.2F) continue;
    const Float4 at = rotate(surfel.at - frame.origin) * to_px;
    const float column = at[0] + image.middle;
    const float row = at[1] + image.middle;
    if (!(column >= 0 && row >= 0 && column < 2 * image.middle && row < 2 * image.middle)) continue;
    part[2] = std::max(part[2], 0.02F);
    part[3] = part[2] * at[2];
    part *= surfel.area * to_px * to_px;
    const auto left = static_cast<int>(column);
    const auto top = static_cast<int>(row);
    const Float4 right = part * (column - static_cast<float>(left));
    const float down = row - static_cast<float>(top);
    Float4* above = &image.At(left, top);
    Float4* below = above + image.side;
    above[0] += (part - right) * (1 - down);
    above[1] += right * (1 - down);
    below[0] += (part - right) * down;
    below[1] += right * down;
  }
  if (const float gap_px = spacing * to_px; gap_px > 1.25F)
    image.Blur(0.5F * std::sqrt(gap_px * gap_px - 1));
  for (Float4& pixel : image.pixels) {
    const float area = std::sqrt(Sum(pixel * pixel * Float4{1, 1, 1, 0}));
    pixel = area < 0.1F
                ? Float4{}
                : Float4{pixel[0] / area, pixel[1] / area, pixel[3] / (pixel[2] * px_per_radius),
                         std::min(1.0F, 2.5F * (area - 0.1F))};
  }
  return image;
}

DetailMap::DetailMap(const NormalMap& image) : PatchImage(image) {
  ErodeBoundary(*this);
  SubtractBaseSurface(*this);
  ComputeDivergence(*this);
  const auto [slope, curvature] = MeanMagnitudes(*this);
  depth = slope;
  for (Float4& pixel : pixels) {
    const float slope_scale = 1 / (Length(pixel) + slope + 1e-4F);
    const float curvature_scale = 1 / (std::abs(pixel[kCurvature]) + curvature + 1e-4F);
    pixel *=
        Float4{slope_scale, slope_scale, curvature_scale, 0} * pixel[kMask] + Float4{0, 0, 0, 1};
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
      const float weight = 1 - SquaredNorm(surfel.at - centre) / (radius * radius);
      const float front = std::min(1.0F, 1.5F * surfel.normal.dot(seed));
      if (weight > 0 && front > 0)
        sum += surfel.normal * (surfel.area * std::min(1.0F, 2 * weight) * front);
    }
    seed = cv::normalize(sum);
  }
  return seed;
}

}  // namespace ostraca
