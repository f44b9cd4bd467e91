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

// A pairing is one number, so that keeping the best takes no branch: its product, less the bits
// that say nothing, and below that the number of the patch.
constexpr int kDroppedBits = 5;
constexpr int kNumberBits = 18;
constexpr int kKept = 4;

// `best` has a column for each patch, with its best one way and then its best the other way.
void KeepBest(const cv::Mat1i& even, const cv::Mat1i& odd, int first_number, cv::Mat1i& best) {
  const hn::CappedTag<std::int32_t, PackedCodes::kWidth> tag;
  for (int column = 0; column < best.cols; column += static_cast<int>(Lanes(tag))) {
    std::array<decltype(Zero(tag)), std::size_t{2} * kKept> kept;
    for (std::size_t i = 0; i < kept.size(); ++i)
      kept[i] = LoadU(tag, &best(static_cast<int>(i), column));
    for (int row = 0; row < even.rows; ++row) {
      const auto same = LoadU(tag, &even(row, column));
      const auto opposed = LoadU(tag, &odd(row, column));
#pragma GCC unroll 2
      for (std::size_t way = 0; way < 2; ++way) {
        const auto product =
            hn::ShiftRight<kDroppedBits>(way == 0 ? same + opposed : same - opposed);
        auto offered = Or(hn::ShiftLeft<kNumberBits>(product), Set(tag, first_number + row));
#pragma GCC unroll 4
        for (std::size_t i = way * kKept; i < (way + 1) * kKept; ++i) {
          const auto lesser = Min(kept[i], offered);
          kept[i] = Max(kept[i], offered);
          offered = lesser;
        }
      }
    }
    for (std::size_t i = 0; i < kept.size(); ++i)
      StoreU(kept[i], tag, &best(static_cast<int>(i), column));
  }
}

std::vector<FeatureMatch> Pair(const PackedCodes& from, const Codes& to, std::size_t most) {
  constexpr int kBlockRows = 16;  // Keeps the products in the cache.
  constexpr int kHalf = kDescriptorSize / 2;
  constexpr float kUnit = (1 << kDroppedBits) / (kQuantizationScale * kQuantizationScale);
  constexpr float kUnrelated = 0.2F;
  cv::Mat1i best(2 * kKept, from.bytes.rows * PackedCodes::kWidth, 0);
  cv::Mat1s rows;
  cv::Mat1i even;
  cv::Mat1i odd;
  for (int first = 0; first < std::min(to.rows, 1 << kNumberBits); first += kBlockRows) {
    to.rowRange(first, std::min(to.rows, first + kBlockRows)).convertTo(rows, CV_16S);
    DotProducts(rows.colRange(0, kHalf), from.Part(0, kHalf), even);
    DotProducts(rows.colRange(kHalf, 2 * kHalf), from.Part(kHalf, 2 * kHalf), odd);
    KeepBest(even, odd, first, best);
  }
  std::vector<std::uint64_t> found;
  for (int row = 0; row < best.rows; ++row) {
    for (int column = 0; column < best.cols; ++column) {
      if (static_cast<float>(best(row, column) >> kNumberBits) * kUnit <= kUnrelated) continue;
      found.push_back(static_cast<std::uint64_t>(best(row, column)) << 32U |
                      static_cast<std::uint32_t>(2 * column + row / kKept));
    }
  }
  std::vector<FeatureMatch> pairings(std::min(most, found.size()));
  const auto last = found.begin() + std::ssize(pairings);
  std::nth_element(found.begin(), last, found.end(), std::greater());
  std::sort(found.begin(), last, std::greater());
  for (std::size_t i = 0; i < pairings.size(); ++i) {
    const std::uint64_t pairing = found[i] >> 32U;
    pairings[i] = {static_cast<float>(pairing >> kNumberBits) * kUnit, (found[i] & UINT32_MAX) / 2,
                   pairing % (1U << kNumberBits), found[i] % 2 == 1};
  }
  return pairings;
}

}  // namespace
}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ostraca {

HWY_EXPORT(Pair);

std::vector<FeatureMatch> MatchDescriptors(const PackedCodes& from, const Codes& to,
                                           std::size_t most) {
  if (from.bytes.empty()) return {};
  return HWY_DYNAMIC_DISPATCH(Pair)(from, to, most);
}

}  // namespace ostraca
#endif
