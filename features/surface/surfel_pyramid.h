#pragma once

// An object's surfels at every level of detail, cut into tiles so that a search reads only the
// places that it looks at.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/fields.h"
#include "geometry/cloud.h"
#include "geometry/surface.h"
#include "geometry/surfel.h"

namespace ostraca {

// The surfels of one level within one cube, a row for each.
using Tile = cv::Mat1s;

struct PyramidHeader {
  FilePoint centre{};
  double scale = 1;  // With `centre`, the Recentring from the file.
  int finest = 0;    // The first level that there is.
  bool knows_outside = true;
  std::vector<std::uint64_t> tiles;  // Each one's level and cube, ascending.
  OSTRACA_FIELDS(centre, scale, finest, knows_outside, tiles)
};

// Appends the tiles of a level, which must be coarser than any so far.
void AddTiles(const Surfels& surfels, int level, PyramidHeader& map, std::vector<Tile>& tiles);

// Safe to use from several threads.
class SurfelPyramid {
 public:
  // `load` gets a tile's number, once for each that is needed.
  SurfelPyramid(PyramidHeader map, std::function<Tile(std::size_t)> load);
  SurfelPyramid(PyramidHeader map, std::vector<Tile> tiles);

  [[nodiscard]] const PyramidHeader& map() const { return map_; }
  [[nodiscard]] Normalization FromFile() const {
    return {cv::Vec3d(map_.centre.data()), map_.scale};
  }
  // Puts its centre at another point of the file's frame.
  void MoveTo(const FilePoint& centre) { map_.centre = centre; }

  // The level that exists and comes nearest to a spacing.
  [[nodiscard]] int LevelFor(float spacing) const {
    return std::clamp(LevelOf(spacing), map_.finest, kLevels - 1);
  }

  // With the material on the other side.
  [[nodiscard]] SurfelPyramid InsideOut() const;

  [[nodiscard]] Surfels Within(int level, const cv::Vec3f& centre, float radius) const;
  [[nodiscard]] Surfels All(int level) const;

 private:
  struct Slot;

  void Unpack(std::size_t tile, const cv::Vec3f& centre, float radius, Surfels& surfels) const;

  PyramidHeader map_;
  std::function<Tile(std::size_t)> load_;
  std::shared_ptr<std::vector<Slot>> slots_;
  bool is_inside_out_ = false;
};

}  // namespace ostraca
