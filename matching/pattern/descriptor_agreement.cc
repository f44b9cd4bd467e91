#include "matching/pattern/descriptor_agreement.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "matching/pattern/hypotheses.h"

namespace ostraca {
namespace {

constexpr float kRadiusMm = 2.5F;
constexpr float kMinCosine = 0.85F;
// What a sherd is expected to reach, over the root of its number of keypoints. With this, sherds of
// all sizes have scores on one scale.
constexpr float kAllowance = 0.57F;

// With `sign` -1, the first descriptor is rotated by 180°.
int Dot(const std::int8_t* a, const std::int8_t* b, int sign) {
  constexpr int kHalf = kDescriptorSize / 2;
  int even = 0;
  int odd = 0;
  for (int i = 0; i < kHalf; ++i) even += a[i] * b[i];
  for (int i = kHalf; i < kDescriptorSize; ++i) odd += a[i] * b[i];
  return even + sign * odd;
}

int BestProduct(const std::int8_t* descriptor, cv::Point2f at, float rotation_rad,
                const LocalFeatures& fixed) {
  // Keypoints are in the raster order of their pixels, which they lie within one pixel of.
  constexpr float kBandMm = kRadiusMm + kFieldMmPerPx;
  const std::vector<Keypoint>& all = fixed.keypoints;
  std::size_t row = 0;
  for (std::size_t step = std::bit_floor(all.size()); step > 0; step /= 2) {
    if (row + step < all.size() && all[row + step].y_mm < at.y - kBandMm) row += step;
  }
  int best = 0;
  for (; row < all.size() && all[row].y_mm < at.y + kBandMm; ++row) {
    const Keypoint& other = all[row];
    if (SquaredDistance(other.At(), at) > kRadiusMm * kRadiusMm) continue;
    const float cosine = std::cos(other.rotation_rad - rotation_rad);
    if (std::abs(cosine) >= kMinCosine)
      best = std::max(
          best, Dot(descriptor, fixed.descriptors[static_cast<int>(row)], cosine > 0 ? 1 : -1));
  }
  return best;
}

}  // namespace

float DescriptorAgreement(const LocalFeatures& moving, const LocalFeatures& fixed,
                          std::span<const FreeFormDeformation> warps) {
  std::vector<int> products(moving.keypoints.size());
  for (const FreeFormDeformation& warp : warps) {
    const float rotation_rad = warp.pose.RotationRad();
    for (std::size_t i = 0; const Keypoint& keypoint : moving.keypoints) {
      products[i] = std::max(
          products[i], BestProduct(moving.descriptors[static_cast<int>(i)], warp(keypoint.At()),
                                   keypoint.rotation_rad + rotation_rad, fixed));
      ++i;
    }
  }
  float cubes = 0;
  float places = 0;
  for (std::size_t i = 0; i < products.size(); ++i) {
    // The copies of one keypoint at several scales count once.
    if (i + 1 < products.size() && moving.keypoints[i + 1].At() == moving.keypoints[i].At()) {
      products[i + 1] = std::max(products[i + 1], products[i]);
      continue;
    }
    const float similarity =
        static_cast<float>(products[i]) / (kQuantizationScale * kQuantizationScale);
    cubes += similarity * similarity * similarity;
    ++places;
  }
  return std::sqrt(cubes) - kAllowance * std::sqrt(places);
}

}  // namespace ostraca
