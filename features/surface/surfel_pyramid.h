#pragma once

// An object's surfels at every level of detail, in tiles that a search loads on demand.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "base/fields.h"
#include "features/surface/tile.h"
#include "geometry/point_cloud.h"
#include "geometry/raw_surface.h"
#include "geometry/surfel.h"

namespace ostraca {

struct PyramidHeader {
  FilePoint centre{};
  double scale = 1;  // With `centre`, the Normalization from the file.
  int finest = 0;    // The finest level that is stored.
  bool knows_outside = true;
  std::vector<std::uint64_t> tiles;  // Their keys: level and position, ascending.
  OSTRACA_FIELDS(centre, scale, finest, knows_outside, tiles)
};

// Appends the tiles of a level, which must be coarser than any so far.
void AddTiles(const Surfels& surfels, int level, PyramidHeader& header, std::vector<Tile>& tiles);

// Safe to use from several threads.
class SurfelPyramid {
 public:
  // `load` gets a tile's index, at most once.
  SurfelPyramid(PyramidHeader header, std::function<Tile(std::size_t)> load);
  SurfelPyramid(PyramidHeader header, std::vector<Tile> tiles);

  [[nodiscard]] const PyramidHeader& header() const { return header_; }
  [[nodiscard]] Normalization FromFile() const {
    return {cv::Vec3d(header_.centre.data()), header_.scale};
  }
  // Translates the object so that its centre is at this point, in the file's coordinates.
  void MoveTo(const FilePoint& centre) { header_.centre = centre; }

  // The level that exists and comes nearest to a spacing.
  [[nodiscard]] int LevelFor(float spacing) const {
    return std::clamp(NearestLevel(spacing), header_.finest, kLevels - 1);
  }

  // The same surface with its normals flipped.
  [[nodiscard]] SurfelPyramid InsideOut() const;

  [[nodiscard]] Surfels Within(int level, const cv::Vec3f& centre, float radius) const;
  [[nodiscard]] Surfels All(int level) const { return Within(level, {}, 1e6F); }
  // The same without a copy, for as long as the pyramid lives.
  [[nodiscard]] SurfelBall Ball(int level, const cv::Vec3f& centre, float radius) const;

 private:
  struct LazyTile {
    std::once_flag once;
    DecodedTile tile;
  };

  // Visits the tiles that a ball may reach into.
  void ForEachTile(int level, const cv::Vec3f& centre, float radius, const auto& visit) const;

  PyramidHeader header_;
  std::function<Tile(std::size_t)> load_;
  std::shared_ptr<std::vector<LazyTile>> tiles_;
  bool is_inside_out_ = false;
};

}  // namespace ostraca
