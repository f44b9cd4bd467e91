#include "io/readers.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/error.h"

namespace ostraca {
namespace {

RawSurface ReadUncleaned(const SourceFile& file, const ScanOptions& options) {
  const Format format = DetectFormat(file.name);
  CheckMagic(format, file.bytes.size(), file.bytes);
  CheckFinished(file.bytes);
  switch (format) {
    case Format::kPoints:
    case Format::kTable:
      return ReadPoints(file.bytes, format, options.columns);
    case Format::kPly:
      return ReadPly(file.bytes);
    case Format::kObj:
      return ReadObj(file.bytes);
    case Format::kStl:
      return ReadStl(file.bytes);
    case Format::kOff:
      return ReadOff(file.bytes);
    case Format::kGltf:
    case Format::kGlb:
      return ReadGltf(file);
    default:
      Fail(ErrorKind::kNotAScan, "is a picture, not a point file or mesh");
  }
}

}  // namespace

RawSurface ReadSurface(const SourceFile& file, const ScanOptions& options) {
  return CleanSurface(ReadUncleaned(file, options));
}

RawSurface ReadVertexSubset(const SourceFile& file, const std::vector<std::uint64_t>& vertices,
                            const ScanOptions& options) {
  RawSurface whole = ReadUncleaned(file, options);
  // Match by position, since a file may repeat a vertex for each triangle that uses it.
  std::set<FilePoint> positions;
  for (const std::uint64_t vertex : vertices) {
    if (vertex >= whole.points.size()) {
      Fail(ErrorKind::kBadInput, "has no vertex {}: its {} are numbered from 0", vertex,
           whole.points.size());
    }
    const FilePoint& point = whole.points[vertex];
    if (!std::isnan(point[0] + point[1] + point[2])) positions.insert(point);
  }
  whole = CleanSurface(std::move(whole));
  RawSurface subset{.mm_per_unit = whole.mm_per_unit};
  std::vector<std::uint32_t> new_indices(whole.points.size(), UINT32_MAX);
  for (std::size_t i = 0; i < new_indices.size(); ++i) {
    if (!positions.contains(whole.points[i])) continue;
    new_indices[i] = static_cast<std::uint32_t>(subset.points.size());
    subset.points.push_back(whole.points[i]);
  }
  for (const auto& [a, b, c] : whole.faces) {
    const Triangle face{new_indices[a], new_indices[b], new_indices[c]};
    if (std::ranges::max(face) != UINT32_MAX) subset.faces.push_back(face);
  }
  return subset;
}

}  // namespace ostraca
