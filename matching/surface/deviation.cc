#include "matching/surface/deviation.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>

#include "base/non_maximum_suppression.h"
#include "base/parallel.h"
#include "base/statistics.h"

namespace ostraca {
namespace {

constexpr float kMissing = std::numeric_limits<float>::quiet_NaN();
constexpr std::size_t kMaxDifferences = 20;

// The map's sums over a voxel, or over a ball.
struct Cell {
  cv::Vec3f at;
  cv::Vec3f normal;
  float area = 0;  // This and `volume` are of the surfels that have heights.
  float volume = 0;
  float missing_area = 0;
  float worn_volume = 0;  // What wear is expected to take off or fill in.

  void Add(const Cell& other, float weight) {
    area += weight * other.area;
    volume += weight * other.volume;
    missing_area += weight * other.missing_area;
    worn_volume += weight * other.worn_volume;
  }
  [[nodiscard]] float Height() const { return volume / (area + 1e-12F); }
};

// The map in voxels, with the two sides of a thin wall apart.
class CellGrid {
 public:
  CellGrid(const DeviationMap& map, const std::vector<float>& worn, float side)
      : cells_(Pool(map, worn, side)), tree_(Positions()) {}

  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }

  // Calls visit(cell, squared distance in radii) for the cells on the same side within a ball.
  void ForEachNear(const Cell& centre, float radius, const auto& visit) const {
    std::vector<KdTree::Neighbour> found;
    tree_.RadiusSearch(centre.at, radius, found);
    for (const auto& [index, squared_distance] : found) {
      if (cells_[index].normal.dot(centre.normal) > -0.3F)
        visit(cells_[index], squared_distance / (radius * radius));
    }
  }

 private:
  static std::vector<Cell> Pool(const DeviationMap& map, const std::vector<float>& worn,
                                float side) {
    VoxelGrid<Cell> grid;
    for (std::size_t i = 0; i < map.surfels.size(); ++i) {
      const Surfel& surfel = map.surfels[i];
      const std::uint64_t key = VoxelKey(VoxelCoordinates(surfel.at, side));
      Cell* cell = &grid.FindOrInsert(key);
      if (cell->normal.dot(surfel.normal) < 0) cell = &grid.FindOrInsert(key | 1ULL << 63U);
      const float area = surfel.area + 1e-12F;
      cell->at += surfel.at * area;
      cell->normal += surfel.normal * area;
      (std::isnan(map.heights[i]) ? cell->missing_area : cell->area) += area;
      if (std::isnan(map.heights[i])) continue;
      cell->volume += area * map.heights[i];
      cell->worn_volume += area * std::abs(worn[i]);
    }
    for (Cell& cell : grid.values) {
      cell.at /= cell.area + cell.missing_area;
      cell.normal = cv::normalize(cell.normal);
    }
    return std::move(grid.values);
  }

  [[nodiscard]] PointCloud Positions() const {
    PointCloud positions(cells_.size());
    std::ranges::transform(cells_, positions.begin(), &Cell::at);
    return positions;
  }

  std::vector<Cell> cells_;
  KdTree tree_;
};

// The heights that wear would give, by least squares.
std::vector<float> FitWear(const DeviationMap& map, const WearModel& wear) {
  std::vector<float> heights(map.surfels.size());
  double product = 0;
  double square = 1e-12;
  for (std::size_t i = 0; i < heights.size(); ++i) {
    if (std::isnan(map.heights[i])) continue;
    heights[i] = wear.Exposure(map.surfels[i].at);
    product += heights[i] * map.heights[i];
    square += heights[i] * heights[i];
  }
  for (float& height : heights) height *= static_cast<float>(product / square);
  return heights;
}

// The centre, radius and depth of what exceeds half the peak, above `ground`, around a blob.
SurfaceDifference Measure(const CellGrid& grid, const Cell& blob, float radius, float ground,
                          float contrast) {
  const float sign = std::copysign(1.0F, contrast);
  float peak = 0;
  grid.ForEachNear(blob, radius, [&](const Cell& cell, float /*distance*/) {
    if (cell.area > cell.missing_area) peak = std::max(peak, sign * (cell.Height() - ground));
  });
  cv::Vec3f centre;
  float area = 0;
  float volume = 0;
  grid.ForEachNear(blob, 2 * radius, [&](const Cell& cell, float /*distance*/) {
    const float height = sign * (cell.Height() - ground);
    if (cell.area == 0 || height < peak / 2) return;
    centre += cell.at * (cell.area * height);
    volume += cell.area * height;
    area += cell.area;
  });
  return {volume > 0 ? centre / volume : blob.at, std::sqrt(area / static_cast<float>(CV_PI)),
          sign * peak};
}

std::vector<SurfaceDifference> FindBlobs(const DeviationMap& map, const std::vector<float>& worn,
                                         float radius) {
  const CellGrid fine(map, worn, radius / 2);
  const CellGrid coarse(map, worn, radius);
  // Anything less is the scanner's noise, or the mesh's.
  const float min_contrast = std::max(2.5F * map.noise, 0.1F * LevelSpacing(map.level));
  struct Blob {
    const Cell* cell;
    float ground;
    float contrast;
    float score;
  };
  std::vector<Blob> blobs;
  for (const Cell& cell : fine.cells()) {
    if (std::abs(cell.Height()) < min_contrast) continue;
    Cell inside;
    fine.ForEachNear(cell, radius,
                     [&](const Cell& it, float distance) { inside.Add(it, 1 - distance); });
    // A stray triangle is no surface.
    if (inside.area < 0.7F * radius * radius) continue;
    Cell around;
    std::vector<float> heights;
    coarse.ForEachNear(cell, 4 * radius, [&](const Cell& it, float distance) {
      if (distance < 0.4F) around.Add(it, 1);
      if (it.area > it.missing_area) heights.push_back(it.Height());
    });
    const float ground = Quantile(heights, 0.5);
    const float contrast = inside.Height() - ground;

    if (std::abs(contrast) < min_contrast || contrast * inside.Height() < 0 ||
        around.missing_area > 0.12F * around.area)
      continue;
    // Where the surface is worn all round, a blob has to stand out from that.
    for (float& height : heights) height = std::abs(height - ground);
    // Wear is uneven, so up to three times the usual is put down to it.
    const float by_wear = 3 * inside.worn_volume / inside.area;
    const float unrest = Quantile(heights, 0.6) + map.noise + by_wear;
    blobs.push_back(
        {&cell, ground, contrast, (std::abs(contrast) - unrest) * std::pow(radius, 0.4F)});
  }
  const auto is_near = [&](const Blob& a, const Blob& b) {
    return SquaredNorm(a.cell->at - b.cell->at) < 4 * radius * radius;
  };
  std::vector<SurfaceDifference> differences;
  for (const Blob& blob : SuppressNonMaxima(std::move(blobs), kMaxDifferences, is_near)) {
    if (blob.score <= 0) break;
    differences.push_back(Measure(fine, *blob.cell, radius, blob.ground, blob.contrast));
    differences.back().score = blob.score;
  }
  return differences;
}

}  // namespace

DeviationMap MeasureDeviations(const SurfacePart& a, DenseIcp& icp, const Sim3& pose,
                               const TaskContext& task) {
  constexpr std::size_t kBlock = 4096;
  const int level = icp.FinestLevel(pose);
  DeviationMap map{a.At(level), level};
  const DistanceTarget& target = icp.TargetFor(level, pose);
  const float scale = pose.Scale();
  // Anything further off is another part of the object, and no flaw.
  const float max_height = 0.04F * std::min(a.Size(), 1 / scale);
  map.heights.resize(map.surfels.size());
  ParallelFor(task, "measuring", (map.surfels.size() + kBlock - 1) / kBlock,
              [&](std::size_t block) {
                for (std::size_t i = block * kBlock;
                     i < std::min(map.surfels.size(), (block + 1) * kBlock); ++i) {
                  const auto contact = target.Find(pose.Moved(map.surfels[i]), max_height * scale);
                  map.heights[i] = contact ? contact->height / scale : kMissing;
                }
              });
  std::vector<float> distances;
  double area = 0;
  for (std::size_t i = 0; i < map.surfels.size(); ++i) {
    if (std::isnan(map.heights[i])) continue;
    distances.push_back(std::abs(map.heights[i]));
    area += map.surfels[i].area;
  }
  map.noise = 1.48F * Quantile(distances, 0.5);
  map.size = static_cast<float>(std::sqrt(area));
  return map;
}

std::vector<SurfaceDifference> FindDifferences(const DeviationMap& map, const WearModel& wear,
                                               const TaskContext& task) {
  const std::vector<float> worn = FitWear(map, wear);
  const float smallest = std::max(0.007F * map.size, 3 * LevelSpacing(map.level));
  std::vector<std::vector<SurfaceDifference>> by_scale(3);
  ParallelFor(task, "looking for differences", by_scale.size(), [&](std::size_t i) {
    by_scale[i] = FindBlobs(map, worn, smallest * static_cast<float>(1U << i));
  });
  std::vector<SurfaceDifference> all;
  for (const auto& some : by_scale) std::ranges::copy(some, std::back_inserter(all));
  return SuppressNonMaxima(std::move(all), kMaxDifferences, [](const auto& a, const auto& b) {
    return cv::norm(a.centre - b.centre) < 1.5F * (a.radius + b.radius);
  });
}

}  // namespace ostraca
