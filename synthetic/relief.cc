#include "synthetic/relief.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "base/random.h"
#include "geometry/triangle_mesh.h"

namespace ostraca {
namespace {

constexpr double kPi = std::numbers::pi;

cv::Vec3f HalfSize(BaseShape shape) {
  return std::array{cv::Vec3f(250, 170, 30), cv::Vec3f(140, 140, 225), cv::Vec3f(35, 35, 14)}.at(
      static_cast<std::size_t>(shape));
}

// Moves a point on the cube from -1 to 1 onto the undecorated base shape.
cv::Vec3f MapToShape(BaseShape shape, cv::Vec3f at) {
  if (shape == BaseShape::kSlab) return at.mul(HalfSize(shape));
  const float square = std::max(std::abs(at[0]), std::abs(at[1]));
  const float round = square / std::max(1e-6F, std::hypot(at[0], at[1]));
  if (shape == BaseShape::kVessel) {
    const float girth =
        round * (1 - 0.3F * std::pow(at[2] + 0.1F, 2.0F) - 0.15F * std::pow(at[2], 4.0F));
    return cv::Vec3f(at[0] * girth, at[1] * girth, at[2]).mul(HalfSize(shape));
  }
  at = cv::Vec3f(at[0] * round, at[1] * round, at[2]);
  at /= std::cbrt(std::pow(square, 3.0F) + std::pow(std::abs(at[2]), 3.0F));
  const float nozzle = std::pow(std::max(0.0F, at[0]), 8.0F) * std::exp(-12 * at[1] * at[1]);
  return cv::Vec3f(at[0] + 0.6F * nozzle, at[1], at[2]).mul(HalfSize(shape));
}

// Meshes the six sides of a cube with cells that are about square on the base shape. Inner vertices
// are jittered, and each cell is split along a random diagonal.
TriangleMesh MakeBaseMesh(const ReliefOptions& options, Random& random) {
  const cv::Vec3f half = HalfSize(options.base_shape);
  const float cell = std::sqrt(8 * (half[0] * half[1] + half[1] * half[2] + half[0] * half[2]) /
                               static_cast<float>(options.vertices));
  const cv::Vec3i cells = half * (2 / cell) + cv::Vec3f::all(0.51F);
  TriangleMesh mesh;
  std::map<std::array<int, 3>, std::uint32_t> indices;
  const auto vertex = [&](const cv::Vec3i& node) {
    const auto [entry, is_new] =
        indices.try_emplace({node[0], node[1], node[2]}, mesh.points.size());
    if (!is_new) return entry->second;
    cv::Vec3d at;
    for (int axis = 0; axis < 3; ++axis) {
      const double offset = node[axis] % cells[axis] == 0 ? 0 : random.Uniform(-0.25, 0.25);
      at[axis] = 2 * (node[axis] + offset) / cells[axis] - 1;
    }
    mesh.points.push_back(MapToShape(options.base_shape, at));
    return entry->second;
  };
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    const int u = (axis + 2 - side % 2) % 3;
    const int v = 3 - axis - u;
    for (int i = 0; i < cells[u] * cells[v]; ++i) {
      std::array<std::uint32_t, 4> quad{};
      for (int corner = 0; corner < 4; ++corner) {
        cv::Vec3i node;
        node[axis] = side % 2 * cells[axis];
        node[u] = i % cells[u] + (corner + 1) / 2 % 2;
        node[v] = i / cells[u] + corner / 2;
        quad.at(static_cast<std::size_t>(corner)) = vertex(node);
      }
      std::ranges::rotate(quad, quad.begin() + random.Between(0, 1));
      mesh.faces.insert(mesh.faces.end(),
                        {{quad[0], quad[1], quad[2]}, {quad[0], quad[2], quad[3]}});
    }
  }
  return mesh;
}

// The frame of the motif with this index, at the largest radius that fits.
LocalFrame MotifSlot(BaseShape shape, int index) {
  const float sign = index % 2 == 0 ? 1 : -1;
  const int pair = index / 2;
  if (shape == BaseShape::kLamp)
    return {Frame::Facing(MapToShape(shape, {0, 0, sign}), {0, 0, sign}), 24};
  if (shape == BaseShape::kSlab) {
    const int row = pair / 3;
    const cv::Vec3f at(0.64F * static_cast<float>(pair % 3 - 1),
                       0.94F * static_cast<float>(row) - 0.47F, sign);
    return {Frame::Facing(MapToShape(shape, at), {0, 0, sign}), 76};
  }
  const auto angle = static_cast<float>(index * kPi / 5);
  const cv::Vec3f out(std::cos(angle), std::sin(angle), 0);
  const auto at = [&](float height) {
    return MapToShape(shape,
                      out / std::max(std::abs(out[0]), std::abs(out[1])) + cv::Vec3f(0, 0, height));
  };
  const float height = 0.3F * sign - 0.1F;
  const cv::Vec3f up = at(height + 0.01F) - at(height - 0.01F);
  return {Frame::Facing(at(height), cv::Vec3f(-out[1], out[0], 0).cross(up)), 72};
}

// Smooth noise in space, with a standard deviation of 1.
class SinusoidNoise {
 public:
  SinusoidNoise(double length, Random& random) : waves_(24) {
    for (cv::Vec4d& wave : waves_) {
      wave = {random.Normal(4 / length), random.Normal(4 / length), random.Normal(4 / length),
              random.Angle()};
    }
  }

  float operator()(const cv::Vec3f& at) const {
    double sum = 0;
    for (const cv::Vec4d& wave : waves_) sum += std::sin(wave.dot({at[0], at[1], at[2], 1}));
    return static_cast<float>(sum / std::sqrt(12));
  }

 private:
  std::vector<cv::Vec4d> waves_;
};

// The offset of the chord that cuts this fraction of the area off the unit circle.
float FindChordOffset(double fraction) {
  double chord = 1;
  while (std::acos(chord) - chord * std::sqrt(1 - chord * chord) < fraction * kPi && chord > -0.99)
    chord -= 0.01;
  return static_cast<float>(chord);
}

// Adds a motif to the heights of the vertices around `slot`. Returns its height at the centre.
float AddMotif(const MotifInstance& instance, const LocalFrame& slot, const TriangleMesh& mesh,
               const PointCloud& normals, Random& random, std::vector<float>& heights) {
  const cv::Mat1f motif = SimulateMotif(instance.motif, instance.jitter);
  const cv::Vec3f lost = LocalFrame{{}, 1}.Rotated(static_cast<float>(random.Angle())).frame.x;
  const float chord = FindChordOffset(instance.broken);
  const SinusoidNoise fracture(0.5, random);
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const cv::Vec3f at = slot.ToLocal(mesh.points[i]);
    if (normals[i].dot(slot.frame.z) < 0.3F || SquaredNorm(at) > 1.7F) continue;
    cv::Mat1f value;
    cv::getRectSubPix(motif, {1, 1}, cv::Point2f(at[0] + 1, at[1] + 1) * (motif.cols / 2.0), value);
    const float rim = std::clamp(10 * (1 - std::hypot(at[0], at[1])), 0.0F, 1.0F);
    float height = value(0) * rim;
    if (instance.broken > 0) {
      const float gone = std::clamp(15 * (at.dot(lost) - chord + 0.03F * fracture(at)), 0.0F, 1.0F);
      const float scar =
          std::clamp(4 * (1.7F - SquaredNorm(at)), 0.0F, 1.0F) * (0.012F * fracture(at) - 0.08F);
      height = std::lerp(height, scar, gone);
    }
    heights[i] += height * slot.radius;
  }
  return motif(motif.rows / 2, motif.cols / 2) * slot.radius;
}

}  // namespace

SimulatedRelief SimulateRelief(const ReliefOptions& options, std::uint64_t seed) {
  Random random(seed);
  const TriangleMesh mesh = MakeBaseMesh(options, random);
  const PointCloud normals = mesh.VertexNormals();
  SimulatedRelief relief{{.faces = mesh.faces}};
  std::vector<float> heights(mesh.points.size());
  for (int index = 0; const MotifInstance& instance : options.motifs) {
    LocalFrame slot =
        MotifSlot(options.base_shape, index++).Rotated(static_cast<float>(random.Angle()));
    slot.radius *= static_cast<float>(instance.size);
    if (instance.is_mirrored) slot = slot.Mirrored();
    const float top = AddMotif(instance, slot, mesh, normals, random, heights);
    relief.planted.push_back(
        {instance.motif, Normalization().ToFile(slot.frame.FromLocal({0, 0, top})), slot.radius});
  }
  const double max_radius = MotifSlot(options.base_shape, 0).radius;
  const SinusoidNoise uneven(max_radius, random);
  const SinusoidNoise rough(max_radius / 6, random);
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const cv::Vec3f& at = mesh.points[i];
    const double noise = 0.008 * uneven(at) + 0.002 * rough(at) + random.Normal(0.002);
    relief.surface.AddPoint(
        Normalization().ToFile(at + normals[i] * (heights[i] + options.wear * max_radius * noise)));
  }
  return relief;
}

}  // namespace ostraca
