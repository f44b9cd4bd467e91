#include "synthetic/relief.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "base/random.h"
#include "geometry/mesh.h"

namespace ostraca {
namespace {

constexpr double kPi = std::numbers::pi;

cv::Vec3f HalfSizeOf(BaseShape carrier) {
  return std::array{cv::Vec3f(250, 170, 30), cv::Vec3f(140, 140, 225), cv::Vec3f(35, 35, 14)}.at(
      static_cast<std::size_t>(carrier));
}

// Moves a point on the cube from -1 to 1 onto the bare carrier.
cv::Vec3f Shaped(BaseShape carrier, cv::Vec3f at) {
  if (carrier == BaseShape::kSlab) return at.mul(HalfSizeOf(carrier));
  const float square = std::max(std::abs(at[0]), std::abs(at[1]));
  const float round = square / std::max(1e-6F, std::hypot(at[0], at[1]));
  if (carrier == BaseShape::kVessel) {
    const float girth =
        round * (1 - 0.3F * std::pow(at[2] + 0.1F, 2.0F) - 0.15F * std::pow(at[2], 4.0F));
    return cv::Vec3f(at[0] * girth, at[1] * girth, at[2]).mul(HalfSizeOf(carrier));
  }
  at = cv::Vec3f(at[0] * round, at[1] * round, at[2]);
  at /= std::cbrt(std::pow(square, 3.0F) + std::pow(std::abs(at[2]), 3.0F));
  const float nozzle = std::pow(std::max(0.0F, at[0]), 8.0F) * std::exp(-12 * at[1] * at[1]);
  return cv::Vec3f(at[0] + 0.6F * nozzle, at[1], at[2]).mul(HalfSizeOf(carrier));
}

// The six sides of a cube as one grid, whose cells come out about square on the carrier. Its inner
// vertices are shaken, and its cells are split either way.
Mesh BareMesh(const ReliefOptions& options, Random& random) {
  const cv::Vec3f half = HalfSizeOf(options.carrier);
  const float cell = std::sqrt(8 * (half[0] * half[1] + half[1] * half[2] + half[0] * half[2]) /
                               static_cast<float>(options.vertices));
  const cv::Vec3i cells = half * (2 / cell) + cv::Vec3f::all(0.51F);
  Mesh mesh;
  std::map<std::array<int, 3>, std::uint32_t> numbers;
  const auto vertex = [&](const cv::Vec3i& node) {
    const auto [entry, is_new] =
        numbers.try_emplace({node[0], node[1], node[2]}, mesh.points.size());
    if (!is_new) return entry->second;
    cv::Vec3d at;
    for (int axis = 0; axis < 3; ++axis) {
      const double shake = node[axis] % cells[axis] == 0 ? 0 : random.Uniform(-0.25, 0.25);
      at[axis] = 2 * (node[axis] + shake) / cells[axis] - 1;
    }
    mesh.points.push_back(Shaped(options.carrier, at));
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

// Where the motif of a given number goes, at the greatest size that fits.
LocalFrame RoomFor(BaseShape carrier, int number) {
  const float sign = number % 2 == 0 ? 1 : -1;
  const int pair = number / 2;
  if (carrier == BaseShape::kLamp)
    return {Frame::Facing(Shaped(carrier, {0, 0, sign}), {0, 0, sign}), 24};
  if (carrier == BaseShape::kSlab) {
    const int row = pair / 3;
    const cv::Vec3f at(0.64F * static_cast<float>(pair % 3 - 1),
                       0.94F * static_cast<float>(row) - 0.47F, sign);
    return {Frame::Facing(Shaped(carrier, at), {0, 0, sign}), 76};
  }
  const auto angle = static_cast<float>(number * kPi / 5);
  const cv::Vec3f out(std::cos(angle), std::sin(angle), 0);
  const auto at = [&](float height) {
    return Shaped(carrier,
                  out / std::max(std::abs(out[0]), std::abs(out[1])) + cv::Vec3f(0, 0, height));
  };
  const float height = 0.3F * sign - 0.1F;
  const cv::Vec3f up = at(height + 0.01F) - at(height - 0.01F);
  return {Frame::Facing(at(height), cv::Vec3f(-out[1], out[0], 0).cross(up)), 72};
}

// Smooth noise in space, with a standard deviation of 1.
class Waves {
 public:
  Waves(double length, Random& random) : waves_(24) {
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

// Where a chord cuts a share of its area off the unit circle.
float ChordFor(double share) {
  double chord = 1;
  while (std::acos(chord) - chord * std::sqrt(1 - chord * chord) < share * kPi && chord > -0.99)
    chord -= 0.01;
  return static_cast<float>(chord);
}

// Adds a motif to the heights of the vertices within its disc, and returns its own at the centre.
float Plant(const MotifInstance& planting, const LocalFrame& disc, const Mesh& mesh,
            const Cloud& normals, Random& random, std::vector<float>& heights) {
  const cv::Mat1f motif = SimulateMotif(planting.motif, planting.hand);
  const cv::Vec3f lost = LocalFrame{{}, 1}.Turned(static_cast<float>(random.Angle())).frame.x;
  const float chord = ChordFor(planting.broken);
  const Waves fracture(0.5, random);
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const cv::Vec3f at = disc.ToLocal(mesh.points[i]);
    if (normals[i].dot(disc.frame.z) < 0.3F || Squared(at) > 1.7F) continue;
    cv::Mat1f value;
    cv::getRectSubPix(motif, {1, 1}, cv::Point2f(at[0] + 1, at[1] + 1) * (motif.cols / 2.0), value);
    const float rim = std::clamp(10 * (1 - std::hypot(at[0], at[1])), 0.0F, 1.0F);
    float height = value(0) * rim;
    if (planting.broken > 0) {
      const float gone = std::clamp(15 * (at.dot(lost) - chord + 0.03F * fracture(at)), 0.0F, 1.0F);
      const float scar =
          std::clamp(4 * (1.7F - Squared(at)), 0.0F, 1.0F) * (0.012F * fracture(at) - 0.08F);
      height = std::lerp(height, scar, gone);
    }
    heights[i] += height * disc.radius;
  }
  return motif(motif.rows / 2, motif.cols / 2) * disc.radius;
}

}  // namespace

SimulatedRelief SimulateRelief(const ReliefOptions& options, std::uint64_t seed) {
  Random random(seed);
  const Mesh mesh = BareMesh(options, random);
  const Cloud normals = mesh.VertexNormals();
  SimulatedRelief relief{{.faces = mesh.faces}};
  std::vector<float> heights(mesh.points.size());
  for (int number = 0; const MotifInstance& planting : options.plantings) {
    LocalFrame disc = RoomFor(options.carrier, number++).Turned(static_cast<float>(random.Angle()));
    disc.radius *= static_cast<float>(planting.size);
    if (planting.is_mirrored) disc = disc.Mirrored();
    const float top = Plant(planting, disc, mesh, normals, random, heights);
    relief.planted.push_back(
        {planting.motif, Normalization().ToFile(disc.frame.FromLocal({0, 0, top})), disc.radius});
  }
  const double room = RoomFor(options.carrier, 0).radius;
  const Waves uneven(room, random);
  const Waves rough(room / 6, random);
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const cv::Vec3f& at = mesh.points[i];
    const double noise = 0.008 * uneven(at) + 0.002 * rough(at) + random.Normal(0.002);
    relief.surface.AddPoint(
        Normalization().ToFile(at + normals[i] * (heights[i] + options.wear * room * noise)));
  }
  return relief;
}

}  // namespace ostraca
