#pragma once

// The dense feature that patterns are registered by: local phase, in the manner of the monogenic
// signal (Felsberg and Sommer 2001), and orientation from the structure tensor (Bigün and Granlund
// 1987). The gradient divided by the local frequency stands in for the Riesz transform.

#include <array>
#include <cstdint>
#include <opencv2/core/hal/intrin.hpp>
#include <opencv2/core/mat.hpp>

#include "base/fields.h"
#include "features/scan/height_map.h"

namespace ostraca {

inline constexpr float kFieldMmPerPx = 0.5F;

// The ridges around one point, modelled as a plane wave. Its amplitude is divided out, so that a
// faint stamp, a deep one and a drawing are comparable.
struct MonogenicSample {
  float even = 0;  // The cosine of the phase: 1 on a crest.
  cv::Vec2f odd;   // Points uphill, and its length is the absolute sine of the phase.
  // The ridge normal as a double-angle vector, in which opposite directions are equal. Its length
  // is the coherence.
  cv::Vec2f orientation2;
  float rad_per_mm = 0;  // The local frequency.
  // Normalised band energy: 0 outside the mask, up to 1 where ridges are well above the noise.
  float confidence = 0;
  static constexpr float kMinConfidence = 0.1F;  // A sample with less confidence counts as missing.
  // 0 amid straight parallel ridges, up to 1 where they curl or meet.
  float incoherence = 0;
};

// An image of MonogenicSample, each quantised to eight bytes in the order of its members.
struct PhaseField {
  using Pixel = cv::Vec<std::int8_t, 8>;
  static constexpr float kUnit = 1.0F / 80;
  static constexpr float kRadPerMmUnit = 1.0F / 32;

  cv::Mat_<Pixel> pixels;  // With a border of one unknown pixel to the right and below.
  OSTRACA_FIELDS(pixels)

  [[nodiscard]] static cv::Point2f PixelCentreMm(cv::Point pixel) {
    return (cv::Point2f(pixel) + cv::Point2f(0.5F, 0.5F)) * kFieldMmPerPx;
  }
  [[nodiscard]] cv::Size2f SizeMm() const {
    return cv::Size2f(pixels.size() - cv::Size(1, 1)) * kFieldMmPerPx;
  }

  // Bilinear interpolation at a point in pattern coordinates. All zero outside the field.
  [[nodiscard]] MonogenicSample At(cv::Point2f at_mm) const;
};

struct PhaseFieldOptions {
  // The sigmas of the band-pass filter, which passes ridge periods of 2 to 9 mm.
  double narrow_mm = 0.45;
  double wide_mm = 1.6;
  // The sigmas of the windows over which each local quantity is averaged.
  double frequency_window_mm = 3;
  double tensor_window_mm = 1.2;
  double coherence_window_mm = 2.5;
  double energy_window_mm = 1.5;
  // Confidence is high where the amplitude is well above both this and the pattern's noise level.
  float min_amplitude = 1e-5F;
};

[[nodiscard]] PhaseField ComputePhaseField(const HeightMap& height_map,
                                           const PhaseFieldOptions& options = {});

// The field that searches use: that of a drawing itself, or of the drawing that the network
// restored from a scan.
[[nodiscard]] PhaseField ComputePhaseField(const CurveSegmentation& segmentation);

// The field of the pattern flipped from left to right.
[[nodiscard]] PhaseField Mirrored(const PhaseField& field);

// The unit normal of the ridges, up to its sign.
[[nodiscard]] cv::Vec2f RidgeNormal(const MonogenicSample& sample);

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
