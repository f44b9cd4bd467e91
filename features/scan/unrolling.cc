#include "features/scan/unrolling.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "geometry/image_filters.h"

namespace ostraca {
namespace {

constexpr auto kCellMm = static_cast<float>(kHeightMapMmPerPx);

cv::Mat1b RemoveFractureEdges(const DepthMap& depth, const UnrollOptions& options) {
  const cv::Mat1f smooth = NormalizedConvolution(depth.height, depth.mask, 0.3 * kHeightMapPxPerMm);
  cv::Mat1f dx;
  cv::Mat1f dy;
  cv::Sobel(smooth, dx, CV_32F, 1, 0, 3, kHeightMapPxPerMm / 8);
  cv::Sobel(smooth, dy, CV_32F, 0, 1, 3, kHeightMapPxPerMm / 8);
  const cv::Mat1b steep(dx.mul(dx) + dy.mul(dy) > options.min_edge_slope * options.min_edge_slope);
  const cv::Mat1b low(smooth - NormalizedConvolution(smooth, depth.mask, 3 * kHeightMapPxPerMm) <
                      -options.min_edge_drop_mm);
  const cv::Mat1b interior = Erode(depth.mask, options.edge_zone_mm * kHeightMapPxPerMm);
  const cv::Mat1b edge((steep & (smooth < -0.5) & ~interior) | low);
  // A morphological opening of 1 mm removes the slivers that are left beyond a cut.
  const cv::Mat1b kept(
      Dilate(Erode(cv::Mat1b(depth.mask & ~edge), (1 + options.edge_margin_mm) * kHeightMapPxPerMm),
             1 * kHeightMapPxPerMm));
  return AreaOpen(kept, 20 * kHeightMapPxPerMm * kHeightMapPxPerMm);
}

// The end of the geodesic from `from`, integrated by the midpoint method. `step` is the xy part of
// its initial tangent, scaled to its whole length.
cv::Vec2f TraceGeodesic(const PolynomialSurface& base, cv::Vec2f from, cv::Vec2f step,
                        float length_mm) {
  const int steps = std::max(1, cvCeil(length_mm / 2));
  step /= steps;
  const auto acceleration = [&](const cv::Vec2f& at, const cv::Vec2f& velocity) {
    const cv::Vec2f slope = base.Slope(at[0], at[1]);
    return slope * (-velocity.dot(base.Hessian(at[0], at[1]) * velocity) / (1 + slope.dot(slope)));
  };
  for (int i = 0; i < steps; ++i) {
    const cv::Vec2f midway_step = step + acceleration(from, step) / 2;
    step += acceleration(from + step / 2, midway_step);
    from += midway_step;
  }
  return from;
}

// For a square of flattened pixels centred on `anchor`, the depth map's pixel that each samples.
cv::Mat2f ExponentialMap(const DepthMap& depth, const cv::Vec2f& anchor, float radius_mm) {
  constexpr int kPxPerNode = 8;
  const cv::Vec2f slope = depth.base.Slope(anchor[0], anchor[1]);
  const Frame tangent = Frame::Facing({}, {-slope[0], -slope[1], 1});
  const int nodes = 2 * cvCeil(radius_mm / (kPxPerNode * kCellMm)) + 3;
  cv::Mat2f coarse(nodes, nodes);
  for (int row = 0; row < nodes; ++row) {
    for (int column = 0; column < nodes; ++column) {
      const cv::Vec3f flat(cv::Vec3i(column - nodes / 2, nodes / 2 - row, 0));
      const cv::Vec3f direction = tangent.FromLocal(flat * (kPxPerNode * kCellMm));
      const cv::Vec2f end = TraceGeodesic(depth.base, anchor, cv::Vec2f(direction.val),
                                          static_cast<float>(cv::norm(direction)));
      coarse(row, column) = depth.grid.ToPixel(end[0], end[1]);
    }
  }
  cv::Mat2f map;
  cv::resize(coarse, map, {}, kPxPerNode, kPxPerNode, cv::INTER_LINEAR);
  return map;
}

}  // namespace

Unrolled Unroll(const DepthMap& depth, const UnrollOptions& options) {
  const cv::Mat1b face = RemoveFractureEdges(depth, options);
  const cv::Moments moments = cv::moments(face, true);
  if (moments.m00 == 0) return {};
  const cv::Vec3f anchor = depth.BasePoint(cv::Point2d(moments.m10, moments.m01) / moments.m00);

  // Heights are measured along the base's normal. The farthest point sets the flat image's size.
  cv::Mat1f height = NormalizedConvolution(depth.height, face, 1);
  depth.height.copyTo(height, face);
  float radius_mm = 0;
  for (cv::Point pixel; pixel.y < face.rows; ++pixel.y) {
    for (pixel.x = 0; pixel.x < face.cols; ++pixel.x) {
      if (face(pixel) == 0) continue;
      const cv::Vec3f at = depth.BasePoint(pixel);
      const cv::Vec2f slope = depth.base.Slope(at[0], at[1]);
      height(pixel) /= std::sqrt(1 + slope.dot(slope));
      radius_mm = std::max(radius_mm, static_cast<float>(cv::norm(at - anchor)));
    }
  }
  // An arc of up to 90 degrees is at most 1.11 times its chord.
  const cv::Mat2f map = ExponentialMap(depth, {anchor[0], anchor[1]}, 1.12F * radius_mm);
  HeightMap flat;
  cv::remap(height, flat.height, map, cv::noArray(), cv::INTER_CUBIC);
  cv::remap(face, flat.mask, map, cv::noArray(), cv::INTER_NEAREST);

  const cv::Rect box = cv::boundingRect(flat.mask);
  if (box.empty()) return {};
  flat = {flat.height(box).clone(), flat.mask(box).clone()};
  flat.height -= NormalizedConvolutionOrder1(flat.height, flat.mask,
                                             options.detrend_sigma_mm * kHeightMapPxPerMm);
  flat.height.setTo(0, ~flat.mask);
  return {.height_map = flat,
          .anchor = depth.frame.FromLocal(anchor),
          .anchor_mm = cv::Point2f(cv::Point(map.size()) / 2 - box.tl()) * kCellMm};
}

}  // namespace ostraca
