#include "synthetic/sherd.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "base/random.h"
#include "features/scan/depth_map.h"
#include "geometry/image_filters.h"
#include "synthetic/noise.h"

namespace ostraca {
namespace {

// A barrel, given by its two radii of curvature, whose axis runs along y.
struct Vessel {
  double around_mm;
  double along_mm;

  // The point that lies `height` above the wall, at these distances along it from the origin.
  [[nodiscard]] FilePoint At(double x, double y, double height) const {
    const double pitch = y / along_mm;
    const double wall_radius = around_mm - along_mm * (1 - std::cos(pitch));
    const double yaw = x / wall_radius;
    const double radius = wall_radius + height * std::cos(pitch);
    return {radius * std::sin(yaw), (along_mm + height) * std::sin(pitch),
            radius * std::cos(yaw) - around_mm};
  }
};

// Adds a vertex for each masked pixel, and two faces for each square of four.
void AddSheet(const Vessel& vessel, const cv::Mat1f& height, const cv::Mat1b& mask, bool outwards,
              RawSurface& mesh) {
  const double middle = (mask.cols - 1) / 2.0;
  cv::Mat1i vertex(mask.size(), -1);
  for (int y = 1; y < mask.rows; ++y) {
    for (int x = 1; x < mask.cols; ++x) {
      if (mask(y, x) == 0) continue;
      vertex(y, x) = static_cast<int>(mesh.points.size());
      mesh.AddPoint(vessel.At((x - middle) * kSimulatedMmPerPx, (middle - y) * kSimulatedMmPerPx,
                              height(y, x)));
      const std::array square{vertex(y, x), vertex(y - 1, x), vertex(y - 1, x - 1),
                              vertex(y, x - 1)};
      if (std::ranges::min(square) < 0) continue;
      std::array<std::uint64_t, 4> corners{};
      std::ranges::copy(square, corners.begin());
      if (!outwards) std::swap(corners[1], corners[3]);
      mesh.AddPolygon(corners);
    }
  }
}

// Joins the rims of two sheets that were made from one mask.
void AddFracture(RawSurface& mesh) {
  const std::uint64_t inner = mesh.points.size() / 2;
  std::set<std::pair<std::uint64_t, std::uint64_t>> rim;
  for (std::size_t i = 0; i < mesh.faces.size() / 2; ++i) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::uint64_t from = mesh.faces[i].at(corner);
      const std::uint64_t to = mesh.faces[i].at((corner + 1) % 3);
      if (rim.erase({to, from}) == 0) rim.emplace(from, to);
    }
  }
  for (const auto& [from, to] : rim) {
    mesh.AddPolygon(std::array{to, from, from + inner, to + inner});
  }
}

}  // namespace

SimulatedSherd SimulateSherd(const SimulatedDesign& design, std::uint64_t seed,
                             const SherdOptions& options) {
  Random random(seed);
  SimulatedSherd sherd{SimulateFace(design, options.face, random)};
  const cv::Mat1b& mask = sherd.face.mask;
  // A pot is flatter along its axis than around it.
  const double around_mm = random.Uniform(60, 180);
  const Vessel vessel{around_mm, around_mm * random.Uniform(1.2, 5)};
  // The last millimetre or so before a break is rounded off.
  cv::Mat1f rounding;
  cv::exp(DistanceFromEdge(mask) * (-kSimulatedMmPerPx / 0.5), rounding);
  AddSheet(vessel, cv::Mat1f(sherd.face.height_mm - 1.5 * rounding), mask, true, sherd.surface);
  if (options.closed) {
    const double thickness_mm = random.Uniform(5, 9);
    const cv::Mat1f inside = Roughness(mask.size(), options.face.wear / 2, random);
    AddSheet(vessel, cv::Mat1f(rounding - thickness_mm + inside), mask, false, sherd.surface);
    AddFracture(sherd.surface);
  }
  return sherd;
}

cv::Mat1w RenderDepthImage(const RawSurface& surface, double mm_per_px) {
  const PointCloud cloud = SampleSurface(surface, {}, 1e6F);
  const DepthMap depth = RasterizeDepth(cloud, {}, EstimateSpacing(cloud));
  cv::Mat1f z = NormalizedConvolution(depth.height, depth.mask, 0.3);
  for (cv::Point pixel; pixel.y < z.rows; ++pixel.y) {
    for (pixel.x = 0; pixel.x < z.cols; ++pixel.x) z(pixel) += depth.BasePoint(pixel)[2];
  }
  cv::Mat1f known;
  depth.mask.convertTo(known, CV_32F);
  const double factor = kHeightMapMmPerPx / mm_per_px;
  z = Rescale(z, factor);
  cv::Mat1w levels(z.size(), 0);
  cv::normalize(z, levels, 1, 65535, cv::NORM_MINMAX, CV_16U, Rescale(known, factor) > 254);
  return levels;
}

}  // namespace ostraca
