#include "base/int8_gemm.h"

#include <array>
#include <cstring>
#include <opencv2/core.hpp>

#include "base/simd.h"

// The target with VNNI, for this file alone: Highway 1.0 compiles it with AVX-VNNI too, which some
// of the processors that it is chosen for lack, and so it must not get loops that could be
// vectorised.
#define HWY_WANT_AVX3_DL

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/int8_gemm.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ostraca::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET == HWY_SCALAR

constexpr int kMaxPanels = 1;

template <int kRows, int kPanels>
void MultiplyPanel(const cv::Mat1s& rows, int first, const std::int8_t* panel,
                   std::size_t /*panel_step*/, cv::Mat1i& products, int column) {
  for (int row = first; row < first + kRows; ++row) {
    for (int lane = 0; lane < PackedCodes::kWidth; ++lane) {
      int sum = 0;
      for (int i = 0; i < rows.cols; ++i)
        sum += rows(row, i) * panel[(i / 2 * PackedCodes::kWidth + lane) * 2 + i % 2];
      products(row, column + lane) = sum;
    }
  }
}

#else

// A vector of AVX-512 holds the sums of two panels.
constexpr int kMaxPanels = MaxLanes(hn::ScalableTag<std::int32_t>()) > PackedCodes::kWidth ? 2 : 1;

// Adds the products of neighbouring pairs to `low`, or on some targets half of them to `high`.
template <class Tag, class Pairs>
HWY_INLINE void Accumulate([[maybe_unused]] Tag tag, Pairs a, Pairs b, hn::Vec<Tag>& low,
                           [[maybe_unused]] hn::Vec<Tag>& high) {
#if HWY_TARGET == HWY_AVX3_DL
  // Debian 12's Highway does not use this instruction.
  if constexpr (MaxLanes(Tag()) == 16) {
    asm("vpdpwssd %2, %1, %0" : "+v"(low.raw) : "v"(a.raw), "v"(b.raw));
    return;
  }
#endif
  low = ReorderWidenMulAccumulate(tag, a, b, low, high);
}

// Each part of the panels is widened once for all the rows.
template <int kRows, int kPanels>
void MultiplyPanel(const cv::Mat1s& rows, int first, const std::int8_t* panel,
                   [[maybe_unused]] std::size_t panel_step, cv::Mat1i& products, int column) {
  const hn::CappedTag<std::int32_t, std::size_t{kPanels} * PackedCodes::kWidth> sums;
  const hn::Repartition<std::int16_t, decltype(sums)> pairs;
  const hn::Rebind<std::int8_t, decltype(pairs)> bytes;
  const auto load = [&](const std::int8_t* from) HWY_ATTR {
    if constexpr (kPanels == 2) {
      const hn::Half<decltype(bytes)> half;
      return hn::Combine(bytes, LoadU(half, from + panel_step), LoadU(half, from));
    } else {
      return LoadU(bytes, from);
    }
  };
  const std::int16_t* const start = rows[first];
  const std::size_t step = rows.step1();
  const auto length = static_cast<std::size_t>(rows.cols);
  for (std::size_t lane = 0; lane < PackedCodes::kWidth; lane += Lanes(sums)) {
    std::array<decltype(Zero(sums)), kRows> low;
    std::array<decltype(Zero(sums)), kRows> high;
#pragma GCC unroll 8
    for (std::size_t row = 0; row < kRows; ++row) low[row] = high[row] = Zero(sums);
#pragma GCC unroll 2
    for (std::size_t i = 0; i < length; i += 2) {
      const auto stored = PromoteTo(pairs, load(panel + i * PackedCodes::kWidth + 2 * lane));
#pragma GCC unroll 8
      for (std::size_t row = 0; row < kRows; ++row) {
        std::int32_t pair = 0;
        std::memcpy(&pair, start + row * step + i, sizeof(pair));
        Accumulate(sums, stored, BitCast(pairs, Set(sums, pair)), low[row], high[row]);
      }
    }
#pragma GCC unroll 8
    for (std::size_t row = 0; row < kRows; ++row) {
      StoreU(RearrangeToOddPlusEven(low[row], high[row]), sums,
             &products(first + static_cast<int>(row), column) + lane);
    }
  }
}

#endif

template <int kPanels>
void MultiplyRows(const cv::Mat1s& rows, const PackedCodes& panels, int panel,
                  cv::Mat1i& products) {
  const std::int8_t* const bytes = panels.bytes[panel];
  const std::size_t step = panels.bytes.step1();
  const int column = panel * PackedCodes::kWidth;
  int row = 0;
  if constexpr (kPanels == 2) {
    for (; row + 8 <= rows.rows; row += 8)
      MultiplyPanel<8, kPanels>(rows, row, bytes, step, products, column);
  }
  for (; row + 4 <= rows.rows; row += 4)
    MultiplyPanel<4, kPanels>(rows, row, bytes, step, products, column);
  for (; row < rows.rows; ++row)
    MultiplyPanel<1, kPanels>(rows, row, bytes, step, products, column);
}

void Multiply(const cv::Mat1s& rows, const PackedCodes& panels, cv::Mat1i& products) {
  int panel = 0;
  for (; panel + kMaxPanels <= panels.bytes.rows; panel += kMaxPanels)
    MultiplyRows<kMaxPanels>(rows, panels, panel, products);
  if (panel < panels.bytes.rows) MultiplyRows<1>(rows, panels, panel, products);
}

}  // namespace
}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ostraca {

HWY_EXPORT(Multiply);

void DotProducts(const cv::Mat1s& rows, const PackedCodes& panels, cv::Mat1i& products) {
  CV_Assert(rows.empty() || panels.bytes.empty() ||
            (rows.cols % 2 == 0 && rows.cols * PackedCodes::kWidth == panels.bytes.cols));
  products.create(rows.rows, panels.bytes.rows * PackedCodes::kWidth);
  HWY_DYNAMIC_DISPATCH(Multiply)(rows, panels, products);
}

PackedCodes PackedCodes::Of(const Codes& codes) {
  PackedCodes panels{
      Codes(RowsFor(static_cast<std::size_t>(codes.rows)), kWidth * codes.cols, std::int8_t{0})};
  for (int row = 0; row < codes.rows; ++row) panels.Set(static_cast<std::size_t>(row), codes[row]);
  return panels;
}

void PackedCodes::Set(std::size_t index, const std::int8_t* vector) {
  std::int8_t* const first = bytes[static_cast<int>(index / kWidth)] + 2 * (index % kWidth);
  for (std::ptrdiff_t i = 0, length = bytes.cols / kWidth; i < length; i += 2)
    std::memcpy(first + i * kWidth, vector + i, 2);
}

void PackedCodes::Get(std::size_t index, std::int8_t* vector) const {
  const std::int8_t* const first = bytes[static_cast<int>(index / kWidth)] + 2 * (index % kWidth);
  for (std::ptrdiff_t i = 0, length = bytes.cols / kWidth; i < length; i += 2)
    std::memcpy(vector + i, first + i * kWidth, 2);
}

}  // namespace ostraca
#endif
