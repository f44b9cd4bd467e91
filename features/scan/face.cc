#include "features/scan/face.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/statistics.h"
#include "geometry/grid.h"
#include "geometry/image_filters.h"

namespace ostraca {
namespace {

constexpr double kPxPerMm = 1 / kHeightMapMmPerPx;

// The sheet without its outer rim, or all of it if it is all rim.
cv::Mat1b Interior(const DepthMap& sheet) {
  const cv::Mat1b interior = Erode(sheet.mask, 2.5 * kPxPerMm);
  return cv::countNonZero(interior) > 0 ? interior : sheet.mask;
}

// The height of the ridges over the better-marked part of a side; most of a face may be plain.
double RidgeHeight(const DepthMap& sheet) {
  return Quantile(RidgeHeights({sheet.height, Interior(sheet)}), 0.8);
}

// The mean of the wall's stronger curvature, which on most sherds is the one around the pot, in
// 1/mm; positive where it bulges towards the viewer.
double Bulge(const DepthMap& sheet) {
  std::vector<cv::Point> pixels;
  cv::findNonZero(Interior(sheet), pixels);
  Cloud points;
  for (std::size_t i = 0; i < pixels.size(); i += 7) {
    const cv::Vec2f at = sheet.grid.ToPlane(pixels[i]);
    points.emplace_back(at[0], at[1], sheet.wall.Height(at[0], at[1]) + sheet.height(pixels[i]));
  }
  return -cv::trace(PolynomialSurface(points, 2).Hessian(0, 0));
}

// How far the outermost rim lies below where the face was heading, in millimetres.
double EdgeDrop(const DepthMap& sheet) {
  const cv::Mat1b rim(sheet.mask & ~Erode(sheet.mask, 0.5 * kPxPerMm));
  const cv::Mat1f below(MaskedTrend(sheet.height, Interior(sheet), 3 * kPxPerMm) - sheet.height);
  return cv::mean(cv::min(cv::max(below, -1.0F), 1.0F), rim)[0];
}

// Positive if the sheet is seen from outside. Each sign counts for at most its weight.
double OutsideEvidence(const DepthMap& sheet, const FaceHints& hints) {
  const double edges = std::tanh(EdgeDrop(sheet) / 0.2);
  const double bulge = std::tanh(Bulge(sheet) * 100);
  const double upright = std::pow(sheet.frame.z[2], 3);
  return 1.5 * edges + bulge + 0.3 * hints.winding.dot(sheet.frame.z) + 0.2 * upright;
}

}  // namespace

float Thickness(const Cloud& cloud, const Frame& frame, float spacing_mm) {
  Cloud local = frame.ToLocal(cloud);
  const Grid grid(local, std::max(0.5F, 2 * spacing_mm), 0);
  const cv::Mat1f top = grid.Highest(local);
  for (cv::Vec3f& point : local) point[2] = -point[2];
  const cv::Mat1f depth(top + grid.Highest(local));
  // Above the median, since a far side may be missing where the sherd rested.
  return Quantile(MaskedValues(depth, cv::Mat1b(top != Grid::kEmpty)), 0.7);
}

DepthMap FindFace(const Cloud& cloud, float spacing_mm, const FaceHints& hints) {
  const Frame frame = FitPlane(VoxelDownsample(cloud, std::max(1.0F, spacing_mm)));
  const auto view = [&](bool flipped) {
    return RasterizeDepth(cloud, flipped ? frame.Flipped() : frame, spacing_mm);
  };
  if (hints.known) return view(hints.known->dot(frame.z) < 0);
  DepthMap front = view(false);
  if (Thickness(cloud, frame, spacing_mm) < kThinnestSherdMm + spacing_mm) {
    return OutsideEvidence(front, hints) >= 0 ? front : view(true);
  }
  DepthMap back = view(true);
  // Between two sides that are about as rough, the outside is the likelier to be decorated.
  const double outside_bonus = std::exp(0.2 * std::tanh((Bulge(front) - Bulge(back)) * 50));
  return RidgeHeight(front) * outside_bonus >= RidgeHeight(back) ? front : back;
}

}  // namespace ostraca
