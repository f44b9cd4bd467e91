#include "base/compression.h"

#include <zstd.h>

#include <algorithm>
#include <cstdint>
#include <new>

#include "base/error.h"
#include "base/owned.h"

namespace ostraca {

CompressedMatrix CompressedMatrix::Of(const cv::Mat1s& values) {
  const std::size_t count = values.total();
  if (count == 0) return {};
  const cv::Mat1s whole = values.isContinuous() ? values : values.clone();
  const std::int16_t* const from = whole[0];
  Bytes planes(2 * count);
  std::uint8_t* const to = planes.data();
  unsigned all_bits = 0;
#pragma omp simd reduction(| : all_bits)
  for (std::size_t i = 0; i < count; ++i) {
    const auto zigzag = static_cast<std::uint16_t>(2 * from[i] ^ from[i] >> 15);
    to[i] = static_cast<std::uint8_t>(zigzag);
    to[count + i] = static_cast<std::uint8_t>(zigzag >> 8U);
    all_bits |= zigzag;
  }
  if (all_bits <= UINT8_MAX) planes.resize(count);
  thread_local const Owned<ZSTD_CCtx, ZSTD_freeCCtx> kContext(ZSTD_createCCtx());
  Bytes bytes(ZSTD_compressBound(planes.size()));
  const std::size_t size = ZSTD_compressCCtx(kContext.get(), bytes.data(), bytes.size(),
                                             planes.data(), planes.size(), 1);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  return {values.rows, values.cols,
          Bytes(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(size))};
}

cv::Mat1s CompressedMatrix::Decompress() const {
  if (bytes.empty()) return {};
  cv::Mat1s values(rows, columns);
  const std::size_t count = values.total();
  Bytes planes(2 * count);
  thread_local const Owned<ZSTD_DCtx, ZSTD_freeDCtx> kContext(ZSTD_createDCtx());
  const std::size_t size =
      ZSTD_decompressDCtx(kContext.get(), planes.data(), planes.size(), bytes.data(), bytes.size());
  if (size != count && size != 2 * count)
    Fail(ErrorKind::kStorage, "some features are damaged; run `ostraca reindex --all`");
  // Zstandard uses the rest of the buffer as scratch space.
  std::fill(planes.begin() + static_cast<std::ptrdiff_t>(size), planes.end(), 0);
  const std::uint8_t* const from = planes.data();
  std::int16_t* const to = values[0];
#pragma omp simd
  for (std::size_t i = 0; i < count; ++i) {
    const int zigzag = from[i] | from[count + i] << 8;
    to[i] = static_cast<std::int16_t>(zigzag >> 1 ^ -(zigzag & 1));
  }
  return values;
}

}  // namespace ostraca
