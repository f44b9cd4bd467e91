#pragma once

#include <array>
#include <cstdint>
#include <opencv2/core/hal/intrin.hpp>
#include <opencv2/core/mat.hpp>

#include "base/fields.h"
#include "features/scan/height_map.h"

namespace ostraca {

inline constexpr float kFieldMmPerPx = 0.5F;

// Around any one place, ridges are a wave. This is that wave, with its depth taken out, so that a
// faint stamp, a deep one and a drawing can be compared number by number.
struct MonogenicSample {
  // `even` is the cosine of the phase, 1 on a crest. `odd` has the size of its sine and points
  // uphill.
  float even = 0;
  cv::Vec2f odd;
  // Twice the angle of the direction across the ridges, as a vector that is longer where they are
  // more nearly parallel. Doubling makes opposite directions equal.
  cv::Vec2f orientation2;
  float rad_per_mm = 0;
  // 0 where nothing is known, up to 1 where the ridges stand well clear of the noise.
  float weight = 0;
  static constexpr float kMask = 0.1F;  // Less is as good as none.
  // 0 amid straight parallel ridges, up to 1 where they curl or meet.
  float incoherence = 0;
};

// A pattern's waves on a grid, with a byte for each number of a Wave, in its order.
struct PhaseField {
  using Pixel = cv::Vec<std::int8_t, 8>;
  static constexpr float kUnit = 1.0F / 80;
  static constexpr float kRadPerMmUnit = 1.0F / 32;

  cv::Mat_<Pixel> pixels;  // With a border of one unknown pixel to the right and below.
  OSTRACA_FIELDS(pixels)

  [[nodiscard]] static cv::Point2f CentreOf(cv::Point pixel) {
    return (cv::Point2f(pixel) + cv::Point2f(0.5F, 0.5F)) * kFieldMmPerPx;
  }
  [[nodiscard]] cv::Size2f SizeMm() const {
    return cv::Size2f(pixels.size() - cv::Size(1, 1)) * kFieldMmPerPx;
  }

  // The wave at a point in pattern coordinates, of no weight beyond the pattern.
  [[nodiscard]] MonogenicSample At(cv::Point2f at_mm) const;
};

// Waves count fully where they are well above both `faint_height` and the pattern's own usual
// height.
[[nodiscard]] PhaseField ComputePhaseField(const HeightMap& relief, float faint_height = 1e-5F);

// The field that is searched: that of a drawing itself, or of the drawing that the networks see in
// a scan.
[[nodiscard]] PhaseField ComputePhaseField(const CurveSegmentation& tracing);

// The field as it would be if the pattern were turned over from left to right.
[[nodiscard]] PhaseField Mirrored(const PhaseField& field);

// The direction across the ridges, or its opposite, as a unit vector.
[[nodiscard]] cv::Vec2f Across(const MonogenicSample& wave);

[[gnu::always_inline]] inline MonogenicSample PhaseField::At(cv::Point2f at_mm) const {
  const float x = at_mm.x / kFieldMmPerPx - 0.5F;
  const float y = at_mm.y / kFieldMmPerPx - 0.5F;
  if (!(x >= 0 && y >= 0 && x < static_cast<float>(pixels.cols - 1) &&
        y < static_cast<float>(pixels.rows - 1))) {
    return {};
  }
  const int column = static_cast<int>(x);
  const int row = static_cast<int>(y);
  const Pixel* const upper = &pixels(row, column);
  const Pixel* const lower = &pixels(row + 1, column);
  const cv::v_float32x4 right = cv::v_setall_f32(x - static_cast<float>(column));
  const cv::v_float32x4 down = cv::v_setall_f32(y - static_cast<float>(row));
  const auto blend = [&](int channel, float* out) {
    const auto load = [&](const Pixel& pixel) {
      return cv::v_cvt_f32(cv::v_load_expand_q(&pixel[channel]));
    };
    const cv::v_float32x4 top = load(upper[0]) + (load(upper[1]) - load(upper[0])) * right;
    const cv::v_float32x4 bottom = load(lower[0]) + (load(lower[1]) - load(lower[0])) * right;
    cv::v_store(out, (top + (bottom - top) * down) * cv::v_setall_f32(kUnit));
  };
  std::array<float, 8> v;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  blend(0, v.data());
  blend(4, &v[4]);
  return {v[0], {v[1], v[2]}, {v[3], v[4]}, v[5] * (kRadPerMmUnit / kUnit), v[6], v[7]};
}

}  // namespace ostraca
