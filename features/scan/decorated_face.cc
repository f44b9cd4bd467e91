#include "features/scan/decorated_face.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "base/statistics.h"
#include "geometry/image_filters.h"
#include "geometry/raster_grid.h"

namespace ostraca {
namespace {

// The mask without its rim, or all of it if that leaves nothing.
cv::Mat1b Interior(const DepthMap& depth) {
  const cv::Mat1b interior = Erode(depth.mask, 2.5 * kHeightMapPxPerMm);
  return cv::countNonZero(interior) > 0 ? interior : depth.mask;
}

// An upper quantile of the ridge height, since most of a decorated face may be plain.
double RidgeHeight(const DepthMap& depth) {
  return Quantile(RidgeHeights({depth.height, Interior(depth)}), 0.8);
}

// The sum of the principal curvatures of a fitted quadric, in 1/mm; positive if convex.
double Convexity(const DepthMap& depth) {
  std::vector<cv::Point> pixels;
  cv::findNonZero(Interior(depth), pixels);
  PointCloud points;
  for (std::size_t i = 0; i < pixels.size(); i += 7) {
    points.push_back(depth.BasePoint(pixels[i]));
    points.back()[2] += depth.height(pixels[i]);
  }
  return -cv::trace(PolynomialSurface(points, 2).Hessian(0, 0));
}

// How far the rim lies below the extrapolated interior, in millimetres.
double EdgeDrop(const DepthMap& depth) {
  const cv::Mat1b rim(depth.mask & ~Erode(depth.mask, 0.5 * kHeightMapPxPerMm));
  const cv::Mat1f below(
      NormalizedConvolutionOrder1(depth.height, Interior(depth), 3 * kHeightMapPxPerMm) -
      depth.height);
  return cv::mean(cv::min(cv::max(below, -1.0F), 1.0F), rim)[0];
}

// Positive if the depth map shows the outside. Each cue is bounded by its weight.
double OutsideScore(const DepthMap& depth, const FaceHints& hints, const FaceCueOptions& options) {
  return options.edge_weight * std::tanh(EdgeDrop(depth) / 0.2) +
         std::tanh(Convexity(depth) * 100) +
         options.winding_weight * hints.winding.dot(depth.frame.z) +
         options.up_weight * std::pow(depth.frame.z[2], 3);
}

}  // namespace

float EstimateThickness(const PointCloud& cloud, const Frame& frame, float spacing_mm) {
  PointCloud local = frame.ToLocal(cloud);
  const RasterGrid grid(local, std::max(0.5F, 2 * spacing_mm), 0);
  const cv::Mat1f top = grid.MaxHeights(local);
  for (cv::Vec3f& point : local) point[2] = -point[2];
  const cv::Mat1f depth(top + grid.MaxHeights(local));
  // A quantile above the median, since the far side may be missing where the sherd rested.
  return Quantile(MaskedValues(depth, cv::Mat1b(top != RasterGrid::kEmpty)), 0.7);
}

DepthMap FindDecoratedFace(const PointCloud& cloud, float spacing_mm, const FaceHints& hints,
                           const FaceCueOptions& options) {
  const Frame frame = FitPlane(VoxelDownsample(cloud, std::max(1.0F, spacing_mm)));
  const auto view = [&](bool flipped) {
    return RasterizeDepth(cloud, flipped ? frame.Flipped() : frame, spacing_mm);
  };
  if (hints.known) return view(hints.known->dot(frame.z) < 0);
  DepthMap front = view(false);
  if (EstimateThickness(cloud, frame, spacing_mm) < kMinSherdThicknessMm + spacing_mm) {
    return OutsideScore(front, hints, options) >= 0 ? front : view(true);
  }
  DepthMap back = view(true);
  // If both sides are about equally rough, the convex one is more likely to be decorated.
  const double outside_bonus = std::exp(0.2 * std::tanh((Convexity(front) - Convexity(back)) * 50));
  return RidgeHeight(front) * outside_bonus >= RidgeHeight(back) ? front : back;
}

}  // namespace ostraca
