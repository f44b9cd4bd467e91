#include "geometry/raw_surface.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>

#include "base/error.h"
#include "geometry/limits.h"
#include "geometry/missing_points.h"

namespace ostraca {
namespace {

constexpr std::uint32_t kNoPoint = std::numeric_limits<std::uint32_t>::max();

bool IsValid(const FilePoint& point) { return !std::isnan(point[0]); }

// For each point, the index of the first point with equal coordinates, or kNoPoint if invalid.
std::vector<std::uint32_t> FindFirstDuplicates(const std::vector<FilePoint>& points) {
  std::vector<std::uint32_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::uint32_t i) { return !IsValid(points[i]); });
  std::ranges::sort(order, [&](std::uint32_t a, std::uint32_t b) {
    return std::tie(points[a], a) < std::tie(points[b], b);
  });
  std::vector<std::uint32_t> first(points.size(), kNoPoint);
  for (std::size_t i = 0; i < order.size(); ++i) {
    const bool repeats = i > 0 && points[order[i]] == points[order[i - 1]];
    first[order[i]] = repeats ? first[order[i - 1]] : order[i];
  }
  return first;
}

void Weld(RawSurface& mesh) {
  std::vector<std::uint32_t> renumbered = FindFirstDuplicates(mesh.points);
  std::uint32_t kept = 0;
  for (std::size_t i = 0; i < renumbered.size(); ++i) {
    if (renumbered[i] == i) {
      mesh.points[kept] = mesh.points[i];
      renumbered[i] = kept++;
    } else if (renumbered[i] != kNoPoint) {
      renumbered[i] = renumbered[renumbered[i]];
    }
  }
  mesh.points.resize(kept);
  for (Triangle& face : mesh.faces) {
    for (std::uint32_t& corner : face) {
      if (corner >= renumbered.size()) {
        Fail(ErrorKind::kBadInput,
             "has a face that names a vertex beyond the {} it holds; export the scan again",
             renumbered.size());
      }
      corner = renumbered[corner];
    }
  }
  std::erase_if(mesh.faces, [](const Triangle& face) {
    const auto [a, b, c] = face;
    return a == b || b == c || a == c || std::ranges::max(face) == kNoPoint;
  });
}

}  // namespace

void RawSurface::AddPoint(const FilePoint& point) {
  CheckStatedCount(points.size() + 1, kMaxPoints, "points");
  points.push_back(point);
}

void RawSurface::AddPolygon(std::span<const std::uint64_t> corners) {
  const auto corner = [&](std::size_t i) {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(corners[i], kNoPoint));
  };
  for (std::size_t i = 2; i < corners.size(); ++i) {
    CheckStatedCount(faces.size() + 1, kMaxFaces, "faces");
    faces.push_back({corner(0), corner(i - 1), corner(i)});
  }
}

void RawSurface::AddNormal(const FilePoint& normal) {
  const double length = std::hypot(normal[0], normal[1], normal[2]);
  if (!std::isnormal(length)) return;
  for (std::size_t axis = 0; axis < 3; ++axis) normal_sum.at(axis) += normal.at(axis) / length;
  ++normals;
}

void CheckStatedCount(std::uint64_t count, std::uint64_t limit, std::string_view what) {
  if (count > limit) {
    Fail(ErrorKind::kBadInput,
         "claims {} {}, more than the limit of {} million; if that is true, thin the scan", count,
         what, limit / 1'000'000);
  }
}

void FailCutShort(std::string_view what, std::uint64_t read, std::uint64_t stated) {
  Fail(ErrorKind::kBadInput, "ends at {} {} of {}; copy or export the scan again", what, read,
       stated);
}

RawSurface CleanSurface(RawSurface surface) {
  MarkMissingPoints(surface);
  const auto valid = static_cast<std::uint64_t>(std::ranges::count_if(surface.points, IsValid));
  surface.dropped_points = surface.points.size() - valid;
  if (surface.points.empty()) Fail(ErrorKind::kBadInput, "holds no points; export the scan again");
  // A scanner's grid may be mostly background, so the invalid fraction alone is not enough.
  if (surface.dropped_points > valid && valid < 10 * kMinPoints) {
    Fail(ErrorKind::kBadInput,
         "has NaN or another mark for no data at {} of its {} points; export the scan again",
         surface.dropped_points, surface.points.size());
  }
  if (surface.faces.empty()) {
    std::erase_if(surface.points, [](const FilePoint& point) { return !IsValid(point); });
  } else {
    Weld(surface);
  }
  return surface;
}

}  // namespace ostraca
