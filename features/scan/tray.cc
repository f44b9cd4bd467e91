#include "features/scan/tray.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <iterator>
#include <opencv2/imgproc.hpp>

#include "base/random.h"
#include "base/statistics.h"
#include "features/scan/uneven_ground.h"
#include "geometry/image_filters.h"
#include "geometry/polynomial_surface.h"
#include "geometry/raster_grid.h"

namespace ostraca {
namespace {

constexpr TrayOptions kOptions;

// A connected component of a view. Its mask covers `box`, which includes a margin.
struct Piece {
  cv::Rect box;
  cv::Mat1b mask;

  [[nodiscard]] cv::Mat1b CroppedMask(const cv::Rect& other) const {
    cv::Mat1b within(other.size(), 0);
    const cv::Rect shared = box & other;
    if (!shared.empty()) mask(shared - box.tl()).copyTo(within(shared - other.tl()));
    return within;
  }
};

PointCloud PlaneInliers(const PointCloud& cloud, const Frame& plane) {
  PointCloud inliers;
  std::ranges::copy_if(cloud, std::back_inserter(inliers), [&](const cv::Vec3f& point) {
    return std::abs((point - plane.origin).dot(plane.z)) < kOptions.floor_tolerance_mm;
  });
  return inliers;
}

// The plane with the most inliers, by RANSAC, with its normal towards most of the other points.
Frame RansacPlane(const PointCloud& downsampled) {
  Random random(0);
  const int last = static_cast<int>(downsampled.size()) - 1;
  const auto pick = [&] { return downsampled[static_cast<std::size_t>(random.Between(0, last))]; };
  PointCloud sample(4000);
  std::ranges::generate(sample, pick);
  const Eigen::ArrayX3f columns =
      Eigen::Array3Xf::Map(sample[0].val, 3, std::ssize(sample)).transpose();
  Frame best;
  float max_inliers = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Frame plane = FitPlane({pick(), pick(), pick()});
    const cv::Vec3f& normal = plane.z;
    const float offset = plane.origin.dot(normal);
    float count = 0;
#pragma omp simd reduction(+ : count)
    for (Eigen::Index i = 0; i < columns.rows(); ++i) {
      const float height = columns(i, 0) * normal[0] + columns(i, 1) * normal[1] +
                           columns(i, 2) * normal[2] - offset;
      count += std::abs(height) < kOptions.floor_tolerance_mm ? 1.0F : 0.0F;
    }
    if (count > max_inliers) {
      max_inliers = count;
      best = plane;
    }
  }
  for (int pass = 0; pass < 3; ++pass) best = FitPlane(PlaneInliers(downsampled, best));
  int balance = 0;
  for (const cv::Vec3f& point : sample) {
    const float height = best.ToLocal(point)[2];
    if (std::abs(height) > kOptions.min_height_mm) balance += height > 0 ? 1 : -1;
  }
  return balance >= 0 ? best : best.Flipped();
}

std::vector<Piece> FindPieces(const TopView& view, const cv::Mat1b& occupied) {
  const double bridge = std::max(1.0, view.Cells(kOptions.max_crack_mm / 2));
  cv::Mat1i labels;
  cv::Mat1i stats;
  cv::Mat centres;
  const int count = cv::connectedComponentsWithStats(Erode(Dilate(occupied, bridge), bridge),
                                                     labels, stats, centres);
  const int margin = cvCeil(view.Cells(kOptions.max_break_mm));
  std::vector<Piece> pieces;
  for (int label = 1; label < count; ++label) {
    if (stats(label, cv::CC_STAT_AREA) < kOptions.min_area_mm2 * view.Cells(1) * view.Cells(1))
      continue;
    const cv::Rect tight(stats(label, 0), stats(label, 1), stats(label, 2), stats(label, 3));
    const cv::Rect box = (tight - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin)) &
                         cv::Rect({}, labels.size());
    pieces.push_back({box, cv::Mat1b(labels(box) == label)});
  }
  return pieces;
}

// The top surface of a piece, without its sloping edges.
PointCloud TopSurface(const TopView& view, const Piece& piece) {
  std::vector<cv::Point> cells;
  cv::findNonZero(Erode(piece.mask, view.Cells(1.5)) & (view.top(piece.box) != RasterGrid::kEmpty),
                  cells);
  PointCloud top;
  for (std::size_t i = 0; i < cells.size(); i += 3) {
    const cv::Point cell = cells[i] + piece.box.tl();
    const cv::Vec2f at = view.grid.ToPlane(cell);
    top.emplace_back(at[0], at[1], view.top(cell));
  }
  return top;
}

// Unlike a sherd, a tray's own rim is thin or hollow. So is a sherd on its edge, but that is tall.
bool IsSolid(const TopView& view, const Piece& piece) {
  std::vector<cv::Point> cells;
  cv::findNonZero(piece.mask, cells);
  std::vector<cv::Point> hull;
  cv::convexHull(cells, hull);
  const double fill = static_cast<double>(cells.size()) / cv::contourArea(hull);
  const cv::Size2f box = cv::minAreaRect(hull).size;
  const float height_mm = Quantile(MaskedValues(view.top(piece.box), piece.mask), 0.98);
  const bool is_upright =
      height_mm > 12 && view.Cells(height_mm) > 0.3 * std::max(box.width, box.height);
  return is_upright ? fill > 0.2
                    : fill > 0.4 && cv::countNonZero(Erode(piece.mask, view.Cells(3))) > 0;
}

// A sherd has a step down to open floor around it, whereas a dome or a boss slopes down.
bool StandsOnFloor(const TopView& view, const Piece& piece) {
  const cv::Mat1f top = view.top(piece.box);
  const cv::Mat1b ring(Dilate(piece.mask, view.Cells(6)) & ~Dilate(piece.mask, 1) &
                       (top < kOptions.min_height_mm));
  const int floor = cv::countNonZero(ring & (cv::abs(top) < kOptions.floor_tolerance_mm));
  const int slope = cv::countNonZero(ring & (top != RasterGrid::kEmpty)) - floor;
  return IsSolid(view, piece) && floor > 0.2 * cv::countNonZero(ring) && slope < 0.3 * floor;
}

bool AreOneSherd(const TopView& view, const Piece& a, const Piece& b) {
  if ((a.box & b.box).empty()) return false;
  const cv::Mat1b beside(Dilate(a.mask, view.Cells(kOptions.max_break_mm)) & b.CroppedMask(a.box));
  if (cv::countNonZero(beside) < 10 * view.Cells(1) * view.Cells(1)) return false;
  const PointCloud top_a = TopSurface(view, a);
  const PointCloud top_b = TopSurface(view, b);
  PointCloud both = top_a;
  both.insert(both.end(), top_b.begin(), top_b.end());
  const PolynomialSurface joint(both, 3);
  // Each piece must fit the joint base surface about as well as it fits its own.
  return std::ranges::all_of(std::array{&top_a, &top_b}, [&](const PointCloud* top) {
    const PolynomialSurface own(*top, 2);
    double squares = 0;
    for (const cv::Vec3f& point : *top) {
      squares += std::pow(own.Height(point[0], point[1]) - joint.Height(point[0], point[1]), 2);
    }
    return squares < std::pow(0.1 + 0.6 * own.scatter_mm(), 2) * static_cast<double>(top->size());
  });
}

void MergeBrokenPieces(const TopView& view, std::vector<Piece>& pieces) {
  for (std::size_t a = 0; a < pieces.size(); ++a) {
    for (std::size_t b = a + 1; b < pieces.size(); ++b) {
      if (!AreOneSherd(view, pieces[a], pieces[b])) continue;
      const cv::Rect box = pieces[a].box | pieces[b].box;
      pieces[a] = {box, cv::Mat1b(pieces[a].CroppedMask(box) | pieces[b].CroppedMask(box))};
      pieces.erase(pieces.begin() + static_cast<std::ptrdiff_t>(b));
      b = a;  // The merged piece may now touch one that was skipped.
    }
  }
}

Outline TraceOutline(const TopView& view, const Piece& piece) {
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(Dilate(piece.mask, 1), contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE,
                   piece.box.tl());
  std::vector<cv::Point> corners;
  for (const auto& contour : contours) std::ranges::copy(contour, std::back_inserter(corners));
  if (contours.size() > 1) cv::convexHull(std::vector(corners), corners);
  cv::approxPolyDP(std::vector(corners), corners, 0.9, true);
  Outline outline;
  for (const cv::Point corner : corners) outline.emplace_back(view.grid.ToPlane(corner));
  return outline;
}

// Reading order. A row is the topmost piece and those whose centroids are above its lower edge.
void SortForReading(std::vector<Outline>& outlines) {
  const auto centroid = [](const Outline& outline) {
    const cv::Moments moments = cv::moments(outline);
    return cv::Point2d(moments.m10, moments.m01) / moments.m00;
  };
  std::ranges::sort(outlines, std::greater(), [&](const Outline& it) { return centroid(it).y; });
  for (auto row = outlines.begin(); row != outlines.end();) {
    const float lower_edge = std::ranges::min(*row, {}, &cv::Point2f::y).y;
    const auto end = std::find_if(row + 1, outlines.end(),
                                  [&](const Outline& it) { return centroid(it).y < lower_edge; });
    std::ranges::sort(row, end, {}, [&](const Outline& it) { return centroid(it).x; });
    row = end;
  }
}

Tray MakeTray(const Frame& frame, bool has_floor, const TopView& view,
              const std::vector<Piece>& pieces) {
  Tray tray{frame, has_floor};
  for (const Piece& piece : pieces) tray.outlines.push_back(TraceOutline(view, piece));
  SortForReading(tray.outlines);
  return tray;
}

std::optional<Tray> FindOnFloor(const PointCloud& cloud, const PointCloud& downsampled,
                                float spacing_mm) {
  const Frame floor = RansacPlane(downsampled);
  const TopView view(cloud, floor, spacing_mm);
  std::vector<Piece> pieces = FindPieces(view, cv::Mat1b(view.top > kOptions.min_height_mm));
  // A sherd among close neighbours has little floor around it, but those at the outside do.
  const auto stands = [&](const Piece& piece) { return StandsOnFloor(view, piece); };
  if (std::ranges::none_of(pieces, stands)) return std::nullopt;
  std::erase_if(pieces, [&](const Piece& piece) { return !IsSolid(view, piece); });
  MergeBrokenPieces(view, pieces);
  return MakeTray(floor, true, view, pieces);
}

// `view` is from either side of the scan's own plane.
std::optional<Tray> FindOnUnevenGround(const PointCloud& cloud, const Frame& plane,
                                       const TopView& view, float spacing_mm) {
  const GroundPlane seen = FitGround(view);
  std::vector<cv::Point> cells;
  cv::findNonZero(view.top != RasterGrid::kEmpty, cells);
  PointCloud points;
  double bulge = 0;
  for (std::size_t i = 0; i < cells.size(); i += 7) {
    const cv::Vec2f at = view.grid.ToPlane(cells[i]);
    points.push_back(plane.FromLocal({at[0], at[1], view.top(cells[i]) - seen.above(cells[i])}));
    bulge += std::pow(seen.above(cells[i]), 3);
  }
  Frame floor = FitPlane(points);
  if (floor.z.dot(plane.z) * bulge < 0) floor = floor.Flipped();
  const TopView above(cloud, floor, spacing_mm);
  const cv::Mat1b plateaus = FindPlateaus(above, FitGround(above));
  // The outline is traced a cell further out, and must not take in any ground.
  std::vector<Piece> pieces = FindPieces(above, Erode(plateaus, 1));
  std::erase_if(pieces, [&](const Piece& piece) { return !IsSolid(above, piece); });
  if (pieces.empty()) return std::nullopt;
  MergeBrokenPieces(above, pieces);
  // A sherd in a hollow must not be cut off by the mean plane.
  const float lowest_mm = Quantile(
      MaskedValues(above.top, cv::Mat1b(plateaus & (above.top != RasterGrid::kEmpty))), 0.02);
  floor.origin += std::min(0.0F, lowest_mm - 2 * kOptions.min_height_mm) * floor.z;
  return MakeTray(floor, true, above, pieces);
}

std::optional<Tray> FindWithoutFloor(const Frame& plane, const TopView& view) {
  std::vector<Piece> pieces = FindPieces(view, cv::Mat1b(view.top != RasterGrid::kEmpty));
  if (pieces.size() < 2) return std::nullopt;
  MergeBrokenPieces(view, pieces);
  // Pieces count as coplanar if each is near the plane and roughly parallel to it.
  const auto is_coplanar = [&](const Piece& piece) {
    const Frame own = FitPlane(TopSurface(view, piece));
    return own.z[2] > 0.8F && std::abs(own.origin[2]) < 15;
  };
  if (pieces.size() < 2 || !std::ranges::all_of(pieces, is_coplanar)) return std::nullopt;
  return MakeTray(plane, false, view, pieces);
}

}  // namespace

std::optional<Tray> FindTray(const PointCloud& cloud, float spacing_mm, bool may_be_uneven) {
  const PointCloud downsampled = VoxelDownsample(cloud, std::max(1.0F, spacing_mm));
  if (std::optional<Tray> tray = FindOnFloor(cloud, downsampled, spacing_mm)) return tray;
  const Frame plane = FitPlane(downsampled);
  const TopView view(cloud, plane, spacing_mm);
  std::optional<Tray> tray =
      may_be_uneven ? FindOnUnevenGround(cloud, plane, view, spacing_mm) : std::nullopt;
  return tray ? tray : FindWithoutFloor(plane, view);
}

PointCloud CropToOutline(const PointCloud& cloud, const Frame& frame, bool has_floor,
                         const Outline& outline) {
  const cv::Rect2f box = cv::boundingRect(outline);
  PointCloud piece;
  std::ranges::copy_if(cloud, std::back_inserter(piece), [&](const cv::Vec3f& point) {
    const cv::Vec3f local = frame.ToLocal(point);
    const cv::Point2f at(local[0], local[1]);
    return (!has_floor || local[2] > kOptions.min_height_mm) && box.contains(at) &&
           cv::pointPolygonTest(outline, at, false) >= 0;
  });
  return piece;
}

}  // namespace ostraca
