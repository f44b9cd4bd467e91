#include "matching/pattern/match_quality.h"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "matching/pattern/match_quality.cc"
#include <hwy/foreach_target.h>

#include "matching/pattern/field_sampler-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ostraca::HWY_NAMESPACE {
namespace {

// The window of the correlation is about one ridge and its grooves.
constexpr double kWindowMm = 3;
constexpr int kMargin = 7;
using Window = std::array<float, 2 * kMargin + 1>;

// An image with a pixel for each of the probe's fine points, amid zeros.
class Plane {
 public:
  explicit Plane(cv::Size size)
      : step_(size.width + 2 * kMargin + static_cast<int>(SampleBlock::kSize)),
        values_(static_cast<std::size_t>(step_) *
                static_cast<std::size_t>(size.height + 2 * kMargin)) {}

  [[nodiscard]] std::ptrdiff_t step() const { return step_; }
  float* At(cv::Point point) {
    return values_.data() + (point.y + kMargin) * step_ + point.x + kMargin;
  }

 private:
  std::ptrdiff_t step_;
  std::vector<float> values_;
};

HWY_INLINE Floats Blurred(const float* middle, std::ptrdiff_t step, const Window& window) {
  Floats sum = LoadU(kFloats, middle) * All(window[kMargin]);
#pragma GCC unroll 7
  for (std::ptrdiff_t i = 1; i <= kMargin; ++i) {
    sum = MulAdd(LoadU(kFloats, middle - i * step) + LoadU(kFloats, middle + i * step),
                 All(window[static_cast<std::size_t>(kMargin + i)]), sum);
  }
  return sum;
}

Plane BlurredDown(Plane& plane, cv::Size size, const Window& window) {
  Plane blurred(size);
  for (cv::Point at; at.y < size.height; ++at.y) {
    for (at.x = 0; at.x < size.width; at.x += static_cast<int>(kLanes))
      StoreU(Blurred(plane.At(at), plane.step(), window), kFloats, blurred.At(at));
  }
  return blurred;
}

HWY_INLINE Floats Likeness(const Waves& a, const Waves& b) {
  return MulAdd(a.even, b.even, Dot(a.odd, b.odd) + Dot(a.orientation2, b.orientation2));
}

// `correlations` gets the local correlation at each point of each fine octet.
MatchQuality Compare(const MovingImage& probe, const PhaseField& under,
                     const FreeFormDeformation& warp,
                     std::vector<SampleBlock::Floats>& correlations) {
  constexpr float kCellMm2 = MovingImage::kFineMm * MovingImage::kFineMm;
  Window window{};
  cv::getGaussianKernel(window.size(), kWindowMm / MovingImage::kFineMm, CV_32F).copyTo(window);
  const cv::Size size(probe.size_mm / MovingImage::kFineMm);
  const Reader reader(under);
  const Posing posing(warp.pose);
  std::array products{Plane(size), Plane(size), Plane(size)};
  std::vector<SampleBlock::Floats> weights(probe.fine.size());
  Floats overlap = All(0);
  // An octet's last point has no weight, and the next octet is written over it.
  for (std::size_t i = 0; i < probe.fine.size(); ++i) {
    const SampleBlock& octet = probe.fine[i];
    const Shifting shifting(warp, octet);
    for (std::size_t lane = 0; lane < SampleBlock::kSize; lane += kLanes) {
      const Waves wave = reader.Between(posing.Land(shifting.Shift(PlacesOf(octet, lane))));
      const Waves own = WavesOf(octet, lane, posing);
      const Floats known = own.weight * wave.weight;
      StoreU(known * Likeness(own, wave), kFloats, products[0].At(octet.first) + lane);
      StoreU(known * Likeness(own, own), kFloats, products[1].At(octet.first) + lane);
      StoreU(known * Likeness(wave, wave), kFloats, products[2].At(octet.first) + lane);
      StoreU(known * MulAdd(All(kVarietyWorth), Min(own.incoherence, wave.incoherence), All(1)),
             kFloats, &weights[i][lane]);
      overlap = overlap +
                IfThenElseZero(And(own.weight > All(0), wave.weight >= All(MonogenicSample::kMask)),
                               All(1));
    }
  }
  for (Plane& plane : products) plane = BlurredDown(plane, size, window);

  correlations.resize(probe.fine.size());
  Floats amount = All(0);
  Floats agreement = All(0);
  Floats total = All(0);
  for (std::size_t i = 0; i < probe.fine.size(); ++i) {
    const cv::Point first = probe.fine[i].first;
    for (std::size_t lane = 0; lane < SampleBlock::kSize; lane += kLanes) {
      const Floats correlation =
          Blurred(products[0].At(first) + lane, 1, window) /
          Sqrt(MulAdd(Blurred(products[1].At(first) + lane, 1, window),
                      Blurred(products[2].At(first) + lane, 1, window), All(1e-6F)));
      StoreU(correlation, kFloats, &correlations[i][lane]);
      // A square millimetre is worth little until the correlation there is high.
      const Floats positive = Max(correlation, All(0));
      const Floats weight = LoadU(kFloats, &weights[i][lane]);
      amount = MulAdd(weight, MulSub(positive * positive, positive, All(0.03F)), amount);
      agreement = MulAdd(weight, correlation, agreement);
      total = total + weight;
    }
  }
  return {kCellMm2 * Total(amount), kCellMm2 * Total(overlap),
          Total(agreement) / (Total(total) + 1e-6F)};
}

}  // namespace
}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ostraca {

HWY_EXPORT(Compare);

MatchQuality ScoreAlignment(const MovingImage& probe, const PhaseField& under,
                            const FreeFormDeformation& warp) {
  std::vector<SampleBlock::Floats> correlations;
  return HWY_DYNAMIC_DISPATCH(Compare)(probe, under, warp, correlations);
}

MatchQuality MostEvidence(const MovingImage& probe) {
  MatchQuality most{.agreement = 1};
  for (const SampleBlock& octet : probe.fine) {
    for (std::size_t lane = 0; lane < SampleBlock::kSize; ++lane)
      most.amount += MovingImage::kFineMm * MovingImage::kFineMm * octet.weight.at(lane) *
                     (1 + kVarietyWorth * octet.incoherence.at(lane));
  }
  return most;
}

MovingImage WithoutInliers(const MovingImage& probe, const PhaseField& under,
                           const FreeFormDeformation& warp) {
  std::vector<SampleBlock::Floats> correlations;
  HWY_DYNAMIC_DISPATCH(Compare)(probe, under, warp, correlations);
  const auto cell_of = [](float x_mm, float y_mm) {
    return cv::Point(cvFloor(x_mm / MovingImage::kFineMm), cvFloor(y_mm / MovingImage::kFineMm));
  };
  cv::Mat1b explained(cv::Size(probe.size_mm / MovingImage::kFineMm), 0);
  for (std::size_t i = 0; i < probe.fine.size(); ++i) {
    const SampleBlock& octet = probe.fine[i];
    for (std::size_t lane = 0; lane < SampleBlock::kSize; ++lane) {
      if (octet.weight.at(lane) > 0 && correlations[i].at(lane) > 0.5F)
        explained(cell_of(octet.x_mm.at(lane), octet.y_mm.at(lane))) = 1;
    }
  }
  const auto is_explained = [&](float x_mm, float y_mm) {
    return cv::Rect({}, explained.size()).contains(cell_of(x_mm, y_mm)) &&
           explained(cell_of(x_mm, y_mm)) != 0;
  };
  MovingImage rest = probe;
  for (SampleBlocks* octets : {&rest.sparse, &rest.coarse, &rest.bending, &rest.fine}) {
    for (SampleBlock& octet : *octets) {
      for (std::size_t lane = 0; lane < SampleBlock::kSize; ++lane) {
        if (is_explained(octet.x_mm.at(lane), octet.y_mm.at(lane))) octet.weight.at(lane) = 0;
      }
    }
  }
  rest.descriptors.bytes = probe.descriptors.bytes.clone();
  const std::array<std::int8_t, kDescriptorSize> nothing{};
  for (std::size_t i = 0; i < probe.patches.size(); ++i) {
    if (is_explained(probe.patches[i].x_mm, probe.patches[i].y_mm))
      rest.descriptors.Set(i, nothing.data());
  }
  return rest;
}

}  // namespace ostraca
#endif
