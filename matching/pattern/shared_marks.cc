#include "matching/pattern/shared_marks.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/non_maximum_suppression.h"
#include "base/statistics.h"
#include "geometry/image_filters.h"

namespace ostraca {
namespace {

constexpr double kMm = kHeightMapPxPerMm;
constexpr int kLengthPx = static_cast<int>(20 * kMm) + 1;
// `benchmark-compare` shows how this divides simulated pairs.
constexpr float kMinScore = 3;

cv::Mat1f Rotated(const cv::Mat1f& image, const cv::Mat& rotation, int side) {
  cv::Mat1f rotated;
  cv::warpAffine(image, rotated, rotation, {side, side});
  return rotated;
}

// The evidence for a thin ridge along the rows, through each pixel.
cv::Mat1f RidgeEvidence(const Residual& residual, const cv::Mat& rotation, int side) {
  const auto along_rows = [&](const cv::Mat& image) {
    cv::Mat1f sums;
    cv::boxFilter(Rotated(image, rotation, side), sums, -1, {kLengthPx, 1}, {-1, -1}, false,
                  cv::BORDER_CONSTANT);
    return sums;
  };
  // Noise is correlated over about 1.5 mm, and a few pixels of groove are no evidence.
  cv::Mat1f spread;
  cv::sqrt(1.5 * kMm * (cv::max(along_rows(residual.weights), 0) + 2 * kMm), spread);
  return cv::Mat1f(along_rows(residual.height.mul(residual.weights)) / spread);
}

}  // namespace

cv::Mat1f PullBack(const cv::Mat1f& fixed, const FreeFormDeformation& warp, cv::Size moving) {
  cv::Mat2f map(moving);
  for (cv::Point at; at.y < moving.height; ++at.y) {
    for (at.x = 0; at.x < moving.width; ++at.x)
      map(at) = warp(CentreMm(at)) * kMm - cv::Point2f(0.5F, 0.5F);
  }
  cv::Mat1f pulled;
  cv::remap(fixed, pulled, map, cv::noArray(), cv::INTER_LINEAR);
  return pulled;
}

Residual SubtractDrawing(const HeightMap& sherd, const CurveSegmentation& drawing,
                         const FreeFormDeformation& warp) {
  const cv::Size size = sherd.mask.size();
  const cv::Mat1f lines = PullBack(MaskToWeights(drawing.curves), warp, size);
  const cv::Mat1b mask(Erode(sherd.mask, kMm) &
                       (PullBack(MaskToWeights(drawing.height_map.mask), warp, size) > 0.5));
  const NormalizedConvolver fine(mask, 0.25 * kMm);
  const NormalizedConvolver coarse(mask, 1.2 * kMm);
  const NormalizedConvolver around(mask, 4 * kMm);
  const cv::Mat1f height(fine(sherd.height) - coarse(sherd.height));
  // The stamp's depth varies, and so does the fit of the drawing, so each is fitted locally in
  // turn: the lines, their width, and their shift.
  const cv::Mat1f soft = Blur(lines, 0.4 * kMm);
  std::vector<cv::Mat1f> terms{soft, cv::Mat1f(4 * soft.mul(1 - soft)), {}, {}};
  cv::Sobel(soft, terms[2], -1, 1, 0);
  cv::Sobel(soft, terms[3], -1, 0, 1);
  cv::Mat1f rest = height.clone();
  for (const cv::Mat1f& whole : terms) {
    const cv::Mat1f term(fine(whole) - coarse(whole));
    rest -= term.mul(around(rest.mul(term)) / (around(term.mul(term)) + 1e-4));
  }
  const cv::Mat1f energy = around(rest.mul(rest));
  cv::Mat1f spread;
  cv::sqrt(energy + std::max(1e-20F, Quantile(MaskedValues(energy, mask), 0.5)), spread);
  const cv::Mat1f explained(1 - energy / (around(height.mul(height)) + 1e-20));
  const cv::Mat1f legible(cv::max(cv::min(5 * (explained - 0.1), 1), 0));
  // A grain of temper is high, but is no line.
  const cv::Mat1f clipped(cv::max(cv::min(std::sqrt(2) * rest / spread, 2.5), -2.5));
  return {clipped, cv::Mat1f(legible.mul(MaskToWeights(mask)).mul(cv::max(1 - 2 * soft, 0)))};
}

std::vector<SharedMark> FindSharedMarks(const Residual& a, const Residual& b) {
  constexpr int kDirections = 60;
  const cv::Size size = a.height.size();
  const int side = cvCeil(std::hypot(size.width, size.height));
  std::vector<SharedMark> marks;
  for (int i = 0; i < kDirections; ++i) {
    cv::Mat1d rotation = cv::getRotationMatrix2D(cv::Point2d(size.width, size.height) / 2,
                                                 180.0 * i / kDirections, 1);
    rotation.col(2) += cv::Mat1d(cv::Vec2d(side - size.width, side - size.height) / 2);
    // The two are registered to within about half a millimetre.
    cv::Mat1f other;
    cv::dilate(RidgeEvidence(b, rotation, side), other, cv::Mat1b(3, 1, 1));
    const cv::Mat both = cv::min(cv::Mat(RidgeEvidence(a, rotation, side)), cv::Mat(other));
    double score = 0;
    cv::Point at;
    cv::minMaxLoc(both, nullptr, &score, nullptr, &at);
    if (score < kMinScore) continue;
    cv::Matx23d back;
    cv::invertAffineTransform(rotation, back);
    const auto end = [&](int step) {
      return CentreMm(cv::Point2d(back * cv::Vec3d(at.x + step * (kLengthPx - 1) / 2.0, at.y, 1)));
    };
    marks.push_back({end(-1), end(1), static_cast<float>(score)});
  }
  return SuppressNonMaxima(std::move(marks), 5, [](const SharedMark& p, const SharedMark& q) {
    const cv::Point2f along = p.to - p.from;
    return std::abs(along.cross((q.from + q.to) / 2 - p.from)) < 4 * cv::norm(along);
  });
}

}  // namespace ostraca
