#include "matching/pattern/band_matrix.h"

#include <algorithm>
#include <cmath>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "matching/pattern/band_matrix.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ostraca::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, BandMatrix::kPadding> kTag;
constexpr std::size_t kStep = hn::MaxLanes(kTag);

// These two round `count` up to whole SIMD vectors, and rely on the zero padding.
HWY_INLINE float DotProduct(const float* a, const float* b, std::size_t count) {
  auto sum = Zero(kTag);
  for (std::size_t i = 0; i < count; i += kStep)
    sum = MulAdd(LoadU(kTag, a + i), LoadU(kTag, b + i), sum);
  return GetLane(SumOfLanes(kTag, sum));
}

HWY_INLINE void AddScaled(float factor, const float* from, std::size_t count, float* to) {
  for (std::size_t i = 0; i < count; i += kStep)
    StoreU(MulAdd(Set(kTag, factor), LoadU(kTag, from + i), LoadU(kTag, to + i)), kTag, to + i);
}

void MultiplyBand(const float* columns, std::size_t size, std::size_t bandwidth,
                  const float* vector, float* product) {
  for (std::size_t j = 0; j < size; ++j) {
    const float* const column = columns + j * (bandwidth + 1 + BandMatrix::kPadding);
    product[j] += DotProduct(column, vector + j, bandwidth + 1);
    AddScaled(vector[j], column + 1, bandwidth, product + j + 1);
  }
}

// Overwrites the matrix with its factor L, whose diagonal is stored as reciprocals.
void FactorizeCholesky(float* columns, std::size_t size, std::size_t bandwidth) {
  const std::size_t stride = bandwidth + 1 + BandMatrix::kPadding;
  for (std::size_t j = 0; j < size; ++j) {
    float* const column = columns + j * stride;
    float reciprocal = 0;
    for (std::size_t first = 0; first <= std::min(bandwidth, size - 1 - j); first += kStep) {
      // Two accumulators, to hide the latency of the multiply-add.
      auto rest = LoadU(kTag, column + first);
      auto other = Zero(kTag);
      std::size_t back = std::min(j, bandwidth - first);
      const float* entry = column - back * (stride - 1);
      for (; back >= 2; back -= 2, entry += 2 * (stride - 1)) {
        rest = NegMulAdd(Set(kTag, *entry), LoadU(kTag, entry + first), rest);
        other =
            NegMulAdd(Set(kTag, entry[stride - 1]), LoadU(kTag, entry + stride - 1 + first), other);
      }
      if (back == 1) rest = NegMulAdd(Set(kTag, *entry), LoadU(kTag, entry + first), rest);
      rest = rest + other;
      if (first == 0) reciprocal = 1 / std::sqrt(std::max(GetLane(rest), 1e-6F));
      StoreU(rest * Set(kTag, reciprocal), kTag, column + first);
    }
    column[0] = reciprocal;
  }
}

void SolveBand(float* columns, std::size_t size, std::size_t bandwidth, float* rhs) {
  FactorizeCholesky(columns, size, bandwidth);
  const std::size_t stride = bandwidth + 1 + BandMatrix::kPadding;
  for (std::size_t j = 0; j < size; ++j) {
    rhs[j] *= columns[j * stride];
    AddScaled(-rhs[j], columns + j * stride + 1, bandwidth, rhs + j + 1);
  }
  for (std::size_t j = size; j-- > 0;)
    rhs[j] = (rhs[j] - DotProduct(columns + j * stride + 1, rhs + j + 1, bandwidth)) *
             columns[j * stride];
}

}  // namespace
}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ostraca {

HWY_EXPORT(MultiplyBand);
HWY_EXPORT(SolveBand);

std::vector<float> BandMatrix::Times(std::vector<float> vector) const {
  vector.resize(size_ + bandwidth_ + kPadding);
  std::vector<float> product(vector.size());
  HWY_DYNAMIC_DISPATCH(MultiplyBand)(columns_.data(), size_, bandwidth_, vector.data(),
                                     product.data());
  product.resize(size_);
  return product;
}

std::vector<float> BandMatrix::Solve(std::vector<float> rhs) && {
  rhs.resize(size_ + bandwidth_ + kPadding);
  HWY_DYNAMIC_DISPATCH(SolveBand)(columns_.data(), size_, bandwidth_, rhs.data());
  rhs.resize(size_);
  return rhs;
}

}  // namespace ostraca
#endif
