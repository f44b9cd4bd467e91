#pragma once

// Tiles: the surfels of one level within one cube of space, which are stored and loaded together.

#include <cstdint>
#include <map>
#include <vector>

#include "base/compression.h"
#include "geometry/surfel_block.h"

namespace ostraca {

using Tile = CompressedMatrix;

// The tile that holds a point. Keys sort by level, and then as VoxelKey does.
[[nodiscard]] cv::Vec3i TileCoordinates(const cv::Vec3f& at, int level);
[[nodiscard]] std::uint64_t TileKey(int level, const cv::Vec3i& coordinates);
[[nodiscard]] int TileLevel(std::uint64_t key);
[[nodiscard]] cv::Vec3f TileCentre(std::uint64_t key);
[[nodiscard]] inline float TileSide(int level) { return 16 * LevelSpacing(level); }

// By key. Positions are kept to a 32nd of the spacing, and normals to half a degree.
[[nodiscard]] std::map<std::uint64_t, Tile> EncodeTiles(const Surfels& surfels, int level);

class DecodedTile {
 public:
  DecodedTile() = default;
  DecodedTile(std::uint64_t key, const Tile& tile, bool is_inside_out);

  // These append the blocks that may reach into the ball, or the surfels that lie in it.
  void AppendBlocks(SurfelBall& ball) const;
  void AppendSurfels(const cv::Vec3f& centre, float radius, Surfels& surfels) const;

 private:
  struct Bound {
    cv::Vec3f centre;
    float radius = 0;

    [[nodiscard]] bool Meets(const cv::Vec3f& other, float other_radius) const {
      return SquaredNorm(centre - other) <= (radius + other_radius) * (radius + other_radius);
    }
  };

  std::vector<SurfelBlock> blocks_;
  std::vector<Bound> bounds_;  // Of each block.
  cv::Mat1s analysis_;         // The last rows of the stored matrix, if it has them.
  bool is_inside_out_ = false;
};

}  // namespace ostraca
