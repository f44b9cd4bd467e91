#include "features/scan/tray.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <opencv2/imgproc.hpp>

#include "base/random.h"
#include "geometry/grid.h"
#include "geometry/image_filters.h"
#include "geometry/polynomial_surface.h"

namespace ostraca {
namespace {

// Trays are this flat, and even the thinnest sherd stands clear of one by more than the second.
constexpr float kFloorToleranceMm = 0.4F;
constexpr float kClearanceMm = 1.5F;
constexpr double kSmallestPieceMm2 = 80;
// A gap narrower than this is a crack. Up to the second, it is one if the surface carries on.
constexpr float kCrackMm = 2;
constexpr float kWidestBreakMm = 7;

// A cloud as seen from above a plane.
struct View {
  View(const Cloud& cloud, const Frame& plane, float spacing_mm)
      : local(plane.ToLocal(cloud)),
        grid(local, std::max(0.5F, 1.5F * spacing_mm), kWidestBreakMm),
        top(grid.Highest(local)) {}

  [[nodiscard]] double Cells(double mm) const { return mm / grid.cell_mm(); }

  Cloud local;
  Grid grid;
  cv::Mat1f top;
};

// A part of a view. Its mask covers `box`, which leaves room around it.
struct Piece {
  cv::Rect box;
  cv::Mat1b mask;

  [[nodiscard]] cv::Mat1b MaskWithin(const cv::Rect& other) const {
    cv::Mat1b within(other.size(), 0);
    const cv::Rect shared = box & other;
    if (!shared.empty()) mask(shared - box.tl()).copyTo(within(shared - other.tl()));
    return within;
  }
};

Cloud Near(const Cloud& cloud, const Frame& plane) {
  Cloud near;
  std::ranges::copy_if(cloud, std::back_inserter(near), [&](const cv::Vec3f& point) {
    return std::abs((point - plane.origin).dot(plane.z)) < kFloorToleranceMm;
  });
  return near;
}

// The plane that holds the most points, by RANSAC, facing the side where more of the rest lie.
Frame LargestPlane(const Cloud& thinned) {
  Random random(0);
  const auto pick = [&] {
    return thinned[static_cast<std::size_t>(
        random.Between(0, static_cast<int>(thinned.size()) - 1))];
  };
  Cloud sample(4000);
  std::ranges::generate(sample, pick);
  Frame best;
  std::size_t most = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Cloud corners{pick(), pick(), pick()};
    const Frame plane = FitPlane(corners);
    if (const std::size_t count = Near(sample, plane).size(); count > most) {
      most = count;
      best = plane;
    }
  }
  for (int round = 0; round < 3; ++round) best = FitPlane(Near(thinned, best));
  int balance = 0;
  for (const cv::Vec3f& point : sample) {
    const float height = best.ToLocal(point)[2];
    if (std::abs(height) > kClearanceMm) balance += height > 0 ? 1 : -1;
  }
  return balance >= 0 ? best : best.Flipped();
}

std::vector<Piece> Separate(const View& view, const cv::Mat1b& occupied) {
  const double bridge = std::max(1.0, view.Cells(kCrackMm / 2));
  cv::Mat1i labels;
  cv::Mat1i stats;
  cv::Mat centres;
  const int count = cv::connectedComponentsWithStats(Erode(Dilate(occupied, bridge), bridge),
                                                     labels, stats, centres);
  const int room = cvCeil(view.Cells(kWidestBreakMm));
  std::vector<Piece> pieces;
  for (int label = 1; label < count; ++label) {
    if (stats(label, cv::CC_STAT_AREA) < kSmallestPieceMm2 * view.Cells(1) * view.Cells(1))
      continue;
    const cv::Rect tight(stats(label, 0), stats(label, 1), stats(label, 2), stats(label, 3));
    const cv::Rect box = (tight - cv::Point(room, room) + cv::Size(2 * room, 2 * room)) &
                         cv::Rect({}, labels.size());
    pieces.push_back({box, cv::Mat1b(labels(box) == label)});
  }
  return pieces;
}

// The top surface of a piece, without its sloping edges.
Cloud TopOf(const View& view, const Piece& piece) {
  std::vector<cv::Point> cells;
  cv::findNonZero(Erode(piece.mask, view.Cells(1.5)) & (view.top(piece.box) != Grid::kEmpty),
                  cells);
  Cloud top;
  for (std::size_t i = 0; i < cells.size(); i += 3) {
    const cv::Point cell = cells[i] + piece.box.tl();
    const cv::Vec2f at = view.grid.ToPlane(cell);
    top.emplace_back(at[0], at[1], view.top(cell));
  }
  return top;
}

// Unlike a sherd, a tray's own rim is thin or hollow.
bool IsSolid(const View& view, const Piece& piece) {
  std::vector<cv::Point> cells;
  cv::findNonZero(piece.mask, cells);
  std::vector<cv::Point> hull;
  cv::convexHull(cells, hull);
  return static_cast<double>(cells.size()) > 0.4 * cv::contourArea(hull) &&
         cv::countNonZero(Erode(piece.mask, view.Cells(3))) > 0;
}

// A sherd steps down to open floor around it, where a dome or a boss slopes down.
bool StandsOnFloor(const View& view, const Piece& piece) {
  const cv::Mat1f top = view.top(piece.box);
  const cv::Mat1b ring(Dilate(piece.mask, view.Cells(6)) & ~Dilate(piece.mask, 1) &
                       (top < kClearanceMm));
  const int floor = cv::countNonZero(ring & (cv::abs(top) < kFloorToleranceMm));
  const int slope = cv::countNonZero(ring & (top != Grid::kEmpty)) - floor;
  return IsSolid(view, piece) && floor > 0.2 * cv::countNonZero(ring) && slope < 0.3 * floor;
}

bool AreOneSherd(const View& view, const Piece& a, const Piece& b) {
  if ((a.box & b.box).empty()) return false;
  const cv::Mat1b beside(Dilate(a.mask, view.Cells(kWidestBreakMm)) & b.MaskWithin(a.box));
  if (cv::countNonZero(beside) < 10 * view.Cells(1) * view.Cells(1)) return false;
  const Cloud top_a = TopOf(view, a);
  const Cloud top_b = TopOf(view, b);
  Cloud both = top_a;
  both.insert(both.end(), top_b.begin(), top_b.end());
  const PolynomialSurface joint(both, 3);
  // Each piece must lie on the joint wall about as well as on one of its own.
  return std::ranges::all_of(std::array{&top_a, &top_b}, [&](const Cloud* top) {
    const PolynomialSurface own(*top, 2);
    double squares = 0;
    for (const cv::Vec3f& point : *top) {
      squares += std::pow(own.Height(point[0], point[1]) - joint.Height(point[0], point[1]), 2);
    }
    return squares < std::pow(0.1 + 0.6 * own.scatter_mm(), 2) * static_cast<double>(top->size());
  });
}

void Mend(const View& view, std::vector<Piece>& pieces) {
  for (std::size_t a = 0; a < pieces.size(); ++a) {
    for (std::size_t b = a + 1; b < pieces.size(); ++b) {
      if (!AreOneSherd(view, pieces[a], pieces[b])) continue;
      const cv::Rect box = pieces[a].box | pieces[b].box;
      pieces[a] = {box, cv::Mat1b(pieces[a].MaskWithin(box) | pieces[b].MaskWithin(box))};
      pieces.erase(pieces.begin() + static_cast<std::ptrdiff_t>(b));
      b = a;  // The larger piece may now reach one that was passed.
    }
  }
}

// Without a floor to show it, pieces share a plane if each lies near to it and along it.
bool LiesAlongPlane(const View& view, const Piece& piece) {
  const Frame own = FitPlane(TopOf(view, piece));
  return own.z[2] > 0.8F && std::abs(own.origin[2]) < 15;
}

Outline OutlineOf(const View& view, const Piece& piece) {
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(Dilate(piece.mask, 1), contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE,
                   piece.box.tl());
  std::vector<cv::Point> corners;
  for (const auto& contour : contours)
    corners.insert(corners.end(), contour.begin(), contour.end());
  if (contours.size() > 1) cv::convexHull(std::vector(corners), corners);
  cv::approxPolyDP(std::vector(corners), corners, 0.9, true);
  Outline outline;
  for (const cv::Point corner : corners) outline.emplace_back(view.grid.ToPlane(corner));
  return outline;
}

// A row is the topmost piece with those whose middles are above its lower edge.
void SortForReading(std::vector<Outline>& outlines) {
  const auto middle = [](const Outline& outline) {
    const cv::Moments moments = cv::moments(outline);
    return cv::Point2d(moments.m10, moments.m01) / moments.m00;
  };
  std::ranges::sort(outlines, std::greater(), [&](const Outline& it) { return middle(it).y; });
  for (auto row = outlines.begin(); row != outlines.end();) {
    const float lower_edge = std::ranges::min(*row, {}, &cv::Point2f::y).y;
    const auto end = std::find_if(row + 1, outlines.end(),
                                  [&](const Outline& it) { return middle(it).y < lower_edge; });
    std::ranges::sort(row, end, {}, [&](const Outline& it) { return middle(it).x; });
    row = end;
  }
}

Tray Describe(const Frame& frame, bool has_floor, const View& view,
              const std::vector<Piece>& pieces) {
  Tray tray{frame, has_floor};
  for (const Piece& piece : pieces) tray.outlines.push_back(OutlineOf(view, piece));
  SortForReading(tray.outlines);
  return tray;
}

std::optional<Tray> FindOnFloor(const Cloud& cloud, const Cloud& thinned, float spacing_mm) {
  const Frame floor = LargestPlane(thinned);
  const View view(cloud, floor, spacing_mm);
  std::vector<Piece> pieces = Separate(view, cv::Mat1b(view.top > kClearanceMm));
  // A sherd among close neighbours has little floor around it, but those at the outside do.
  const auto stands = [&](const Piece& piece) { return StandsOnFloor(view, piece); };
  if (std::ranges::none_of(pieces, stands)) return std::nullopt;
  std::erase_if(pieces, [&](const Piece& piece) { return !IsSolid(view, piece); });
  Mend(view, pieces);
  return Describe(floor, true, view, pieces);
}

std::optional<Tray> FindWithoutFloor(const Cloud& cloud, const Cloud& thinned, float spacing_mm) {
  const Frame plane = FitPlane(thinned);
  const View view(cloud, plane, spacing_mm);
  std::vector<Piece> pieces = Separate(view, cv::Mat1b(view.top != Grid::kEmpty));
  if (pieces.size() < 2) return std::nullopt;
  Mend(view, pieces);
  const auto along = [&](const Piece& piece) { return LiesAlongPlane(view, piece); };
  if (pieces.size() < 2 || !std::ranges::all_of(pieces, along)) return std::nullopt;
  return Describe(plane, false, view, pieces);
}

}  // namespace

std::optional<Tray> FindTray(const Cloud& cloud, float spacing_mm) {
  const Cloud thinned = VoxelDownsample(cloud, std::max(1.0F, spacing_mm));
  std::optional<Tray> tray = FindOnFloor(cloud, thinned, spacing_mm);
  return tray ? tray : FindWithoutFloor(cloud, thinned, spacing_mm);
}

Cloud CutOut(const Cloud& cloud, const Frame& frame, bool has_floor, const Outline& outline) {
  const cv::Rect2f box = cv::boundingRect(outline);
  Cloud piece;
  std::ranges::copy_if(cloud, std::back_inserter(piece), [&](const cv::Vec3f& point) {
    const cv::Vec3f local = frame.ToLocal(point);
    const cv::Point2f at(local[0], local[1]);
    return (!has_floor || local[2] > kClearanceMm) && box.contains(at) &&
           cv::pointPolygonTest(outline, at, false) >= 0;
  });
  return piece;
}

}  // namespace ostraca
