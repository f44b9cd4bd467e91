#include "features/segmentation/curves.h"

#include <algorithm>
#include <array>
#include <bit>
#include <opencv2/imgproc.hpp>
#include <span>
#include <vector>

#include "base/statistics.h"
#include "geometry/image_filters.h"

namespace ostraca {
namespace {

constexpr double kPxPerMm = 1 / kHeightMapMmPerPx;

// Whether a pixel can go without cutting a stroke or shortening a line: it has two or more
// neighbours, and Yokoi's connectivity number is 1.
// `ring` has a bit for each neighbour, clockwise from the right.
constexpr bool IsSpareAmid(unsigned ring) {
  const auto is_set = [&](unsigned i) { return (ring >> (i % 8) & 1U) != 0; };
  int branches = 0;
  for (unsigned i = 0; i < 8; i += 2) {
    if (!is_set(i) && (is_set(i + 1) || is_set(i + 2))) ++branches;
  }
  return std::popcount(ring) >= 2 && branches == 1;
}

[[gnu::always_inline]] inline bool IsSpare(const uchar* at, std::ptrdiff_t row) {
  static constexpr std::array kIsSpare = [] {
    std::array<bool, 256> table{};
    for (unsigned ring = 0; ring < table.size(); ++ring) table.at(ring) = IsSpareAmid(ring);
    return table;
  }();
  const auto bit = [&](std::ptrdiff_t offset, unsigned place) {
    return (at[offset] != 0 ? 1U : 0U) << place;
  };
  return kIsSpare.at(bit(1, 0) | bit(row + 1, 1) | bit(row, 2) | bit(row - 1, 3) | bit(-1, 4) |
                     bit(-row - 1, 5) | bit(-row, 6) | bit(1 - row, 7));
}

}  // namespace

cv::Mat1b DogCurves(const HeightMap& relief, const DogOptions& options) {
  const cv::Mat1f band(
      NormalizedConvolution(relief.height, relief.mask, options.narrow_mm * kPxPerMm) -
      NormalizedConvolution(relief.height, relief.mask, options.wide_mm * kPxPerMm));
  const float typical = Quantile(MaskedValues(cv::Mat1f(cv::abs(band)), relief.mask), 0.7);
  const cv::Mat1b raised((band > options.threshold * typical) & relief.mask);
  return AreaOpen(raised, options.min_area_mm2 * kPxPerMm * kPxPerMm);
}

CurveSegmentation TraceDrawing(const HeightMap& relief) {
  // Hairlines never fill a pixel, so the level is set by the fullest.
  double full = 0;
  cv::minMaxLoc(relief.height, nullptr, &full);
  const cv::Mat1b curves(relief.height > 0.45 * full);
  return {relief, curves, Skeleton(curves)};
}

cv::Mat1b Skeleton(const cv::Mat1b& strokes) {
  cv::Mat1b mask;
  cv::copyMakeBorder(strokes, mask, 1, 1, 1, 1, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
  // Peels one side at a time, so that the line that is left runs down the middle.
  const auto row = static_cast<std::ptrdiff_t>(mask.step[0]);
  std::vector<uchar*> left;
  for (uchar& pixel : std::span(mask.data, mask.total())) {
    if (pixel != 0) left.push_back(&pixel);
  }
  std::vector<uchar*> exposed;
  for (std::size_t before = 0; before != left.size();) {
    before = left.size();
    for (const std::ptrdiff_t side : {-row, row, std::ptrdiff_t{-1}, std::ptrdiff_t{1}}) {
      exposed.clear();
      std::ranges::copy_if(left, std::back_inserter(exposed), [&](const uchar* at) {
        return at[side] == 0 && *at != 0 && IsSpare(at, row);
      });
      for (uchar* const at : exposed) {
        if (IsSpare(at, row)) *at = 0;
      }
    }
    std::erase_if(left, [](const uchar* at) { return *at == 0; });
  }
  return mask(cv::Rect({1, 1}, strokes.size())).clone();
}

}  // namespace ostraca
