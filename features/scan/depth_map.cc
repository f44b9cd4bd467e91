#include "features/scan/depth_map.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "geometry/image_filters.h"

namespace ostraca {
namespace {

constexpr auto kCellMm = static_cast<float>(kHeightMapMmPerPx);
constexpr double kPxPerMm = 1 / kHeightMapMmPerPx;

// Keeps the points near the top of their neighbourhood, and so drops the far side of a closed scan.
void KeepTopLayer(Cloud& over_wall, float cell_mm) {
  constexpr float kLayerMm = 1.5F;
  // No decoration stands this far off the wall; specks and the far side seen through a hole do.
  constexpr float kFarMm = 6;
  std::erase_if(over_wall, [](const cv::Vec3f& point) { return std::abs(point[2]) > kFarMm; });
  const Grid grid(over_wall, cell_mm, 2 * cell_mm);
  cv::Mat1f top;
  cv::medianBlur(grid.Highest(over_wall), top, 3);
  std::erase_if(over_wall, [&](const cv::Vec3f& point) {
    const float near_top = top(grid.CellOf(point));
    return near_top != Grid::kEmpty && std::abs(point[2] - near_top) > kLayerMm;
  });
}

// Spreads each point over the four pixels around it, and bridges the gaps between sparse points.
void Rasterise(const Cloud& over_wall, float spacing_mm, DepthMap& sheet) {
  cv::Mat1f sums(sheet.grid.size(), 0);
  cv::Mat1f weights(sheet.grid.size(), 0);
  cv::Mat1b hit(sheet.grid.size(), 0);
  for (const cv::Vec3f& point : over_wall) {
    const cv::Point2f pixel = sheet.grid.ToPixel(point[0], point[1]);
    const cv::Point corner(cvFloor(pixel.x), cvFloor(pixel.y));
    for (const cv::Point step : {cv::Point(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
      const cv::Point2f offset = pixel - cv::Point2f(corner + step);
      const float weight = (1 - std::abs(offset.x)) * (1 - std::abs(offset.y));
      sums(corner + step) += weight * point[2];
      weights(corner + step) += weight;
    }
    hit(cv::Point(pixel)) = 255;
  }
  const double spacing_px = spacing_mm * kPxPerMm;
  const double bridge_px = std::max(1.5, 1.5 * spacing_px);
  sheet.mask = Erode(Dilate(hit, bridge_px), bridge_px);
  // The wide blur counts only where the narrow one finds nothing.
  const auto spread = [&](const cv::Mat1f& image) {
    return cv::Mat1f(Blur(image, std::max(0.3, 0.45 * spacing_px)) + 0.01 * Blur(image, bridge_px));
  };
  sheet.height = spread(sums) / cv::max(spread(weights), 1e-12F);
}

// Fracture edges fall away from the face, steeply or far; left in, they would pass for ridges.
cv::Mat1b WithoutEdges(const DepthMap& sheet) {
  constexpr double kSteepSlope = 1.0;
  constexpr double kFarBelowMm = 1.5;
  constexpr double kEdgeZoneMm = 3;
  constexpr double kMarginMm = 0.5;
  const cv::Mat1f smooth = NormalizedConvolution(sheet.height, sheet.mask, 0.3 * kPxPerMm);
  cv::Mat1f across;
  cv::Mat1f down;
  cv::Sobel(smooth, across, CV_32F, 1, 0, 3, kPxPerMm / 8);
  cv::Sobel(smooth, down, CV_32F, 0, 1, 3, kPxPerMm / 8);
  const cv::Mat1b steep(across.mul(across) + down.mul(down) > kSteepSlope * kSteepSlope);
  const cv::Mat1b low(smooth - NormalizedConvolution(smooth, sheet.mask, 3 * kPxPerMm) <
                      -kFarBelowMm);
  const cv::Mat1b edge((steep & (smooth < -0.5) & ~Erode(sheet.mask, kEdgeZoneMm * kPxPerMm)) |
                       low);
  // Opening by a millimetre takes off the crumbs that are left beyond a cut.
  const cv::Mat1b kept(
      Dilate(Erode(cv::Mat1b(sheet.mask & ~edge), (1 + kMarginMm) * kPxPerMm), 1 * kPxPerMm));
  return AreaOpen(kept, 20 * kPxPerMm * kPxPerMm);
}

// Where a walk on the wall ends that starts at `from` and keeps straight on along `step`, which is
// the whole walk as first seen from above.
cv::Vec2f Walk(const PolynomialSurface& wall, cv::Vec2f from, cv::Vec2f step, float length_mm) {
  const int steps = std::max(1, cvCeil(length_mm / 2));
  step /= steps;
  const auto bend = [&](const cv::Vec2f& at, const cv::Vec2f& velocity) {
    const cv::Vec2f slope = wall.Slope(at[0], at[1]);
    return slope * (-velocity.dot(wall.Hessian(at[0], at[1]) * velocity) / (1 + slope.dot(slope)));
  };
  for (int i = 0; i < steps; ++i) {
    const cv::Vec2f midway_step = step + bend(from, step) / 2;
    step += bend(from + step / 2, midway_step);
    from += midway_step;
  }
  return from;
}

// For a square of flat pixels centred on `anchor`, the sheet's pixel that each one shows.
cv::Mat2f UnrollingMap(const DepthMap& sheet, const cv::Vec2f& anchor, float reach_mm) {
  constexpr int kPxPerNode = 8;
  const cv::Vec2f slope = sheet.wall.Slope(anchor[0], anchor[1]);
  const Frame tangent = Frame::Facing({}, {-slope[0], -slope[1], 1});
  const int nodes = 2 * cvCeil(reach_mm / (kPxPerNode * kCellMm)) + 3;
  cv::Mat2f coarse(nodes, nodes);
  for (int row = 0; row < nodes; ++row) {
    for (int column = 0; column < nodes; ++column) {
      const cv::Vec3f flat(cv::Vec3i(column - nodes / 2, nodes / 2 - row, 0));
      const cv::Vec3f walk = tangent.FromLocal(flat * (kPxPerNode * kCellMm));
      const cv::Vec2f end =
          Walk(sheet.wall, anchor, cv::Vec2f(walk.val), static_cast<float>(cv::norm(walk)));
      coarse(row, column) = sheet.grid.ToPixel(end[0], end[1]);
    }
  }
  cv::Mat2f map;
  cv::resize(coarse, map, {}, kPxPerNode, kPxPerNode, cv::INTER_LINEAR);
  return map;
}

}  // namespace

DepthMap RasterizeDepth(const Cloud& cloud, const Frame& frame, float spacing_mm) {
  Cloud local = frame.ToLocal(cloud);
  const float cell_mm = std::max(0.5F, 2 * spacing_mm);
  const PolynomialSurface wall(Grid(local, 2 * cell_mm, 0).TopPoints(local),
                               PolynomialSurface::kMaxDegree);
  DepthMap sheet{frame, Grid(local, kCellMm, 1 + 2 * spacing_mm), wall};
  for (cv::Vec3f& point : local) point[2] -= wall.Height(point[0], point[1]);
  KeepTopLayer(local, cell_mm);
  Rasterise(local, spacing_mm, sheet);
  return sheet;
}

Unrolled Unroll(const DepthMap& sheet) {
  // Wider than any ridge, so that only the wall's own unevenness goes.
  constexpr double kUnevennessMm = 4;
  const cv::Mat1b face = WithoutEdges(sheet);
  const cv::Moments moments = cv::moments(face, true);
  if (moments.m00 == 0) return {};
  const cv::Vec2f anchor = sheet.grid.ToPlane(cv::Point2d(moments.m10, moments.m01) / moments.m00);
  const cv::Vec3f top(anchor[0], anchor[1], sheet.wall.Height(anchor[0], anchor[1]));

  // Heights are measured square to the wall, and the far corner sets the size of the flat image.
  cv::Mat1f height = NormalizedConvolution(sheet.height, face, 1);
  sheet.height.copyTo(height, face);
  float reach_mm = 0;
  for (cv::Point pixel; pixel.y < face.rows; ++pixel.y) {
    for (pixel.x = 0; pixel.x < face.cols; ++pixel.x) {
      if (face(pixel) == 0) continue;
      const cv::Vec2f at = sheet.grid.ToPlane(pixel);
      const cv::Vec2f slope = sheet.wall.Slope(at[0], at[1]);
      height(pixel) /= std::sqrt(1 + slope.dot(slope));
      const cv::Vec3f on_wall(at[0], at[1], sheet.wall.Height(at[0], at[1]));
      reach_mm = std::max(reach_mm, static_cast<float>(cv::norm(on_wall - top)));
    }
  }
  // An arc of up to a quarter turn is at most 1.11 times its chord.
  const cv::Mat2f map = UnrollingMap(sheet, anchor, 1.12F * reach_mm);
  HeightMap flat;
  cv::remap(height, flat.height, map, cv::noArray(), cv::INTER_CUBIC);
  cv::remap(face, flat.mask, map, cv::noArray(), cv::INTER_NEAREST);

  const cv::Rect box = cv::boundingRect(flat.mask);
  if (box.empty()) return {};
  HeightMap relief{flat.height(box).clone(), flat.mask(box).clone()};
  relief.height -= MaskedTrend(relief.height, relief.mask, kUnevennessMm * kPxPerMm);
  relief.height.setTo(0, ~relief.mask);
  return {.relief = relief,
          .anchor = sheet.frame.FromLocal(top),
          .anchor_mm = cv::Point2f(cv::Point(map.size()) / 2 - box.tl()) * kCellMm};
}

}  // namespace ostraca
