#pragma once

#include <opencv2/core/mat.hpp>

#include "base/bytes.h"
#include "base/fields.h"

namespace ostraca {

// A matrix of integers, losslessly compressed. It is small if they are near zero, so subtract a
// prediction first. They are zigzag-coded, split into planes of low and high bytes, and given to
// Zstandard.
struct CompressedMatrix {
  [[nodiscard]] static CompressedMatrix Of(const cv::Mat1s& values);
  // Throws kStorage if it is damaged.
  [[nodiscard]] cv::Mat1s Decompress() const;

  int rows = 0;
  int columns = 0;
  Bytes bytes;
  OSTRACA_FIELDS(rows, columns, bytes)
};

}  // namespace ostraca
