#include "features/scan/uneven_ground.h"

#include <opencv2/imgproc.hpp>

#include "geometry/image_filters.h"
#include "geometry/polynomial_surface.h"

namespace ostraca {
namespace {

// Higher than any ridge, and lower than the thinnest sherd.
constexpr float kMinStepMm = 1.8F;
constexpr int kGroundLabel = 1;

// What the scanner could not see beside a sherd is taken to be as low as its surroundings.
cv::Mat1f FillShadows(const TopView& view, const cv::Mat1f& above) {
  const cv::Mat1b empty(above == RasterGrid::kEmpty);
  cv::Mat1f filled = above.clone();
  filled.setTo(-RasterGrid::kEmpty, empty);
  for (const double reach_mm : {0.0, 4.0})
    MinFilter(filled, view.Cells(reach_mm)).copyTo(filled, filled == -RasterGrid::kEmpty);
  filled.setTo(0, filled == -RasterGrid::kEmpty);
  return filled;
}

// Labels each cell as the ground, or as one of the high and level areas. Returns the last label.
int Flood(const TopView& view, const cv::Mat1f& height, float scatter_mm, cv::Mat1i& labels) {
  const cv::Mat1b is_level(MaxFilter(height, 1) - MinFilter(height, 1) < kMinStepMm);
  const cv::Mat1b high(height > std::max(kMinStepMm, 2.5F * scatter_mm));
  // The top of a sherd that stands on its edge is nowhere level.
  const cv::Mat1b seeds = Erode(cv::Mat1b(high & (is_level | (height > 12))), 1);
  const int count =
      cv::connectedComponents(AreaOpen(seeds, 20 * view.Cells(1) * view.Cells(1)), labels);
  cv::add(labels, kGroundLabel, labels, labels > 0);
  labels.setTo(kGroundLabel, is_level & (height < scatter_mm + 0.3));
  cv::Mat levels;
  height.convertTo(levels, CV_8U, 10);
  cv::cvtColor(levels, levels, cv::COLOR_GRAY2BGR);
  cv::watershed(levels, labels);
  return count - 1 + kGroundLabel;
}

// Cloth and sand are scanned from above only, whereas the body of a carved object has a back.
bool IsSolid(const TopView& view, const cv::Mat1b& ground) {
  cv::Mat1b has_back(ground.size(), 0);
  for (const cv::Vec3f& point : view.local) {
    const cv::Point cell = view.grid.ToCell(point);
    if (point[2] < view.top(cell) - 2 * kMinStepMm) has_back(cell) = 255;
  }
  return cv::mean(has_back, ground)[0] > 0.3 * 255;
}

}  // namespace

GroundPlane FitGround(const TopView& view) {
  const cv::Mat1b seen(view.top != RasterGrid::kEmpty);
  std::vector<cv::Point> cells;
  cv::findNonZero(seen & ~Erode(FillHoles(Dilate(seen, 1)), 1 + view.Cells(2)), cells);
  PointCloud rim;
  for (const cv::Point cell : cells) rim.emplace_back(cell.x, cell.y, view.top(cell));
  const PolynomialSurface plane(rim, 1);
  const cv::Vec2f slope = plane.Slope(0, 0);
  const float origin = plane.Height(0, 0);
  GroundPlane ground{view.top.clone(), plane.scatter_mm()};
  cv::findNonZero(seen, cells);
  for (const cv::Point cell : cells) ground.above(cell) -= origin + slope.dot(cv::Point2f(cell));
  return ground;
}

cv::Mat1b FindPlateaus(const TopView& view, const GroundPlane& ground) {
  const cv::Mat1b seen(ground.above != RasterGrid::kEmpty);
  const cv::Mat1f height = FillShadows(view, ground.above);
  cv::Mat1i labels;
  const int last_label = Flood(view, height, ground.scatter_mm, labels);
  // A sherd's own broken edge has no ground beyond it.
  const cv::Mat1b open_ground(Erode(cv::Mat1b(labels == kGroundLabel), view.Cells(2)) & seen);
  const cv::Mat1b steep(MaxFilter(height, view.Cells(1)) - MinFilter(height, view.Cells(1)) >
                        kMinStepMm);
  const cv::Mat1b has_step(Dilate(open_ground, view.Cells(8)) & steep);
  cv::Mat1b plateaus(height.size(), 0);
  for (int label = kGroundLabel + 1; label <= last_label; ++label) {
    const cv::Mat1b area = FillHoles(cv::Mat1b(labels == label));
    const cv::Mat1b edge(area & ~Erode(area, 1));
    if (cv::countNonZero(edge & has_step) > 0.6 * cv::countNonZero(edge)) plateaus |= area;
  }
  // Beside one figure of a relief there are others, whose steps do not close.
  const cv::Mat1b rest(Erode(FillHoles(seen), view.Cells(3)) & seen &
                       ~Dilate(plateaus, view.Cells(4)));
  if (cv::countNonZero(open_ground) < 0.15 * cv::countNonZero(plateaus) ||
      cv::mean(steep, rest)[0] > 0.1 * 255 || IsSolid(view, open_ground))
    plateaus = 0;
  return plateaus;
}

}  // namespace ostraca
