#include "features/surface/descriptor.h"

#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <opencv2/core.hpp>

namespace ostraca {
namespace {

// Pools `value_of` each pixel bilinearly into a square grid of cells, as SIFT does, and visits all
// cells but the four corners. The image's outermost pixels are skipped.
template <int kCells>
void ForEachCell(const PatchImage& image, const auto& value_of, const auto& visit) {
  constexpr std::size_t kSide = kCells + 2;
  std::array<std::array<Float4, kSide>, kSide> cells{};
  const auto to_cell = [&](int i) { return (image.Coordinate(i) * 0.98F + 1) * kCells / 2 + 0.5F; };
  for (int row = 1; row + 1 < image.side; ++row) {
    std::array<Float4, kSide> line{};
    for (int column = 1; column + 1 < image.side; ++column) {
      const auto left = static_cast<std::size_t>(to_cell(column));
      const float across = to_cell(column) - static_cast<float>(left);
      const Float4 value = value_of(image.At(column, row));
      line[left] += value * (1 - across);
      line[left + 1] += value * across;
    }
    const auto top = static_cast<std::size_t>(to_cell(row));
    const float down = to_cell(row) - static_cast<float>(top);
    for (std::size_t i = 0; i < kSide; ++i) {
      cells[top][i] += line[i] * (1 - down);
      cells[top + 1][i] += line[i] * down;
    }
  }
  for (std::size_t row = 1; row <= kCells; ++row) {
    for (std::size_t column = 1; column <= kCells; ++column) {
      if ((row != 1 && row != kCells) || (column != 1 && column != kCells))
        visit(cells[row][column]);
    }
  }
}

void SetNorm(cv::Mat1f part, double length) { part *= length / (cv::norm(part) + 1e-6); }

}  // namespace

DetailMap RenderPatch(const Surfels& surfels, float spacing, const LocalFrame& support) {
  return DetailMap(RenderNormalMap(surfels, spacing, support, kPatchPxPerRadius, 1.1F));
}

cv::Mat1f DescribePatch(const DetailMap& detail) {
  constexpr int kSlopeDimensions = 64;
  constexpr double kSlopeWeight = 0.55;
  cv::Mat1f row(1, kPatchDescriptorSize, 0.0F);
  float* next = row[0];
  ForEachCell<6>(detail, std::identity(), [&](Float4 cell) {
    *next++ = cell[kSlopeX];
    *next++ = cell[kSlopeY];
  });
  Float4 total{};
  for (const Float4 pixel : detail.pixels) total += EdgeTensor(pixel);
  const float mean_energy = total[2] / std::max(total[kMask], 1e-6F);
  ForEachCell<5>(detail, EdgeTensor, [&](Float4 cell) {
    *next++ = cell[0];
    *next++ = cell[1];
    *next++ = cell[2] - mean_energy * cell[kMask];
  });
  SetNorm(row.colRange(0, kSlopeDimensions), std::sqrt(kSlopeWeight));
  SetNorm(row.colRange(kSlopeDimensions, kPatchDescriptorSize), std::sqrt(1 - kSlopeWeight));
  return row;
}

float DominantOrientation(const DetailMap& detail) {
  Float4 edges{};
  cv::Vec2f weight;
  detail.ForEach([&](float x, float y, Float4 pixel) {
    if (x * x + y * y > 1) return;
    const Float4 edge = EdgeTensor(pixel);
    edges += edge;
    weight += cv::Vec2f(x, y) * edge[2];
  });
  const float rotation_rad = std::atan2(-edges[1], -edges[0]) / 2;
  const bool is_upside_down = weight.dot({-std::sin(rotation_rad), std::cos(rotation_rad)}) < 0;
  return rotation_rad + (is_upside_down ? std::numbers::pi_v<float> : 0);
}

cv::Mat1f DescribeSpectrum(const Spectrum& spectrum) {
  cv::Mat1f row;
  cv::sqrt(cv::max(cv::Mat(spectrum).t(), 0), row);
  return row;
}

void Descriptors::Add(const cv::Mat1f& row) {
  cv::Mat code;
  row.convertTo(code, CV_8S, quantization_scale);
  codes.push_back(code);
}

}  // namespace ostraca
