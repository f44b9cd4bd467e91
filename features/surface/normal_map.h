#pragma once

// Orthographic normal maps of a surface patch, in its local frame. Descriptors and alignment both
// work on these, which makes them independent of pose, scale and the underlying base surface.

#include <cmath>
#include <cstddef>
#include <vector>

#include "base/float4.h"
#include "geometry/surfel_block.h"

namespace ostraca {

// A square image centred on a local frame. Columns run along its x, and rows along its y.
struct PatchImage {
  PatchImage(float pixels_per_radius, float extent_radii);

  [[nodiscard]] Float4& At(int column, int row) {
    return pixels[static_cast<std::size_t>(row * side + column)];  // NOLINT(*-widening-cast)
  }
  [[nodiscard]] const Float4& At(int column, int row) const {
    return pixels[static_cast<std::size_t>(row * side + column)];  // NOLINT(*-widening-cast)
  }
  // In radii.
  [[nodiscard]] float Coordinate(int column_or_row) const {
    return (static_cast<float>(column_or_row) - middle) / px_per_radius;
  }
  // Bilinear interpolation at a position in radii; zero outside the image.
  [[nodiscard]] Float4 Sample(float x, float y) const {
    const float column = x * px_per_radius + middle;
    const float row = y * px_per_radius + middle;
    if (!(column >= 0 && row >= 0 && column < 2 * middle && row < 2 * middle)) return Float4{};
    const auto left = static_cast<int>(column);
    const auto top = static_cast<int>(row);
    const float across = column - static_cast<float>(left);
    const Float4* above = &At(left, top);
    const Float4* below = above + side;
    const Float4 upper = above[0] + (above[1] - above[0]) * across;
    const Float4 lower = below[0] + (below[1] - below[0]) * across;
    return upper + (lower - upper) * (row - static_cast<float>(top));
  }

  // Calls visit(x, y, pixel) in row-major order, with x and y in radii.
  void ForEach(const auto& visit) const {
    for (int row = 0; row < side; ++row) {
      for (int column = 0; column < side; ++column)
        visit(Coordinate(column), Coordinate(row), At(column, row));
    }
  }

  // The pixels as floats, four to each.
  [[nodiscard]] float* Floats() { return reinterpret_cast<float*>(pixels.data()); }
  [[nodiscard]] const float* Floats() const {
    return reinterpret_cast<const float*>(pixels.data());
  }
  // Each pixel's squared distance from the middle, in radii. Valid until the thread's next call.
  [[nodiscard]] const float* SquaredRadii() const;

  // Approximates a Gaussian by two box filters along each axis, with zero padding.
  void Blur(float sigma_px);

  float px_per_radius;
  int side;
  float middle;
  std::vector<Float4> pixels;
};

// The third channel is height in a NormalMap, and curvature in a DetailMap.
enum Channel { kSlopeX, kSlopeY, kHeight, kCurvature = kHeight, kMask };

// The x and y of the unit normal, the height in radii, and the pixel's coverage.
struct NormalMap : PatchImage {
  using PatchImage::PatchImage;
};

// The structure tensor of a DetailMap's pixel: the slope's direction with its angle doubled, so
// that both flanks of a line agree; then its squared magnitude, and the mask.
[[nodiscard]] inline Float4 EdgeTensor(Float4 pixel) {
  const float x = pixel[kSlopeX];
  const float y = pixel[kSlopeY];
  return Float4{x * x - y * y, 2 * x * y, x * x + y * y, pixel[kMask]};
}

// The radius of the ball of surfels to render an image from. Anything further above or below the
// patch is another part of the object.
[[nodiscard]] inline float BoundingRadius(const LocalFrame& support, float extent_radii) {
  return support.radius * std::hypot(extent_radii, 0.5F);
}

// Renders the front-facing surfels, which are `spacing` apart.
[[nodiscard]] NormalMap RenderNormalMap(const SurfelBall& surfels, float spacing,
                                        const LocalFrame& support, float px_per_radius,
                                        float extent_radii);

// High-passed slopes and their divergence, multiplied by the mask. Contrast is normalised so that a
// faint line counts nearly as much as a deep one.
struct DetailMap : PatchImage {
  explicit DetailMap(const NormalMap& image);

  // The mean slope within the unit circle before normalisation, in radians.
  float depth = 0;
};

}  // namespace ostraca
