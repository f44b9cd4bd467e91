#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace ostraca {

using FilePoint = std::array<double, 3>;
using Triangle = std::array<std::uint32_t, 3>;

// A mesh or point cloud as a file holds it: in double precision, in the file's frame and units.
// Computation uses PointCloud, TriangleMesh or Surfels, which are recentred and in float.
struct RawSurface {
  std::vector<FilePoint> points;
  std::vector<Triangle> faces;
  std::uint64_t dropped_points = 0;   // Those that stood for missing data.
  std::optional<double> mm_per_unit;  // If the file says.
  // Only the mean of a file's normals is kept, which says which way an open cloud faces.
  FilePoint normal_sum{};
  std::uint64_t normals = 0;

  // Both throw kBadInput beyond the limits of geometry/limits.h.
  void AddPoint(const FilePoint& point);
  // Triangulates as a fan. CleanSurface checks that the vertices exist.
  void AddPolygon(std::span<const std::uint64_t> corners);
  // One of no length, or that is not finite, is ignored.
  void AddNormal(const FilePoint& normal);
};

// Throws kBadInput if a count, usually from a file's header, exceeds the limit.
void CheckStatedCount(std::uint64_t count, std::uint64_t limit, std::string_view what);

// Throws kBadInput: "ends at vertex 9120 of 48000".
[[noreturn]] void FailCutShort(std::string_view what, std::uint64_t read, std::uint64_t stated);

// Drops missing points (see missing_points.h), welds a mesh's coincident vertices, and drops
// degenerate triangles. Throws kBadInput if a triangle refers to a missing vertex, or if too few
// points are valid.
[[nodiscard]] RawSurface CleanSurface(RawSurface surface);

}  // namespace ostraca
