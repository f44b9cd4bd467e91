#include "features/scan/sherd_classifier.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "base/statistics.h"
#include "features/scan/side.h"
#include "geometry/image_filters.h"

namespace ostraca {
namespace {

// The sum of the base surface's principal curvatures at the origin, in 1/mm; positive if convex.
double BaseConvexity(const DepthMap& face) { return -cv::trace(face.base.Hessian(0, 0)); }

// A vessel's wall is concave inside where it is convex outside. A lamp, tablet or boss is thickest
// in the middle, like a lens.
bool IsLens(const PointCloud& cloud, const DepthMap& face, float spacing_mm, float thickness_mm) {
  if (thickness_mm < kMinSherdThicknessMm + spacing_mm) return false;
  const double front = BaseConvexity(face);
  const double back = BaseConvexity(RasterizeDepth(cloud, face.frame.Flipped(), spacing_mm));
  const double area_mm2 = cv::countNonZero(face.mask) / (kHeightMapPxPerMm * kHeightMapPxPerMm);
  const double thinner_at_rim_mm = (front + back) * area_mm2 / (4 * std::numbers::pi);
  return std::min(front, back) > -0.2 * std::max(front, back) &&
         thinner_at_rim_mm > thickness_mm / 3;
}

// A carved panel is flat, rectangular, and mostly too smooth to be stamped, yet has raised figures.
// A sherd may have any two of these properties.
bool IsPanel(const DepthMap& face, const SherdClassifierOptions& options) {
  const cv::Mat1b interior = Erode(face.mask, 1.5 * kHeightMapPxPerMm);
  if (cv::countNonZero(interior) == 0) return false;
  if (std::abs(BaseConvexity(face)) > 1 / options.max_pot_radius_mm) return false;
  std::vector<cv::Point> pixels;
  cv::findNonZero(face.mask, pixels);
  if (static_cast<double>(pixels.size()) < 0.85 * cv::minAreaRect(pixels).size.area()) return false;
  const std::vector<float> heights = RidgeHeights({face.height, interior});
  return Quantile(heights, 0.8) < options.min_ridge_height_mm &&
         Quantile(heights, 0.97) >
             std::max(options.min_ridge_height_mm / 2, 5 * Quantile(heights, 0.3));
}

}  // namespace

bool IsSherdShaped(const PointCloud& cloud, const DepthMap& face, float spacing_mm,
                   const SherdClassifierOptions& options) {
  if (face.base.scatter_mm() > options.max_scatter_mm) return false;
  const float thickness_mm = EstimateThickness(cloud, face.frame, spacing_mm);
  const double narrowest_mm = std::min(face.mask.rows, face.mask.cols) / kHeightMapPxPerMm;
  return thickness_mm <= std::min(options.max_thickness_mm, 0.75 * narrowest_mm) &&
         !IsLens(cloud, face, spacing_mm, thickness_mm) && !IsPanel(face, options);
}

}  // namespace ostraca
