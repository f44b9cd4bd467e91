#include "features/segmentation/skeleton.h"

#include <algorithm>
#include <array>
#include <bit>
#include <opencv2/core.hpp>
#include <span>
#include <vector>

namespace ostraca {
namespace {

// A pixel can be removed if it is not an end point (it has two or more neighbours) and its
// connectivity number is 1. `ring` has a bit for each neighbour, clockwise from the right.
constexpr bool IsRemovableRing(unsigned ring) {
  const auto is_set = [&](unsigned i) { return (ring >> (i % 8) & 1U) != 0; };
  int branches = 0;
  for (unsigned i = 0; i < 8; i += 2) {
    if (!is_set(i) && (is_set(i + 1) || is_set(i + 2))) ++branches;
  }
  return std::popcount(ring) >= 2 && branches == 1;
}

[[gnu::always_inline]] inline bool IsRemovable(const uchar* at, std::ptrdiff_t stride) {
  static constexpr std::array kIsRemovable = [] {
    std::array<bool, 256> table{};
    for (unsigned ring = 0; ring < table.size(); ++ring) table.at(ring) = IsRemovableRing(ring);
    return table;
  }();
  const auto bit = [&](std::ptrdiff_t offset, unsigned index) {
    return (at[offset] != 0 ? 1U : 0U) << index;
  };
  return kIsRemovable.at(bit(1, 0) | bit(stride + 1, 1) | bit(stride, 2) | bit(stride - 1, 3) |
                         bit(-1, 4) | bit(-stride - 1, 5) | bit(-stride, 6) | bit(1 - stride, 7));
}

}  // namespace

CurveSegmentation SegmentDrawing(const HeightMap& height_map) {
  // Thin lines never cover a whole pixel, so the threshold is relative to the maximum.
  double max_height = 0;
  cv::minMaxLoc(height_map.height, nullptr, &max_height);
  const cv::Mat1b curves(height_map.height > 0.45 * max_height);
  return {height_map, curves, Skeletonize(curves)};
}

cv::Mat1b Skeletonize(const cv::Mat1b& strokes) {
  cv::Mat1b mask;
  cv::copyMakeBorder(strokes, mask, 1, 1, 1, 1, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
  // Erodes from one side at a time, so that the remaining line is centred.
  const auto stride = static_cast<std::ptrdiff_t>(mask.step[0]);
  std::vector<uchar*> remaining;
  for (uchar& pixel : std::span(mask.data, mask.total())) {
    if (pixel != 0) remaining.push_back(&pixel);
  }
  std::vector<uchar*> border;
  for (std::size_t before = 0; before != remaining.size();) {
    before = remaining.size();
    for (const std::ptrdiff_t side : {-stride, stride, std::ptrdiff_t{-1}, std::ptrdiff_t{1}}) {
      border.clear();
      std::ranges::copy_if(remaining, std::back_inserter(border), [&](const uchar* at) {
        return at[side] == 0 && *at != 0 && IsRemovable(at, stride);
      });
      for (uchar* const at : border) {
        if (IsRemovable(at, stride)) *at = 0;
      }
    }
    std::erase_if(remaining, [](const uchar* at) { return *at == 0; });
  }
  return mask(cv::Rect({1, 1}, strokes.size())).clone();
}

}  // namespace ostraca
