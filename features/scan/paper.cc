#include "features/scan/paper.h"

#include <algorithm>
#include <complex>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "base/statistics.h"
#include "geometry/image_filters.h"

namespace ostraca {
namespace {

// Near 1 if all edges run in two perpendicular directions, and near 0 if they run in all.
double Rectilinearity(const cv::Mat1b& lines) {
  const cv::Mat1f smooth = Blur(MaskToWeights(lines), 1.5);
  std::complex<double> sum;
  double total = 1e-9;
  for (int y = 1; y + 1 < smooth.rows; y += 1) {
    for (int x = 1 + y % 3; x + 1 < smooth.cols; x += 3) {
      const std::complex<double> slope(smooth(y, x + 1) - smooth(y, x - 1),
                                       smooth(y + 1, x) - smooth(y - 1, x));
      const double strength = std::norm(slope);
      if (strength < 1e-4) continue;
      sum += slope * slope * slope * slope / strength;
      total += strength;
    }
  }
  return std::abs(sum) / total;
}

// The share of a grid of 6 by 6 cells that the mask touches.
double Spread(const cv::Mat1b& mask) {
  cv::Mat1f cells;
  cv::resize(MaskToWeights(mask), cells, {6, 6}, 0, 0, cv::INTER_AREA);
  return cv::countNonZero(cells > 1e-3) / 36.0;
}

cv::Mat1b Open(const cv::Mat1b& ink, int width) {
  const cv::Mat disc = cv::getStructuringElement(cv::MORPH_ELLIPSE, {width, width});
  cv::Mat1b opened;
  cv::morphologyEx(ink, opened, cv::MORPH_OPEN, disc, {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
  return opened;
}

}  // namespace

double MeasureLineWidth(const cv::Mat1b& ink) {
  cv::Mat1b edges;
  cv::morphologyEx(ink, edges, cv::MORPH_GRADIENT, cv::Mat());
  return 4.0 * cv::countNonZero(ink) / std::max(1, cv::countNonZero(edges));
}

std::optional<cv::Mat1f> EvenOutLight(const cv::Mat1f& grey) {
  constexpr double kLengthPx = 400;
  constexpr double kRadiusPx = 14;
  const cv::Mat1f small = Rescale(grey, std::min(1.0, kLengthPx / std::max(grey.rows, grey.cols)));
  cv::Mat1f paper = MinFilter(MaxFilter(small, kRadiusPx), kRadiusPx);
  cv::resize(paper, paper, grey.size());
  // What surrounds the sheet may be black, and is then no ink.
  const double darkest = 0.1 * *std::ranges::max_element(small) + 1e-20;
  cv::Mat1f even(cv::min(cv::max(grey, darkest) / cv::max(paper, darkest), 1));
  if (cv::countNonZero(even < 0.7) < 0.003 * static_cast<double>(even.total())) return std::nullopt;
  return even;
}

cv::Mat1b RemoveRuling(cv::Mat1b ink) {
  const int widest = std::max(5, std::min(ink.rows, ink.cols) / 100);
  // Every fifth or tenth line may be bolder, and goes in a later round.
  for (int width = 3; width <= widest; width += 2) {
    const cv::Mat1b bold = Open(ink, width);
    cv::Mat1b thin;
    cv::dilate(bold, thin, cv::Mat());
    thin = ink & ~thin;
    if (cv::countNonZero(bold) < cv::countNonZero(ink) / 20) break;
    if (cv::countNonZero(thin) < 0.004 * static_cast<double>(ink.total()) || Spread(thin) < 0.95 ||
        Rectilinearity(thin) < 0.6)
      continue;
    // The crossings are as wide as two lines.
    ink = AreaOpen(bold, 6 * width * width);
  }
  return ink;
}

bool AreOutlines(const cv::Mat1b& ink, double mm_per_px) {
  constexpr double kMaxGapMm = 2.6;
  const double width_mm = MeasureLineWidth(ink) * mm_per_px;
  if (width_mm > 0.55) return false;
  const cv::Mat1f from_ink = DistanceFromEdge(cv::Mat1b(~ink));
  const cv::Mat1b between(Erode(Dilate(ink, 4 / mm_per_px), 4 / mm_per_px) & ~ink);
  const double gap_mm = 4 * Quantile(MaskedValues(from_ink, between), 0.5) * mm_per_px;
  return gap_mm < kMaxGapMm && gap_mm > 2.5 * width_mm;
}

std::optional<cv::Mat1b> FillOutlines(const cv::Mat1b& ink, double mm_per_px) {
  const int reach = cvCeil(MeasureLineWidth(ink)) + 1;
  cv::Mat1b padded;
  cv::copyMakeBorder(ink, padded, 1, 1, 1, 1, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
  cv::Mat1i labels;
  const auto areas = static_cast<std::size_t>(cv::connectedComponents(~padded, labels, 4));
  // Areas are reached layer by layer, each across one line from the layer before.
  cv::Mat1b reached(labels == labels(0, 0));
  cv::Mat1b filled(padded.size(), 0);
  for (int layer = 1; layer < 100; ++layer) {
    std::vector<int> contact(areas);
    std::vector<cv::Point> pixels;
    cv::findNonZero(Dilate(reached, reach) & ~reached & ~padded, pixels);
    for (const cv::Point pixel : pixels) ++contact[static_cast<std::size_t>(labels(pixel))];
    cv::Mat1b next(padded.size());
    // Where lines touch, an area of the next layer but one is near too, but only for a moment.
    std::ranges::transform(labels, next.begin(), [&](int label) {
      return contact[static_cast<std::size_t>(label)] * mm_per_px > 3 ? 255 : 0;
    });
    if (cv::countNonZero(next) == 0) break;
    reached |= next;
    if (layer % 2 == 1) filled |= next;
  }
  filled = Dilate(filled, MeasureLineWidth(ink) / 2)(cv::Rect({1, 1}, ink.size())).clone();
  // Each line should now be the edge of a band that is no wider than a ridge.
  const cv::Mat1b edges(Dilate(filled, reach) & ~Erode(filled, reach));
  const bool is_clear = cv::countNonZero(ink & edges) > 0.85 * cv::countNonZero(ink) &&
                        MeasureLineWidth(filled) * mm_per_px < 4;
  return is_clear ? std::optional(filled) : std::nullopt;
}

}  // namespace ostraca
