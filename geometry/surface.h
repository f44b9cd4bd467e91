#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace ostraca {

using FilePoint = std::array<double, 3>;
using Triangle = std::array<std::uint32_t, 3>;

// A mesh, or a point cloud if it has no faces, in the frame and units of its file.
struct Surface {
  std::vector<FilePoint> points;
  std::vector<Triangle> faces;
  std::uint64_t dropped_points = 0;  // Those that were not finite.

  // Both refuse to pass the size limits.
  void AddPoint(const FilePoint& point);
  // Splits the polygon into a fan. Whether its corners exist is checked by Clean.
  void AddPolygon(std::span<const std::uint64_t> corners);
};

// Refuses a count that a header states, if it is past the limit.
void CheckStatedCount(std::uint64_t count, std::uint64_t limit, std::string_view what);

// Throws kBadInput: "ends at vertex 9120 of 48000".
[[noreturn]] void FailCutShort(std::string_view what, std::uint64_t read, std::uint64_t stated);

// Drops points that are not finite, welds a mesh's coincident vertices, and drops the faces that
// this leaves without area. Refuses faces that name missing points, and mostly invalid points.
[[nodiscard]] Surface Clean(Surface surface);

}  // namespace ostraca
