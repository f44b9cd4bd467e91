#include "io/readers.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/error.h"

namespace ostraca {
namespace {

Surface ReadAsItIs(const SourceFile& file) {
  const Format format = FormatOf(file.name);
  CheckMagic(format, file.bytes.size(), file.bytes);
  switch (format) {
    case Format::kPoints:
    case Format::kTable:
      return ReadPoints(file.bytes, format);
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

Surface ReadSurface(const SourceFile& file) { return Clean(ReadAsItIs(file)); }

Surface ReadMarked(const SourceFile& file, const std::vector<std::uint64_t>& vertices) {
  Surface whole = ReadAsItIs(file);
  // By place, since a vertex may be in the file once for each face that it belongs to.
  std::set<FilePoint> places;
  for (const std::uint64_t vertex : vertices) {
    if (vertex >= whole.points.size()) {
      Fail(ErrorKind::kBadInput, "has no vertex {}: its {} are numbered from 0", vertex,
           whole.points.size());
    }
    const FilePoint& point = whole.points[vertex];
    if (!std::isnan(point[0] + point[1] + point[2])) places.insert(point);
  }
  whole = Clean(std::move(whole));
  Surface marked;
  std::vector<std::uint32_t> numbers(whole.points.size(), UINT32_MAX);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (!places.contains(whole.points[i])) continue;
    numbers[i] = static_cast<std::uint32_t>(marked.points.size());
    marked.points.push_back(whole.points[i]);
  }
  for (const auto& [a, b, c] : whole.faces) {
    const Triangle face{numbers[a], numbers[b], numbers[c]};
    if (std::ranges::max(face) != UINT32_MAX) marked.faces.push_back(face);
  }
  return marked;
}

}  // namespace ostraca
