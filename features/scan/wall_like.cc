#include "features/scan/wall_like.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "base/statistics.h"
#include "features/scan/face.h"
#include "geometry/image_filters.h"

namespace ostraca {
namespace {

constexpr double kPxPerMm = 1 / kHeightMapMmPerPx;

// The sum of the wall's curvatures at its middle, in 1/mm; positive where it bulges to the viewer.
double BulgeOf(const DepthMap& sheet) { return -cv::trace(sheet.wall.Hessian(0, 0)); }

// A wall's inside is hollow where its outside bulges. A lamp, tablet or boss is thickest in the
// middle.
bool IsLens(const Cloud& cloud, const DepthMap& sheet, float spacing_mm, float thickness_mm) {
  if (thickness_mm < kThinnestSherdMm + spacing_mm) return false;
  const double front = BulgeOf(sheet);
  const double back = BulgeOf(RasterizeDepth(cloud, sheet.frame.Flipped(), spacing_mm));
  const double area_mm2 = cv::countNonZero(sheet.mask) / (kPxPerMm * kPxPerMm);
  const double thinner_at_rim_mm = (front + back) * area_mm2 / (4 * std::numbers::pi);
  return std::min(front, back) > -0.2 * std::max(front, back) &&
         thinner_at_rim_mm > thickness_mm / 3;
}

// Flat, square-cornered, and mostly too smooth to be stamped, yet with figures that stand out from
// the ground. A sherd may be any two of these.
bool IsPanel(const DepthMap& sheet) {
  constexpr double kWidestPotRadiusMm = 300;
  constexpr float kFaintestStampMm = 0.04F;
  const cv::Mat1b interior = Erode(sheet.mask, 1.5 * kPxPerMm);
  if (std::abs(BulgeOf(sheet)) > 1 / kWidestPotRadiusMm || cv::countNonZero(interior) == 0)
    return false;
  std::vector<cv::Point> pixels;
  cv::findNonZero(sheet.mask, pixels);
  if (static_cast<double>(pixels.size()) < 0.85 * cv::minAreaRect(pixels).size.area()) return false;
  const std::vector<float> heights = RidgeHeights({sheet.height, interior});
  return Quantile(heights, 0.8) < kFaintestStampMm &&
         Quantile(heights, 0.97) > std::max(kFaintestStampMm / 2, 5 * Quantile(heights, 0.3));
}

}  // namespace

bool IsLikeWall(const Cloud& cloud, const DepthMap& sheet, float spacing_mm) {
  // A stamped wall is thinner than the first, and strays less than the second from a smooth shape.
  constexpr double kThickestMm = 22;
  constexpr float kRoughestMm = 1.2F;
  if (sheet.wall.scatter_mm() > kRoughestMm) return false;
  const float thickness_mm = Thickness(cloud, sheet.frame, spacing_mm);
  const double narrowest_mm = std::min(sheet.mask.rows, sheet.mask.cols) / kPxPerMm;
  return thickness_mm <= std::min(kThickestMm, 0.75 * narrowest_mm) &&
         !IsLens(cloud, sheet, spacing_mm, thickness_mm) && !IsPanel(sheet);
}

}  // namespace ostraca
