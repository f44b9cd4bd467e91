#include "tests/support/awkward.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <set>

#include "base/statistics.h"
#include "geometry/image_filters.h"
#include "geometry/point_cloud.h"
#include "geometry/raster_grid.h"
#include "synthetic/noise.h"

namespace ostraca {
namespace {

constexpr double kCellsPerMm = 1 / GriddedSherd::kStepMm;

void Append(const RawSurface& part, RawSurface& whole) {
  const auto first = static_cast<std::uint32_t>(whole.points.size());
  whole.points.insert(whole.points.end(), part.points.begin(), part.points.end());
  for (const auto& [a, b, c] : part.faces) whole.faces.push_back({first + a, first + b, first + c});
}

// The directed edges that have one triangle only.
std::set<std::pair<std::uint64_t, std::uint64_t>> FindRim(const RawSurface& mesh) {
  std::set<std::pair<std::uint64_t, std::uint64_t>> rim;
  for (const Triangle& face : mesh.faces) {
    for (std::size_t i = 0; i < 3; ++i) {
      if (rim.erase({face.at((i + 1) % 3), face.at(i)}) == 0)
        rim.emplace(face.at(i), face.at((i + 1) % 3));
    }
  }
  return rim;
}

// A flat mesh with a scanner's noise.
RawSurface FlatMesh(const GriddedSherd& grid, const cv::Mat1b& where) {
  return grid.Mesh(cv::Mat1f(0.02 * Random(1).WhiteNoise(where.size())), where);
}

}  // namespace

GriddedSherd::GriddedSherd(const RawSurface& surface) {
  const PointCloud cloud = SampleSurface(surface, {MedianPoint(surface)}, 1e3F);
  const RasterGrid grid(cloud, static_cast<float>(kStepMm), 28);
  cv::Mat1f counts(grid.size(), 0);
  height = counts.clone();
  for (const cv::Vec3f& point : cloud) {
    height(grid.ToCell(point)) += point[2];
    ++counts(grid.ToCell(point));
  }
  mask = counts > 0;
  height /= cv::max(counts, 1);
  height -= Quantile(MaskedValues(height, mask), 0);
}

FilePoint GriddedSherd::At(cv::Point cell, double z) const {
  return {(cell.x - mask.cols / 2.0) * kStepMm, (mask.rows / 2.0 - cell.y) * kStepMm, z};
}

RawSurface GriddedSherd::Mesh(const cv::Mat1f& heights, const cv::Mat1b& where) const {
  RawSurface mesh;
  cv::Mat1i vertex(where.size(), -1);
  for (int y = 1; y < where.rows; ++y) {
    for (int x = 1; x < where.cols; ++x) {
      if (where(y, x) == 0) continue;
      vertex(y, x) = static_cast<int>(mesh.points.size());
      mesh.AddPoint(At({x, y}, heights(y, x)));
      const std::array square{vertex(y, x), vertex(y - 1, x), vertex(y - 1, x - 1),
                              vertex(y, x - 1)};
      std::array<std::uint64_t, 4> corners{};
      std::ranges::copy(square, corners.begin());
      if (std::ranges::min(square) >= 0) mesh.AddPolygon(corners);
    }
  }
  return mesh;
}

RawSurface WithRilledBack(const GriddedSherd& sherd, double depth_mm) {
  Random random(2);
  cv::Mat1f inside(NormalizedConvolution(sherd.height, sherd.mask, 4 * kCellsPerMm) - 7 +
                   0.02 * random.WhiteNoise(sherd.mask.size()));
  for (int y = 0; y < inside.rows; ++y)
    inside.row(y) += depth_mm / 2 * std::sin(y * 2 * std::numbers::pi / (6 * kCellsPerMm));
  RawSurface whole = sherd.Mesh();
  const std::uint64_t count = whole.points.size();
  const auto rim = FindRim(whole);
  RawSurface back = sherd.Mesh(inside, sherd.mask);
  for (Triangle& face : back.faces) std::swap(face[0], face[1]);
  Append(back, whole);
  for (const auto& [from, to] : rim)
    whole.AddPolygon(std::array{to, from, from + count, to + count});
  return whole;
}

RawSurface WithFilledBack(const GriddedSherd& sherd) {
  RawSurface mesh = sherd.Mesh();
  const auto rim = FindRim(mesh);
  cv::Vec3d middle(0, 0, -3);
  for (const auto& [from, to] : rim) {
    middle += cv::Vec3d(mesh.points[from].data()) / static_cast<double>(rim.size());
    mesh.AddPolygon(std::array{to, from, std::uint64_t{mesh.points.size()}});
  }
  mesh.AddPoint({middle[0], middle[1], middle[2]});
  return mesh;
}

RawSurface OnTurntable(const GriddedSherd& sherd) {
  RawSurface scene = WithRilledBack(sherd, 0);
  const double lowest =
      std::ranges::min(scene.points, {}, [](const FilePoint& it) { return it[1]; })[1];
  for (FilePoint& point : scene.points) point = {point[0], -point[2], point[1] - lowest};
  cv::Mat1b disc(sherd.mask.size(), 0);
  cv::ellipse(disc, cv::Point(disc.size() / 2), disc.size() / 2, 0, 0, 360, 255, cv::FILLED);
  Append(FlatMesh(sherd, disc), scene);
  return scene;
}

RawSurface OnCloth(const GriddedSherd& sherd, Random& random) {
  cv::Mat1f heights(SmoothNoise(sherd.mask.size(), 25 * kCellsPerMm, random) * 0.8 +
                    0.08 * random.WhiteNoise(sherd.mask.size()) - 4);
  sherd.height.copyTo(heights, sherd.mask);
  return sherd.Mesh(heights, cv::Mat1b(heights.size(), 255));
}

RawSurface BesideScaleBar(const GriddedSherd& sherd) {
  RawSurface scene = sherd.Mesh();
  cv::Mat1b bar(sherd.mask.size(), 0);
  bar.rowRange(0, cvRound(15 * kCellsPerMm)) = 255;
  Append(FlatMesh(sherd, bar), scene);
  return scene;
}

cv::Mat1b RenderRubbing(const HeightMap& face, Random& random) {
  constexpr double kPxPerMm = 1 / kRubbingMmPerPx;
  // Paper bridges the grooves, so the graphite catches only on what stands above its surroundings.
  cv::Mat1f relief(face.height -
                   NormalizedConvolution(face.height, face.mask, 2 * kHeightMapPxPerMm));
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(relief, mean, deviation, face.mask);
  const auto onto_sheet = [](const cv::Mat1f& image) {
    cv::Mat1f sheet;
    cv::copyMakeBorder(Rescale(image, kHeightMapMmPerPx * kPxPerMm), sheet, 100, 260, 100, 100,
                       cv::BORDER_CONSTANT);
    return sheet;
  };
  const cv::Mat1f height = onto_sheet(cv::Mat1f(relief / deviation[0]));
  const cv::Size size = height.size();
  const cv::Mat1f pressure = SmoothNoise(size, 20 * kPxPerMm, random);
  const cv::Mat1f grain = SmoothNoise(size, 0.25 * kPxPerMm, random);
  const cv::Mat1f graphite(Logistic(2.5 * (height - 0.2 + 0.3 * pressure + 0.5 * grain))
                               .mul(onto_sheet(MaskToWeights(face.mask))));
  cv::Mat1b sheet;
  cv::Mat(240 - 190 * graphite + 5 * random.WhiteNoise(size)).convertTo(sheet, CV_8U);
  cv::putText(sheet, "Fig. 3", {40, size.height - 50}, cv::FONT_HERSHEY_SIMPLEX, 1.4, 30, 3);
  sheet(cv::Rect(size.width - 220, size.height - 70, 200, 15)) = 30;
  return sheet;
}

}  // namespace ostraca
