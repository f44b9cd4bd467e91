#include "matching/pattern/descriptor_matching.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>

#include "base/simd.h"
#include "features/pattern/local_features.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "matching/pattern/descriptor_matching.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ostraca::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A match is packed into one integer, so that min and max keep the best without branches: the dot
// product less its low bits, and below it the index into `to`.
constexpr int kDroppedBits = 5;
constexpr int kIndexBits = 18;
constexpr int kBestPerKeypoint = 4;

// `best` has a column for each keypoint of `from`: its best unflipped matches, then its best
// flipped ones. Flipping negates a descriptor's odd half, so the two products are even ± odd.
void KeepBest(const cv::Mat1i& even, const cv::Mat1i& odd, int first_index, cv::Mat1i& best) {
  const hn::CappedTag<std::int32_t, PackedCodes::kWidth> tag;
  for (int column = 0; column < best.cols; column += static_cast<int>(Lanes(tag))) {
    std::array<decltype(Zero(tag)), std::size_t{2} * kBestPerKeypoint> kept;
    for (std::size_t i = 0; i < kept.size(); ++i)
      kept[i] = LoadU(tag, &best(static_cast<int>(i), column));
    for (int row = 0; row < even.rows; ++row) {
      const auto same = LoadU(tag, &even(row, column));
      const auto opposed = LoadU(tag, &odd(row, column));
#pragma GCC unroll 2
      for (std::size_t flip = 0; flip < 2; ++flip) {
        const auto product =
            hn::ShiftRight<kDroppedBits>(flip == 0 ? same + opposed : same - opposed);
        auto entry = Or(hn::ShiftLeft<kIndexBits>(product), Set(tag, first_index + row));
#pragma GCC unroll 4
        for (std::size_t i = flip * kBestPerKeypoint; i < (flip + 1) * kBestPerKeypoint; ++i) {
          const auto lesser = Min(kept[i], entry);
          kept[i] = Max(kept[i], entry);
          entry = lesser;
        }
      }
    }
    for (std::size_t i = 0; i < kept.size(); ++i)
      StoreU(kept[i], tag, &best(static_cast<int>(i), column));
  }
}

std::vector<FeatureMatch> FindBestMatches(const PackedCodes& from, const Codes& to,
                                          std::size_t max_matches) {
  constexpr int kBlockRows = 16;  // Keeps the products in the cache.
  constexpr int kHalf = kDescriptorSize / 2;
  constexpr float kUnit = (1 << kDroppedBits) / (kQuantizationScale * kQuantizationScale);
  constexpr float kMinSimilarity = 0.2F;
  cv::Mat1i best(2 * kBestPerKeypoint, from.bytes.rows * PackedCodes::kWidth, 0);
  cv::Mat1s rows;
  cv::Mat1i even;
  cv::Mat1i odd;
  for (int first = 0; first < std::min(to.rows, 1 << kIndexBits); first += kBlockRows) {
    to.rowRange(first, std::min(to.rows, first + kBlockRows)).convertTo(rows, CV_16S);
    DotProducts(rows.colRange(0, kHalf), from.Part(0, kHalf), even);
    DotProducts(rows.colRange(kHalf, 2 * kHalf), from.Part(kHalf, 2 * kHalf), odd);
    KeepBest(even, odd, first, best);
  }
  std::vector<std::uint64_t> found;
  for (int row = 0; row < best.rows; ++row) {
    for (int column = 0; column < best.cols; ++column) {
      if (static_cast<float>(best(row, column) >> kIndexBits) * kUnit <= kMinSimilarity) continue;
      found.push_back(static_cast<std::uint64_t>(best(row, column)) << 32U |
                      static_cast<std::uint32_t>(2 * column + row / kBestPerKeypoint));
    }
  }
  std::vector<FeatureMatch> matches(std::min(max_matches, found.size()));
  const auto last = found.begin() + std::ssize(matches);
  std::nth_element(found.begin(), last, found.end(), std::greater());
  std::sort(found.begin(), last, std::greater());
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const std::uint64_t match = found[i] >> 32U;
    matches[i] = {static_cast<float>(match >> kIndexBits) * kUnit, (found[i] & UINT32_MAX) / 2,
                  match % (1U << kIndexBits), found[i] % 2 == 1};
  }
  return matches;
}

}  // namespace
}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ostraca {

HWY_EXPORT(FindBestMatches);

std::vector<FeatureMatch> MatchDescriptors(const PackedCodes& from, const Codes& to,
                                           std::size_t max_matches) {
  if (from.bytes.empty()) return {};
  return HWY_DYNAMIC_DISPATCH(FindBestMatches)(from, to, max_matches);
}

}  // namespace ostraca
#endif
