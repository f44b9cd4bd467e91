#include "features/surface/tile.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "geometry/voxel_grid.h"

namespace ostraca {
namespace {

constexpr unsigned kLevelShift = 60;
constexpr int kVoxelBits = 4;     // Along a tile's side.
constexpr int kFractionBits = 5;  // Of a position within its voxel.
constexpr int kStepsPerSpacing = 1 << kFractionBits;
constexpr float kStepsPerNormal = 128;
constexpr int kStepsPerWidth = 16;  // The width is the root of the area, in spacings.
constexpr float kStepsPerShape = 64;

// The stored matrix has a column for each surfel, in Morton order of their voxels, so that each is
// like the last. A level that was not analysed lacks the rows from kShapeIndex on.
enum Row : std::uint8_t {
  kMortonCode,
  kFraction,
  kNormal = kFraction + 3,
  kWidth = kNormal + 3,
  kShapeIndex,
  kWillmore,
  kIsSalient,
  kSegment,
  kRows
};
using Column = cv::Vec<std::int16_t, kRows>;

// Whether a row holds the differences between its surfels' values.
bool IsDeltaCoded(int row) {
  return row == kMortonCode || (row >= kNormal && row < kWidth) || row == kShapeIndex ||
         row == kWillmore;
}

// In steps. Shifted right, it gives the voxel, and then the tile.
cv::Vec3i QuantizePosition(const cv::Vec3f& at, int level) {
  return VoxelCoordinates(at, LevelSpacing(level) / kStepsPerSpacing,
                          kVoxelOffset * kStepsPerSpacing);
}

cv::Vec3i TileOf(const cv::Vec3i& steps) {
  constexpr int kBits = kVoxelBits + kFractionBits;
  return {steps[0] >> kBits, steps[1] >> kBits, steps[2] >> kBits};
}

// The bits of 0 to 15, three apart; and the reverse, which ignores the bits between.
int Spread(int value) {
  return (value & 1) | (value & 2) << 2 | (value & 4) << 4 | (value & 8) << 6;
}
int Gather(int code) { return (code & 1) | (code >> 2 & 2) | (code >> 4 & 4) | (code >> 6 & 8); }

Column Quantize(const Surfel& surfel, const cv::Vec3i& steps, float spacing) {
  cv::Vec<int, kRows> column;
  for (int axis = 0; axis < 3; ++axis) {
    column[kMortonCode] |= Spread(steps[axis] >> kFractionBits) << axis;
    column[kFraction + axis] = (steps[axis] & (kStepsPerSpacing - 1)) - kStepsPerSpacing / 2;
    column[kNormal + axis] = cvRound(surfel.normal[axis] * kStepsPerNormal);
  }
  column[kWidth] =
      std::max(1, cvRound(std::sqrt(surfel.area) / spacing * kStepsPerWidth)) - kStepsPerWidth;
  column[kShapeIndex] = cvRound(surfel.shape_index * kStepsPerShape);
  column[kWillmore] = cvRound(surfel.willmore * kStepsPerShape);
  column[kIsSalient] = surfel.is_salient ? 1 : 0;
  column[kSegment] = surfel.segment;
  return column;
}

Tile Encode(std::vector<Column> columns) {
  std::ranges::stable_sort(columns, {}, [](const Column& it) { return it[kMortonCode]; });
  cv::Mat1s rows(columns.front()[kSegment] == 0 ? kShapeIndex : kRows,
                 static_cast<int>(columns.size()));
  for (int row = 0; row < rows.rows; ++row) {
    std::int16_t* const values = rows[row];
    std::ranges::transform(columns, values, [row](const Column& it) { return it[row]; });
    if (IsDeltaCoded(row)) std::adjacent_difference(values, values + rows.cols, values);
  }
  return Tile::Of(rows);
}

cv::Vec3f TileCorner(std::uint64_t key) {
  const auto along = [&](unsigned shift) {
    return static_cast<float>(static_cast<int>(key >> shift & 0xFFFFFU) - (1 << 19));
  };
  const int level = TileLevel(key);
  return cv::Vec3f(along(40), along(20), along(0)) * TileSide(level) -
         cv::Vec3f::all(kVoxelOffset * LevelSpacing(level));
}

}  // namespace

cv::Vec3i TileCoordinates(const cv::Vec3f& at, int level) {
  return TileOf(QuantizePosition(at, level));
}

std::uint64_t TileKey(int level, const cv::Vec3i& coordinates) {
  return static_cast<std::uint64_t>(level) << kLevelShift | VoxelKey(coordinates);
}

int TileLevel(std::uint64_t key) { return static_cast<int>(key >> kLevelShift); }

cv::Vec3f TileCentre(std::uint64_t key) {
  return TileCorner(key) + cv::Vec3f::all(TileSide(TileLevel(key)) / 2);
}

std::map<std::uint64_t, Tile> EncodeTiles(const Surfels& surfels, int level) {
  const float spacing = LevelSpacing(level);
  VoxelGrid<std::vector<Column>> grid;
  for (const Surfel& surfel : surfels) {
    const cv::Vec3i steps = QuantizePosition(surfel.at, level);
    grid.FindOrInsert(TileKey(level, TileOf(steps))).push_back(Quantize(surfel, steps, spacing));
  }
  std::map<std::uint64_t, Tile> tiles;
  for (const auto& [key, index] : grid.indices) tiles[key] = Encode(std::move(grid.values[index]));
  return tiles;
}

DecodedTile::DecodedTile(std::uint64_t key, const Tile& tile, bool is_inside_out)
    : is_inside_out_(is_inside_out) {
  cv::Mat1s rows = tile.Decompress();
  for (int row = 0; row < rows.rows; ++row) {
    if (IsDeltaCoded(row)) std::partial_sum(rows[row], rows[row] + rows.cols, rows[row]);
  }
  if (rows.rows == kRows) analysis_ = rows.rowRange(kShapeIndex, kRows).clone();
  const float spacing = LevelSpacing(TileLevel(key));
  const cv::Vec3f first =
      TileCorner(key) + cv::Vec3f::all(spacing * (0.5F + 0.5F / kStepsPerSpacing));
  const float sign = is_inside_out ? -1 : 1;
  const auto count = static_cast<std::size_t>(rows.cols);
  blocks_.resize((count + SurfelBlock::kSize - 1) / SurfelBlock::kSize);
  bounds_.reserve(blocks_.size());
  const std::int16_t* values = rows[0];
  for (SurfelBlock& block : blocks_) {
    const std::size_t lanes = std::min<std::size_t>(
        SurfelBlock::kSize, static_cast<std::size_t>(rows[0] + count - values));
    cv::Vec3f low;
    cv::Vec3f high;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      float least = HUGE_VALF;
      float most = -HUGE_VALF;
#pragma omp simd reduction(min : least) reduction(max : most)
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const int steps = Gather(values[lane] >> axis) * kStepsPerSpacing +
                          values[(kFraction + axis) * count + lane];
        const float at = first.val[axis] + static_cast<float>(steps) * (spacing / kStepsPerSpacing);
        block.at[axis][lane] = at;
        least = at < least ? at : least;
        most = at > most ? at : most;
      }
      low.val[axis] = least;
      high.val[axis] = most;
    }
    bounds_.push_back(
        {(low + high) * 0.5F, 0.501F * std::sqrt(SquaredNorm(high - low)) + 1e-3F * spacing});
#pragma omp simd
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const auto value = [&](std::size_t row) {
        return static_cast<float>(values[row * count + lane]);
      };
      const float x = value(kNormal);
      const float y = value(kNormal + 1);
      const float z = value(kNormal + 2);
      const float scale = sign / std::sqrt(x * x + y * y + z * z);
      block.normal[0][lane] = x * scale;
      block.normal[1][lane] = y * scale;
      block.normal[2][lane] = z * scale;
      const float width = (value(kWidth) + kStepsPerWidth) * (spacing / kStepsPerWidth);
      block.area[lane] = width * width;
    }
    values += lanes;
  }
}

void DecodedTile::AppendBlocks(SurfelBall& ball) const {
  std::size_t count = ball.blocks.size();
  ball.blocks.resize(count + blocks_.size());
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    ball.blocks[count] = &blocks_[i];
    count += bounds_[i].Meets(ball.centre, ball.radius) ? 1 : 0;
  }
  ball.blocks.resize(count);
}

void DecodedTile::AppendSurfels(const cv::Vec3f& centre, float radius, Surfels& surfels) const {
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    if (!bounds_[i].Meets(centre, radius)) continue;
    const SurfelBlock& block = blocks_[i];
    for (std::size_t lane = 0; lane < SurfelBlock::kSize && block.area[lane] > 0; ++lane) {
      if (SquaredNorm(block.At(lane) - centre) > radius * radius) continue;
      Surfel& surfel =
          surfels.emplace_back(Surfel{block.At(lane), block.Normal(lane), block.area[lane]});
      if (analysis_.empty()) continue;
      const auto value = [&](int row) {
        return analysis_(row - kShapeIndex, static_cast<int>(i * SurfelBlock::kSize + lane));
      };
      const float shape_index = static_cast<float>(value(kShapeIndex)) / kStepsPerShape;
      surfel.shape_index = is_inside_out_ ? 1 - shape_index : shape_index;
      surfel.willmore = static_cast<float>(value(kWillmore)) / kStepsPerShape;
      surfel.is_salient = value(kIsSalient) != 0;
      surfel.segment = static_cast<std::uint16_t>(value(kSegment));
    }
  }
}

}  // namespace ostraca
