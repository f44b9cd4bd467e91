#include "features/scan/depth_map.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "geometry/image_filters.h"

namespace ostraca {
namespace {

// Keeps the points near the top of their neighbourhood, which drops the far side of a closed scan.
void KeepTopLayer(PointCloud& residuals, float cell_mm) {
  constexpr float kLayerMm = 1.5F;
  // No decoration is this far from the base; outliers and the far side seen through a hole are.
  constexpr float kFarMm = 6;
  std::erase_if(residuals, [](const cv::Vec3f& point) { return std::abs(point[2]) > kFarMm; });
  const RasterGrid grid(residuals, cell_mm, 2 * cell_mm);
  cv::Mat1f top;
  cv::medianBlur(grid.MaxHeights(residuals), top, 3);
  std::erase_if(residuals, [&](const cv::Vec3f& point) {
    const float near_top = top(grid.ToCell(point));
    return near_top != RasterGrid::kEmpty && std::abs(point[2] - near_top) > kLayerMm;
  });
}

// Bilinear splatting, with gaps between sparse points filled by normalised convolution.
void SplatPoints(const PointCloud& residuals, float spacing_mm, DepthMap& depth) {
  cv::Mat1f sums(depth.grid.size(), 0);
  cv::Mat1f weights(depth.grid.size(), 0);
  cv::Mat1b hit(depth.grid.size(), 0);
  for (const cv::Vec3f& point : residuals) {
    const cv::Point2f pixel = depth.grid.ToPixel(point[0], point[1]);
    const cv::Point corner(cvFloor(pixel.x), cvFloor(pixel.y));
    for (const cv::Point step : {cv::Point(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
      const cv::Point2f offset = pixel - cv::Point2f(corner + step);
      const float weight = (1 - std::abs(offset.x)) * (1 - std::abs(offset.y));
      sums(corner + step) += weight * point[2];
      weights(corner + step) += weight;
    }
    hit(cv::Point(pixel)) = 255;
  }
  const double spacing_px = spacing_mm * kHeightMapPxPerMm;
  const double bridge_px = std::max(1.5, 1.5 * spacing_px);
  depth.mask = Erode(Dilate(hit, bridge_px), bridge_px);
  // The wide blur matters only where the narrow one has no support.
  const auto spread = [&](const cv::Mat1f& image) {
    return cv::Mat1f(Blur(image, std::max(0.3, 0.45 * spacing_px)) + 0.01 * Blur(image, bridge_px));
  };
  depth.height = spread(sums) / cv::max(spread(weights), 1e-12F);
}

}  // namespace

DepthMap RasterizeDepth(const PointCloud& cloud, const Frame& frame, float spacing_mm) {
  PointCloud local = frame.ToLocal(cloud);
  const float cell_mm = std::max(0.5F, 2 * spacing_mm);
  const PolynomialSurface base(RasterGrid(local, 2 * cell_mm, 0).TopPoints(local),
                               PolynomialSurface::kMaxDegree);
  DepthMap depth{
      frame, RasterGrid(local, static_cast<float>(kHeightMapMmPerPx), 1 + 2 * spacing_mm), base};
  for (cv::Vec3f& point : local) point[2] -= base.Height(point[0], point[1]);
  KeepTopLayer(local, cell_mm);
  SplatPoints(local, spacing_mm, depth);
  return depth;
}

}  // namespace ostraca
