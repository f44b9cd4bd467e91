#include "features/pattern/phase_field.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/statistics.h"
#include "geometry/image_filters.h"

namespace ostraca {
namespace {

constexpr double kPxPerMm = 1 / kFieldMmPerPx;

// The part of a relief that varies as ridges do, every 2 to 9 mm, and its slopes.
struct BandPass {
  explicit BandPass(const HeightMap& relief) {
    constexpr double kNarrowMm = 0.45;
    constexpr double kWideMm = 1.6;
    const double factor = kHeightMapMmPerPx / kFieldMmPerPx;
    cv::Mat1f cover;
    relief.mask.convertTo(cover, CV_32F, 1.0 / 255);
    mask = Rescale(cover, factor) > 0.5;
    height = Rescale(
        NormalizedConvolution(relief.height, relief.mask, kNarrowMm / kHeightMapMmPerPx), factor);
    height -= Near(kWideMm)(height);
    cv::Scharr(height, dx, CV_32F, 1, 0, kPxPerMm / 32, 0, cv::BORDER_REPLICATE);
    cv::Scharr(height, dy, CV_32F, 0, 1, kPxPerMm / 32, 0, cv::BORDER_REPLICATE);
    slope2 = dx.mul(dx) + dy.mul(dy);
  }

  [[nodiscard]] MaskedWindow Near(double sigma_mm) const { return {mask, sigma_mm * kPxPerMm}; }

  cv::Mat1b mask;
  cv::Mat1f height;
  cv::Mat1f dx;
  cv::Mat1f dy;
  cv::Mat1f slope2;
};

// A wave's slope is its height times its wavenumber.
cv::Mat1f RadPerMm(const BandPass& band) {
  constexpr double kWindowMm = 3;
  const MaskedWindow near = band.Near(kWindowMm);
  cv::Mat1f wavenumber;
  cv::sqrt(near(band.slope2) / (near(band.height.mul(band.height)) + 1e-12), wavenumber);
  return cv::Mat1f(cv::min(cv::max(wavenumber, 0.5), 3));
}

// The structure tensor, as a vector at twice the slope's angle, and its trace.
struct StructureTensor {
  explicit StructureTensor(const BandPass& band) {
    constexpr double kWindowMm = 1.2;
    const MaskedWindow near = band.Near(kWindowMm);
    cosine = near(band.dx.mul(band.dx) - band.dy.mul(band.dy));
    sine = near(2 * band.dx.mul(band.dy));
    trace = near(band.slope2);
  }

  cv::Mat1f cosine;
  cv::Mat1f sine;
  cv::Mat1f trace;
};

// Directions that differ cancel when they are averaged.
cv::Mat1f Variety(const BandPass& band, const StructureTensor& structure, float faint) {
  constexpr double kWindowMm = 2.5;
  const MaskedWindow near = band.Near(kWindowMm);
  const auto average = [&](const cv::Mat1f& part) {
    return near(part / (structure.trace + faint));
  };
  cv::Mat1f left;
  cv::magnitude(average(structure.cosine), average(structure.sine), left);
  return cv::Mat1f(1 - left / (average(structure.trace) + 1e-6));
}

}  // namespace

PhaseField ComputePhaseField(const HeightMap& relief, float faint_height) {
  constexpr double kEnergyWindowMm = 1.5;
  const BandPass band(relief);
  const cv::Mat1f k = RadPerMm(band);
  const cv::Mat1f energy =
      band.Near(kEnergyWindowMm)(band.height.mul(band.height) + band.slope2 / k.mul(k));
  // Levels are set by the pattern's own better-marked part, since a depth image has no height
  // scale.
  const float faint =
      std::max(Quantile(MaskedValues(energy, band.mask), 0.75) / 10, faint_height * faint_height);
  const float floor = faint / 10;
  const StructureTensor structure(band);
  const cv::Mat1f incoherence = Variety(band, structure, faint);

  PhaseField field{cv::Mat_<PhaseField::Pixel>(k.rows + 1, k.cols + 1, PhaseField::Pixel())};
  for (cv::Point at; at.y < k.rows; ++at.y) {
    for (at.x = 0; at.x < k.cols; ++at.x) {
      if (band.mask(at) == 0) continue;
      const float size = std::sqrt(energy(at) + floor);
      const float trace = structure.trace(at) + floor;
      const cv::Vec<float, 8> wave(band.height(at) / size, band.dx(at) / k(at) / size,
                                   band.dy(at) / k(at) / size, structure.cosine(at) / trace,
                                   structure.sine(at) / trace,
                                   k(at) * PhaseField::kUnit / PhaseField::kRadPerMmUnit,
                                   energy(at) / (energy(at) + faint), incoherence(at));
      field.pixels(at) = wave / PhaseField::kUnit;
    }
  }
  return field;
}

PhaseField ComputePhaseField(const CurveSegmentation& tracing) {
  if (tracing.lines.empty()) return ComputePhaseField(tracing.relief);
  constexpr float kFaintLines = 0.05F;
  // A little of the relief itself keeps what the networks overlook. Where they see no stamp at all,
  // it would be only noise.
  constexpr double kReliefShare = 0.2;
  constexpr double kSureCurvesMm2 = 100;
  const double curves_mm2 =
      cv::countNonZero(tracing.curves) * kHeightMapMmPerPx * kHeightMapMmPerPx;
  const BandPass band(tracing.relief);
  const float usual =
      std::max(Quantile(MaskedValues(cv::Mat1f(cv::abs(band.height)), band.mask), 0.75), 1e-9F);
  const double share = kReliefShare * std::min(1.0, curves_mm2 / kSureCurvesMm2) / usual;
  return ComputePhaseField(
      {cv::Mat1f(tracing.lines + share * tracing.relief.height), tracing.relief.mask}, kFaintLines);
}

PhaseField Mirrored(const PhaseField& field) {
  PhaseField mirrored{field.pixels.clone()};
  const cv::Rect known({}, field.pixels.size() - cv::Size(1, 1));
  cv::flip(field.pixels(known), mirrored.pixels(known), 1);
  for (PhaseField::Pixel& pixel : mirrored.pixels) pixel = pixel.mul({1, -1, 1, 1, -1, 1, 1, 1});
  return mirrored;
}

cv::Vec2f Across(const MonogenicSample& wave) {
  // Half the angle of a vector is that of its sum with the x axis, when the two are equally long.
  const float length = std::sqrt(wave.orientation2.dot(wave.orientation2));
  const cv::Vec2f sum(wave.orientation2[0] + length, wave.orientation2[1]);
  const float size = std::sqrt(sum.dot(sum));
  return size > 1e-3F * length ? sum * (1 / size) : cv::Vec2f(0, 1);
}

}  // namespace ostraca
