#include "features/geometry/face.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/statistics.h"
#include "features/geometry/grid.h"
#include "features/pattern/filters.h"

namespace ostraca {
namespace {

constexpr double kPxPerMm = 1 / kReliefMmPerPx;

// The sheet without its outer rim, or all of it if it is all rim.
cv::Mat1b Interior(const Sheet& sheet) {
  const cv::Mat1b interior = Shrink(sheet.mask, 2.5 * kPxPerMm);
  return cv::countNonZero(interior) > 0 ? interior : sheet.mask;
}

// The height of the ridges over the better-marked part of a side; most of a face may be plain.
double RidgeHeight(const Sheet& sheet) {
  return Quantile(RidgeHeights({sheet.height, Interior(sheet)}), 0.8);
}

// The mean of the wall's stronger curvature, which on most sherds is the one around the pot, in
// 1/mm; positive where it bulges towards the viewer.
double Bulge(const Sheet& sheet) {
  std::vector<cv::Point> pixels;
  cv::findNonZero(Interior(sheet), pixels);
  Cloud points;
  for (std::size_t i = 0; i < pixels.size(); i += 7) {
    const cv::Vec2f at = sheet.grid.ToPlane(pixels[i]);
    points.emplace_back(at[0], at[1], sheet.wall.Height(at[0], at[1]) + sheet.height(pixels[i]));
  }
  return -cv::trace(Wall(points, 2).Hessian(0, 0));
}

// How far the outermost rim lies below where the face was heading, in millimetres.
double EdgeDrop(const Sheet& sheet) {
  const cv::Mat1b rim(sheet.mask & ~Shrink(sheet.mask, 0.5 * kPxPerMm));
  const cv::Mat1f below(MaskedTrend(sheet.height, Interior(sheet), 3 * kPxPerMm) - sheet.height);
  return cv::mean(cv::min(cv::max(below, -1.0F), 1.0F), rim)[0];
}

// Positive if the sheet is seen from outside. Each sign counts for at most its weight.
double OutsideEvidence(const Sheet& sheet, const FaceHints& hints) {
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

Sheet FindFace(const Cloud& cloud, float spacing_mm, const FaceHints& hints) {
  const Frame frame = FitPlane(Thin(cloud, std::max(1.0F, spacing_mm)));
  const auto view = [&](bool flipped) {
    return ViewSheet(cloud, flipped ? frame.Flipped() : frame, spacing_mm);
  };
  if (hints.known) return view(hints.known->dot(frame.z) < 0);
  Sheet front = view(false);
  if (Thickness(cloud, frame, spacing_mm) < kThinnestSherdMm + spacing_mm) {
    return OutsideEvidence(front, hints) >= 0 ? front : view(true);
  }
  Sheet back = view(true);
  // Between two sides that are about as rough, the outside is the likelier to be decorated.
  const double outside_bonus = std::exp(0.2 * std::tanh((Bulge(front) - Bulge(back)) * 50));
  return RidgeHeight(front) * outside_bonus >= RidgeHeight(back) ? front : back;
}

}  // namespace ostraca
