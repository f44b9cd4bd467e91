#include "base/int8_gemm.h"

#include <array>
#include <cstring>
#include <opencv2/core.hpp>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/int8_gemm.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ostraca::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET == HWY_SCALAR

template <int kRows>
void MultiplyPanel(const cv::Mat1s& rows, int first, const std::int8_t* panel, cv::Mat1i& products,
                   int column) {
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

// Each part of the panel is widened once for all the rows.
template <int kRows>
void MultiplyPanel(const cv::Mat1s& rows, int first, const std::int8_t* panel, cv::Mat1i& products,
                   int column) {
  const hn::CappedTag<std::int32_t, PackedCodes::kWidth> sums;
  const hn::Repartition<std::int16_t, decltype(sums)> pairs;
  const hn::Rebind<std::int8_t, decltype(pairs)> bytes;
  const std::int16_t* const start = rows[first];
  const std::size_t step = rows.step1();
  const auto length = static_cast<std::size_t>(rows.cols);
  for (std::size_t lane = 0; lane < PackedCodes::kWidth; lane += Lanes(sums)) {
    std::array<decltype(Zero(sums)), kRows> low;
    std::array<decltype(Zero(sums)), kRows> high;
#pragma GCC unroll 4
    for (std::size_t row = 0; row < kRows; ++row) low[row] = high[row] = Zero(sums);
#pragma GCC unroll 2
    for (std::size_t i = 0; i < length; i += 2) {
      const auto stored =
          PromoteTo(pairs, LoadU(bytes, panel + i * PackedCodes::kWidth + 2 * lane));
#pragma GCC unroll 4
      for (std::size_t row = 0; row < kRows; ++row) {
        std::int32_t pair = 0;
        std::memcpy(&pair, start + row * step + i, sizeof(pair));
        low[row] = ReorderWidenMulAccumulate(sums, stored, BitCast(pairs, Set(sums, pair)),
                                             low[row], high[row]);
      }
    }
#pragma GCC unroll 4
    for (std::size_t row = 0; row < kRows; ++row) {
      StoreU(RearrangeToOddPlusEven(low[row], high[row]), sums,
             &products(first + static_cast<int>(row), column) + lane);
    }
  }
}

#endif

void Multiply(const cv::Mat1s& rows, const PackedCodes& panels, cv::Mat1i& products) {
  for (int panel = 0; panel < panels.bytes.rows; ++panel) {
    const std::int8_t* const bytes = panels.bytes[panel];
    const int column = panel * PackedCodes::kWidth;
    int row = 0;
    for (; row + 4 <= rows.rows; row += 4) MultiplyPanel<4>(rows, row, bytes, products, column);
    for (; row < rows.rows; ++row) MultiplyPanel<1>(rows, row, bytes, products, column);
  }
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
