#pragma once

// A disc of surface as a small picture, taken square on. Everything that compares reliefs works on
// these, which is what makes it blind to pose, size and the wall that a relief sits on.

#include <cmath>
#include <cstddef>
#include <vector>

#include "geometry/surfel.h"

namespace ostraca {

// Four numbers that the compiler keeps in one vector register.
using Float4 = float __attribute__((vector_size(16)));

[[nodiscard]] inline float Sum(Float4 quad) { return quad[0] + quad[1] + quad[2] + quad[3]; }

// A square of pixels about a disc's centre. Columns run along its x, and rows along its y.
struct PatchImage {
  PatchImage(float pixels_per_radius, float reach_radii);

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
  // Between the pixels, at a place given in radii; zero beyond them.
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

  // Roughly Gaussian, with zero beyond the square.
  void Blur(float sigma_px);

  float px_per_radius;
  int side;
  float middle;
  std::vector<Float4> pixels;
};

// The channels of a view, and of its decoration.
enum Channel { kSlopeX, kSlopeY, kHeight, kCurvature = kHeight, kMask };

// The x and y of the unit normal, the height in radii, and how much of the pixel is covered.
struct NormalMap : PatchImage {
  using PatchImage::PatchImage;
};

// How much edge there is at a pixel of a decoration, after the direction of its slope with the
// angle doubled, so that the two flanks of a line agree.
[[nodiscard]] inline Float4 EdgeOf(Float4 pixel) {
  const float x = pixel[kSlopeX];
  const float y = pixel[kSlopeY];
  return Float4{x * x - y * y, 2 * x * y, x * x + y * y, pixel[kMask]};
}

// The radius of the ball that holds what a view shows. Further above or below the disc, a surface
// is another part of the object.
[[nodiscard]] inline float BallAround(const LocalFrame& disc, float reach_radii) {
  return disc.radius * std::hypot(reach_radii, 0.5F);
}

// What faces the disc, out of surfels that are `spacing` apart.
[[nodiscard]] NormalMap Render(const Surfels& surfels, float spacing, const LocalFrame& disc,
                               float px_per_radius, float reach_radii);

// The decoration in a view: its slope and bend without the wall's, each on a scale on which a faint
// line counts nearly as much as a deep one, and multiplied by how much is known.
struct DetailMap : PatchImage {
  explicit DetailMap(const NormalMap& view);

  // The mean slope within the disc before it was scaled, in radians.
  float depth = 0;
};

// The area that surfels show to a direction, with what is aslant counting for less.
[[nodiscard]] float ProjectedArea(const Surfels& surfels, const cv::Vec3f& direction);

// The way that the surfels within a ball look on the whole, of those that look roughly along
// `seed`.
[[nodiscard]] cv::Vec3f MeanNormal(const Surfels& surfels, const cv::Vec3f& centre, float radius,
                                   cv::Vec3f seed);

}  // namespace ostraca
