#pragma once

#include <array>
#include <opencv2/core/matx.hpp>

namespace ostraca {

// Four floats in one SIMD register.
using Float4 = float __attribute__((vector_size(16)));

[[nodiscard]] inline float Sum(Float4 value) {
  return (value[0] + value[2]) + (value[1] + value[3]);
}

// A matrix of three rows. The fourth component of its products is zero.
class Float4Matrix {
 public:
  Float4Matrix(const cv::Vec3f& x, const cv::Vec3f& y, const cv::Vec3f& z)
      : columns_{Float4{x[0], y[0], z[0], 0}, Float4{x[1], y[1], z[1], 0},
                 Float4{x[2], y[2], z[2], 0}} {}

  [[nodiscard]] Float4 operator()(const cv::Vec3f& vector) const {
    return columns_[0] * vector[0] + columns_[1] * vector[1] + columns_[2] * vector[2];
  }

 private:
  std::array<Float4, 3> columns_;
};

}  // namespace ostraca
