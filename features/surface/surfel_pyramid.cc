#include "features/surface/surfel_pyramid.h"

#include <map>
#include <utility>

namespace ostraca {
namespace {

constexpr unsigned kLevelShift = 60;
constexpr float kTileSpacings = 16;

// A row of a tile: the position relative to the tile's origin, the normal, the area, the shape
// index and Willmore energy in a byte each, and the segment, which is negative for a salient point.
using Row = cv::Vec<std::int16_t, 9>;
constexpr float kStepsPerSpacing = 1024;
constexpr float kStepsPerNormal = 16384;
constexpr float kStepsPerArea = 2048;

std::uint64_t TileKey(int level, const cv::Vec3i& voxel) {
  return static_cast<std::uint64_t>(level) << kLevelShift | VoxelKey(voxel);
}

int TileLevel(std::uint64_t key) { return static_cast<int>(key >> kLevelShift); }

cv::Vec3f TileOrigin(std::uint64_t key) {
  const auto along = [&](unsigned shift) {
    return static_cast<float>(static_cast<int>(key >> shift & 0xFFFFFU) - (1 << 19));
  };
  return cv::Vec3f(along(40), along(20), along(0)) * (kTileSpacings * LevelSpacing(TileLevel(key)));
}

Row Pack(const Surfel& surfel, const cv::Vec3f& origin, float spacing) {
  const cv::Vec3s at = (surfel.at - origin) * (kStepsPerSpacing / spacing);
  const cv::Vec3s normal = surfel.normal * kStepsPerNormal;
  const auto area =
      cv::saturate_cast<std::int16_t>(surfel.area / (spacing * spacing) * kStepsPerArea);
  const auto shape = static_cast<std::int16_t>(cvRound(surfel.shape_index * 127) * 256 +
                                               cvRound(surfel.willmore * 255));
  const auto segment =
      static_cast<std::int16_t>(surfel.is_salient ? -surfel.segment : surfel.segment);
  return {at[0], at[1], at[2], normal[0], normal[1], normal[2], area, shape, segment};
}

}  // namespace

void AddTiles(const Surfels& surfels, int level, PyramidHeader& header, std::vector<Tile>& tiles) {
  const float spacing = LevelSpacing(level);
  std::map<std::uint64_t, std::vector<Row>> rows_by_tile;
  for (const Surfel& surfel : surfels) {
    const std::uint64_t key = TileKey(level, VoxelCoordinates(surfel.at, kTileSpacings * spacing));
    rows_by_tile[key].push_back(Pack(surfel, TileOrigin(key), spacing));
  }
  for (const auto& [key, rows] : rows_by_tile) {
    header.tiles.push_back(key);
    tiles.emplace_back(cv::Mat(rows, true).reshape(1));
  }
}

SurfelPyramid::SurfelPyramid(PyramidHeader header, std::function<Tile(std::size_t)> load)
    : header_(std::move(header)),
      load_(std::move(load)),
      tiles_(std::make_shared<std::vector<LazyTile>>(header_.tiles.size())) {}

SurfelPyramid::SurfelPyramid(PyramidHeader header, std::vector<Tile> tiles)
    : SurfelPyramid(std::move(header),
                    [tiles = std::move(tiles)](std::size_t i) { return tiles.at(i); }) {}

SurfelPyramid SurfelPyramid::InsideOut() const {
  SurfelPyramid pyramid = *this;
  pyramid.is_inside_out_ = !is_inside_out_;
  return pyramid;
}

Surfels SurfelPyramid::Within(int level, const cv::Vec3f& centre, float radius) const {
  const float side = kTileSpacings * LevelSpacing(level);
  Surfels surfels;
  // For a large ball, testing every tile is cheaper than looking each one up.
  if (!(radius < 4 * side)) {
    for (std::size_t tile = 0; tile < header_.tiles.size(); ++tile) {
      if (TileLevel(header_.tiles[tile]) == level &&
          cv::norm(TileOrigin(header_.tiles[tile]) - centre) < radius + 2 * side) {
        Unpack(tile, centre, radius, surfels);
      }
    }
    return surfels;
  }
  const cv::Vec3i low = VoxelCoordinates(centre - cv::Vec3f::all(radius), side);
  const cv::Vec3i high = VoxelCoordinates(centre + cv::Vec3f::all(radius), side);
  surfels.reserve(static_cast<std::size_t>(5 * std::pow(radius / LevelSpacing(level), 2)));
  for (int x = low[0]; x <= high[0]; ++x) {
    for (int y = low[1]; y <= high[1]; ++y) {
      const std::uint64_t last = TileKey(level, {x, y, high[2]});
      for (auto key = std::ranges::lower_bound(header_.tiles, TileKey(level, {x, y, low[2]}));
           key != header_.tiles.end() && *key <= last; ++key) {
        Unpack(static_cast<std::size_t>(key - header_.tiles.begin()), centre, radius, surfels);
      }
    }
  }
  return surfels;
}

void SurfelPyramid::Unpack(std::size_t tile, const cv::Vec3f& centre, float radius,
                           Surfels& surfels) const {
  LazyTile& lazy = (*tiles_)[tile];
  std::call_once(lazy.once, [&] { lazy.tile = load_(tile); });
  const float spacing = LevelSpacing(TileLevel(header_.tiles[tile]));
  const float step = spacing / kStepsPerSpacing;
  const cv::Vec3f origin = TileOrigin(header_.tiles[tile]);
  const cv::Vec3f local_centre = (centre - origin) / step;
  const float sign = is_inside_out_ ? -1 : 1;
  const float max_squared = radius * radius / (step * step);
  for (int i = 0; i < lazy.tile.rows; ++i) {
    const std::int16_t* row = lazy.tile[i];
    const cv::Vec3f at(row[0], row[1], row[2]);
    if (SquaredNorm(at - local_centre) > max_squared) continue;
    surfels.push_back(
        {.at = origin + at * step,
         .normal = cv::Vec3f(row[3], row[4], row[5]) * (sign / kStepsPerNormal),
         .area = static_cast<float>(row[6]) * (spacing * spacing / kStepsPerArea),
         .shape_index = 0.5F + sign * (static_cast<float>(row[7] >> 8) * (1.0F / 127) - 0.5F),
         .willmore = static_cast<float>(row[7] & 255) * (1.0F / 255),
         .is_salient = row[8] < 0,
         .segment = static_cast<std::uint16_t>(std::abs(row[8]))});
  }
}

}  // namespace ostraca
