#include "features/surface/surfel_pyramid.h"

#include <utility>

namespace ostraca {
void AddTiles(const Surfels& surfels, int level, PyramidHeader& header, std::vector<Tile>& tiles) {
  for (auto& [key, tile] : EncodeTiles(surfels, level)) {
    header.tiles.push_back(key);
    tiles.push_back(std::move(tile));
  }
}

SurfelPyramid::SurfelPyramid(PyramidHeader header, std::function<Tile(std::size_t)> load)
    : header_(std::move(header)),
      load_(std::move(load)),
      tiles_(std::make_shared<std::vector<LazyTile>>(header_.tiles.size())) {}

SurfelPyramid::SurfelPyramid(PyramidHeader header, std::vector<Tile> tiles)
    : SurfelPyramid(std::move(header), [all = std::make_shared<const std::vector<Tile>>(std::move(
                                            tiles))](std::size_t i) { return all->at(i); }) {}

SurfelPyramid SurfelPyramid::InsideOut() const {
  SurfelPyramid pyramid(header_, load_);
  pyramid.is_inside_out_ = !is_inside_out_;
  return pyramid;
}

void SurfelPyramid::ForEachTile(int level, const cv::Vec3f& centre, float radius,
                                const auto& visit) const {
  const std::vector<std::uint64_t>& keys = header_.tiles;
  const float side = TileSide(level);
  const auto visit_at = [&](auto key) {
    cv::Vec3f gap = TileCentre(*key) - centre;
    for (float& along : gap.val) along = std::max(0.0F, std::abs(along) - 0.501F * side);
    if (SquaredNorm(gap) > radius * radius) return;
    const auto index = static_cast<std::size_t>(key - keys.begin());
    LazyTile& lazy = (*tiles_)[index];
    std::call_once(lazy.once, [&] { lazy.tile = {*key, load_(index), is_inside_out_}; });
    visit(lazy.tile);
  };
  // For a large ball, testing every tile is cheaper than looking each one up.
  if (!(radius < 4 * side)) {
    for (auto key = keys.begin(); key != keys.end(); ++key) {
      if (TileLevel(*key) == level) visit_at(key);
    }
    return;
  }
  const cv::Vec3i low = TileCoordinates(centre - cv::Vec3f::all(radius), level);
  const cv::Vec3i high = TileCoordinates(centre + cv::Vec3f::all(radius), level);
  for (int x = low[0]; x <= high[0]; ++x) {
    auto key = std::ranges::lower_bound(keys, TileKey(level, {x, low[1], low[2]}));
    for (int y = low[1]; y <= high[1]; ++y) {
      const std::uint64_t first = TileKey(level, {x, y, low[2]});
      for (const std::uint64_t last = TileKey(level, {x, y, high[2]});
           key != keys.end() && *key <= last; ++key) {
        if (*key >= first) visit_at(key);
      }
    }
  }
}

Surfels SurfelPyramid::Within(int level, const cv::Vec3f& centre, float radius) const {
  Surfels surfels;
  surfels.reserve(
      static_cast<std::size_t>(5 * std::pow(std::min(radius / LevelSpacing(level), 64.0F), 2)));
  ForEachTile(level, centre, radius,
              [&](const DecodedTile& tile) { tile.AppendSurfels(centre, radius, surfels); });
  return surfels;
}

SurfelBall SurfelPyramid::Ball(int level, const cv::Vec3f& centre, float radius) const {
  SurfelBall ball{centre, radius};
  ball.blocks.reserve(120);
  ForEachTile(level, centre, radius, [&](const DecodedTile& tile) { tile.AppendBlocks(ball); });
  return ball;
}

}  // namespace ostraca
