#include "geometry/missing_points.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/statistics.h"
#include "geometry/limits.h"

namespace ostraca {
namespace {

bool IsMarked(const FilePoint& point) { return std::isnan(point[0]); }

void MarkIf(std::vector<FilePoint>& points, const auto& is_missing) {
  for (FilePoint& point : points) {
    if (!IsMarked(point) && is_missing(point)) point[0] = std::numeric_limits<double>::quiet_NaN();
  }
}

// Whether the points at this z are many, and lie farther from all others than those are wide.
bool IsFarPlane(const std::vector<FilePoint>& points, double z) {
  std::size_t count = 0;
  double gap = HUGE_VAL;
  FilePoint low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  FilePoint high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  for (const FilePoint& point : points) {
    if (IsMarked(point)) continue;
    count += point[2] == z ? 1 : 0;
    if (point[2] == z) continue;
    gap = std::min(gap, std::abs(point[2] - z));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low.at(axis) = std::min(low.at(axis), point.at(axis));
      high.at(axis) = std::max(high.at(axis), point.at(axis));
    }
  }
  // A box also has two such planes, but a scan's other points are not all at one height.
  return count >= 10 && high[2] > low[2] && gap > std::max(high[0] - low[0], high[1] - low[1]) / 2;
}

// A raster that is written out row by row may have 0 for its empty cells. Unlike a plain ground at
// that height, they meet the other points in a step.
bool IsZeroBackground(const std::vector<FilePoint>& points) {
  std::size_t zeros = 0;
  std::vector<float> steps;
  std::vector<float> others;
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (IsMarked(points[i - 1]) || IsMarked(points[i])) continue;
    const int at_zero = (points[i - 1][2] == 0 ? 1 : 0) + (points[i][2] == 0 ? 1 : 0);
    const auto step = static_cast<float>(std::abs(points[i][2] - points[i - 1][2]));
    if (at_zero == 2) ++zeros;
    if (at_zero == 1) steps.push_back(step);
    if (at_zero == 0 && step > 0 && i % 16 == 0) others.push_back(step);
  }
  return zeros > points.size() / 20 && Quantile(steps, 0.5) > 5 * Quantile(others, 0.5);
}

}  // namespace

void MarkMissingPoints(RawSurface& surface) {
  std::vector<FilePoint>& points = surface.points;
  MarkIf(points, [](const FilePoint& point) {
    return !std::ranges::all_of(point, [](double value) { return std::abs(value) < 1e30; });
  });
  // A mesh may repeat a true vertex for each of its triangles.
  if (std::ranges::count(points, FilePoint()) > (surface.faces.empty() ? 10 : 100))
    MarkIf(points, [](const FilePoint& point) { return point == FilePoint(); });
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  for (const FilePoint& point : points) {
    if (IsMarked(point)) continue;
    lowest = std::min(lowest, point[2]);
    highest = std::max(highest, point[2]);
  }
  for (const double z : {lowest, highest}) {
    if (points.size() >= kMinPoints && IsFarPlane(points, z))
      MarkIf(points, [z](const FilePoint& point) { return point[2] == z; });
  }
  if (surface.faces.empty() && IsZeroBackground(points))
    MarkIf(points, [](const FilePoint& point) { return point[2] == 0; });
}

}  // namespace ostraca
