#include "features/surface/descriptor.h"

#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <opencv2/core.hpp>

namespace ostraca {
namespace {

// Pools a square into `kCells` by `kCells` overlapping cells across the disc, and visits those that
// are not in a corner. The outermost pixels are only the margin of the others.
template <int kCells>
void ForEachCell(const PatchImage& square, const auto& value_of, const auto& visit) {
  constexpr std::size_t kSide = kCells + 2;
  std::array<std::array<Float4, kSide>, kSide> cells{};
  const auto place = [&](int i) { return (square.Coordinate(i) * 0.98F + 1) * kCells / 2 + 0.5F; };
  for (int row = 1; row + 1 < square.side; ++row) {
    std::array<Float4, kSide> line{};
    for (int column = 1; column + 1 < square.side; ++column) {
      const auto left = static_cast<std::size_t>(place(column));
      const float across = place(column) - static_cast<float>(left);
      const Float4 value = value_of(square.At(column, row));
      line[left] += value * (1 - across);
      line[left + 1] += value * across;
    }
    const auto top = static_cast<std::size_t>(place(row));
    const float down = place(row) - static_cast<float>(top);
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

void Weigh(cv::Mat1f part, double length) { part *= length / (cv::norm(part) + 1e-6); }

}  // namespace

DetailMap PatchDecoration(const Surfels& surfels, float spacing, const LocalFrame& disc) {
  return DetailMap(Render(surfels, spacing, disc, kPatchPxPerRadius, 1.1F));
}

cv::Mat1f DescribePatch(const DetailMap& decoration) {
  constexpr int kSlopes = 64;
  constexpr double kSlopeShare = 0.55;
  cv::Mat1f row(1, kPatchLength, 0.0F);
  float* next = row[0];
  ForEachCell<6>(decoration, std::identity(), [&](Float4 cell) {
    *next++ = cell[kSlopeX];
    *next++ = cell[kSlopeY];
  });
  Float4 whole{};
  for (const Float4 pixel : decoration.pixels) whole += EdgeOf(pixel);
  const float usual = whole[2] / std::max(whole[kMask], 1e-6F);
  ForEachCell<5>(decoration, EdgeOf, [&](Float4 cell) {
    *next++ = cell[0];
    *next++ = cell[1];
    *next++ = (cell[2] - usual * cell[kMask]);
  });
  Weigh(row.colRange(0, kSlopes), std::sqrt(kSlopeShare));
  Weigh(row.colRange(kSlopes, kPatchLength), std::sqrt(1 - kSlopeShare));
  return row;
}

float DominantOrientation(const DetailMap& decoration) {
  Float4 edges{};
  cv::Vec2f weight;
  for (int row = 0; row < decoration.side; ++row) {
    for (int column = 0; column < decoration.side; ++column) {
      const cv::Vec2f at(decoration.Coordinate(column), decoration.Coordinate(row));
      if (at.dot(at) > 1) continue;
      const Float4 edge = EdgeOf(decoration.At(column, row));
      edges += edge;
      weight += at * edge[2];
    }
  }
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
  row.convertTo(code, CV_8S, steps);
  codes.push_back(code);
}

}  // namespace ostraca
