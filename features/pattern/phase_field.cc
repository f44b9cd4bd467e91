#include "features/pattern/phase_field.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/statistics.h"
#include "geometry/image_filters.h"

namespace ostraca {
namespace {

constexpr double kPxPerMm = 1 / kFieldMmPerPx;

// The height map after a difference-of-Gaussians filter, and its gradient.
struct BandPass {
  BandPass(const HeightMap& height_map, const PhaseFieldOptions& options) {
    const double factor = kHeightMapMmPerPx / kFieldMmPerPx;
    mask = Rescale(MaskToWeights(height_map.mask), factor) > 0.5;
    height = Rescale(NormalizedConvolution(height_map.height, height_map.mask,
                                           options.narrow_mm / kHeightMapMmPerPx),
                     factor);
    height -= Window(options.wide_mm)(height);
    cv::Scharr(height, dx, CV_32F, 1, 0, kPxPerMm / 32, 0, cv::BORDER_REPLICATE);
    cv::Scharr(height, dy, CV_32F, 0, 1, kPxPerMm / 32, 0, cv::BORDER_REPLICATE);
    slope2 = dx.mul(dx) + dy.mul(dy);
  }

  [[nodiscard]] NormalizedConvolver Window(double sigma_mm) const {
    return {mask, sigma_mm * kPxPerMm};
  }

  cv::Mat1b mask;
  cv::Mat1f height;
  cv::Mat1f dx;
  cv::Mat1f dy;
  cv::Mat1f slope2;
};

// The local frequency in rad/mm: for a sinusoid, the RMS of the gradient over that of the height.
cv::Mat1f EstimateFrequency(const BandPass& band, double window_mm) {
  const NormalizedConvolver window = band.Window(window_mm);
  cv::Mat1f frequency;
  cv::sqrt(window(band.slope2) / (window(band.height.mul(band.height)) + 1e-12), frequency);
  return cv::Mat1f(cv::min(cv::max(frequency, 0.5), 3));
}

// Stored as a double-angle vector and the trace.
struct StructureTensor {
  StructureTensor(const BandPass& band, double window_mm) {
    const NormalizedConvolver window = band.Window(window_mm);
    cosine = window(band.dx.mul(band.dx) - band.dy.mul(band.dy));
    sine = window(2 * band.dx.mul(band.dy));
    trace = window(band.slope2);
  }

  cv::Mat1f cosine;
  cv::Mat1f sine;
  cv::Mat1f trace;
};

// 1 minus the coherence. Double-angle vectors of different orientations cancel in the mean.
cv::Mat1f ComputeIncoherence(const BandPass& band, const StructureTensor& tensor,
                             float noise_energy, double window_mm) {
  const NormalizedConvolver window = band.Window(window_mm);
  const auto average = [&](const cv::Mat1f& part) {
    return window(part / (tensor.trace + noise_energy));
  };
  cv::Mat1f resultant;
  cv::magnitude(average(tensor.cosine), average(tensor.sine), resultant);
  return cv::Mat1f(1 - resultant / (average(tensor.trace) + 1e-6));
}

}  // namespace

PhaseField ComputePhaseField(const HeightMap& height_map, const PhaseFieldOptions& options) {
  const BandPass band(height_map, options);
  const cv::Mat1f k = EstimateFrequency(band, options.frequency_window_mm);
  const cv::Mat1f energy =
      band.Window(options.energy_window_mm)(band.height.mul(band.height) + band.slope2 / k.mul(k));
  // Relative to the pattern's own energy, since a depth image has no height scale.
  const float noise_energy = std::max(Quantile(MaskedValues(energy, band.mask), 0.75) / 10,
                                      options.min_amplitude * options.min_amplitude);
  const float floor = noise_energy / 10;
  const StructureTensor tensor(band, options.tensor_window_mm);
  const cv::Mat1f incoherence =
      ComputeIncoherence(band, tensor, noise_energy, options.coherence_window_mm);

  PhaseField field{cv::Mat_<PhaseField::Pixel>(k.rows + 1, k.cols + 1, PhaseField::Pixel())};
  for (cv::Point at; at.y < k.rows; ++at.y) {
    for (at.x = 0; at.x < k.cols; ++at.x) {
      if (band.mask(at) == 0) continue;
      const float amplitude = std::sqrt(energy(at) + floor);
      const float trace = tensor.trace(at) + floor;
      const cv::Vec<float, 8> sample(band.height(at) / amplitude, band.dx(at) / k(at) / amplitude,
                                     band.dy(at) / k(at) / amplitude, tensor.cosine(at) / trace,
                                     tensor.sine(at) / trace,
                                     k(at) * PhaseField::kUnit / PhaseField::kRadPerMmUnit,
                                     energy(at) / (energy(at) + noise_energy), incoherence(at));
      field.pixels(at) = sample / PhaseField::kUnit;
    }
  }
  return field;
}

PhaseField ComputePhaseField(const CurveSegmentation& segmentation) {
  const HeightMap& scanned = segmentation.height_map;
  if (segmentation.restored.empty()) return ComputePhaseField(scanned);
  constexpr float kMinRestoredAmplitude = 0.05F;
  // A fraction of the height map is added back, to keep ridges that the network missed. It fades
  // out where few curves were found, since there it would add only noise.
  constexpr double kHeightFraction = 0.2;
  constexpr double kFullFractionMm2 = 100;
  const double curves_mm2 =
      cv::countNonZero(segmentation.curves) * kHeightMapMmPerPx * kHeightMapMmPerPx;
  const BandPass band(scanned, {});
  const float typical =
      std::max(Quantile(MaskedValues(cv::Mat1f(cv::abs(band.height)), band.mask), 0.75), 1e-9F);
  const double gain = kHeightFraction * std::min(1.0, curves_mm2 / kFullFractionMm2) / typical;
  const cv::Mat1f height(segmentation.restored + gain * scanned.height);
  return ComputePhaseField({height, scanned.mask}, {.min_amplitude = kMinRestoredAmplitude});
}

PhaseField Mirrored(const PhaseField& field) {
  PhaseField mirrored{field.pixels.clone()};
  const cv::Rect valid({}, field.pixels.size() - cv::Size(1, 1));
  cv::flip(field.pixels(valid), mirrored.pixels(valid), 1);
  for (PhaseField::Pixel& pixel : mirrored.pixels) pixel = pixel.mul({1, -1, 1, 1, -1, 1, 1, 1});
  return mirrored;
}

cv::Vec2f RidgeNormal(const MonogenicSample& sample) {
  // Adding an equally long vector along x bisects the double angle.
  const float length = std::sqrt(sample.orientation2.dot(sample.orientation2));
  const cv::Vec2f sum(sample.orientation2[0] + length, sample.orientation2[1]);
  const float size = std::sqrt(sum.dot(sum));
  return size > 1e-3F * length ? sum * (1 / size) : cv::Vec2f(0, 1);
}

}  // namespace ostraca
