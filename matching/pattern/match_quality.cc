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

// The sigma of the correlation's Gaussian window, which spans about one ridge and its grooves.
constexpr double kWindowMm = 3;
constexpr int kMargin = 7;
using Window = std::array<float, 2 * kMargin + 1>;

// A zero-padded image with one pixel for each fine sample of the moving image.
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
  Floats sum = LoadU(kFloats, middle) * Broadcast(window[kMargin]);
#pragma GCC unroll 7
  for (std::ptrdiff_t i = 1; i <= kMargin; ++i) {
    sum = MulAdd(LoadU(kFloats, middle - i * step) + LoadU(kFloats, middle + i * step),
                 Broadcast(window[static_cast<std::size_t>(kMargin + i)]), sum);
  }
  return sum;
}

Plane BlurVertically(Plane& plane, cv::Size size, const Window& window) {
  Plane blurred(size);
  for (cv::Point at; at.y < size.height; ++at.y) {
    for (at.x = 0; at.x < size.width; at.x += static_cast<int>(kLanes))
      StoreU(Blurred(plane.At(at), plane.step(), window), kFloats, blurred.At(at));
  }
  return blurred;
}

HWY_INLINE Floats InnerProduct(const SimdSamples& a, const SimdSamples& b) {
  return MulAdd(a.even, b.even, Dot(a.odd, b.odd) + Dot(a.orientation2, b.orientation2));
}

MatchQuality Correlate(const MovingImage& moving, const PhaseField& fixed,
                       const FreeFormDeformation& warp) {
  constexpr float kCellMm2 = MovingImage::kFineMm * MovingImage::kFineMm;
  Window window{};
  cv::getGaussianKernel(window.size(), kWindowMm / MovingImage::kFineMm, CV_32F).copyTo(window);
  const cv::Size size(moving.size_mm / MovingImage::kFineMm);
  const FieldSampler sampler(fixed);
  const SimdSim2 sim2(warp.pose);
  // Moving times fixed, and the energy of each.
  std::array products{Plane(size), Plane(size), Plane(size)};
  std::vector<SampleBlock::Floats> weights(moving.fine.size());
  Floats overlap = Broadcast(0);
  // Blocks hold 14 samples in 16 lanes. The padding is stored too; the next block overwrites it.
  for (std::size_t i = 0; i < moving.fine.size(); ++i) {
    const SampleBlock& block = moving.fine[i];
    const SimdDeformation deformation(warp, block.cell);
    for (std::size_t lane = 0; lane < SampleBlock::kSize; lane += kLanes) {
      const SimdSamples other =
          sampler.Bilinear(sim2.Apply(deformation.Deform(LoadPositions(block, lane))));
      const SimdSamples own = LoadRotated(block, lane, sim2);
      const Floats valid = own.confidence * other.confidence;
      StoreU(valid * InnerProduct(own, other), kFloats, products[0].At(block.first) + lane);
      StoreU(valid * InnerProduct(own, own), kFloats, products[1].At(block.first) + lane);
      StoreU(valid * InnerProduct(other, other), kFloats, products[2].At(block.first) + lane);
      const Floats incoherence = Min(own.incoherence, other.incoherence);
      StoreU(valid * MulAdd(Broadcast(kIncoherenceGain), incoherence, Broadcast(1)), kFloats,
             &weights[i][lane]);
      const auto is_seen = other.confidence >= Broadcast(MonogenicSample::kMinConfidence);
      overlap = overlap + IfThenElseZero(And(own.confidence > Broadcast(0), is_seen), Broadcast(1));
    }
  }
  for (Plane& plane : products) plane = BlurVertically(plane, size, window);

  cv::Mat1f ncc(size.height, size.width + static_cast<int>(SampleBlock::kSize), 0.0F);
  Floats raw_score = Broadcast(0);
  Floats mean_ncc = Broadcast(0);
  Floats total = Broadcast(0);
  for (std::size_t i = 0; i < moving.fine.size(); ++i) {
    const cv::Point first = moving.fine[i].first;
    for (std::size_t lane = 0; lane < SampleBlock::kSize; lane += kLanes) {
      const Floats correlation =
          Blurred(products[0].At(first) + lane, 1, window) /
          Sqrt(MulAdd(Blurred(products[1].At(first) + lane, 1, window),
                      Blurred(products[2].At(first) + lane, 1, window), Broadcast(1e-6F)));
      StoreU(IfThenElseZero(LoadLanes(moving.fine[i].confidence, lane) > Broadcast(0), correlation),
             kFloats, &ncc(first) + lane);
      // Cubing gives little credit until the correlation is high.
      const Floats positive = Max(correlation, Broadcast(0));
      const Floats weight = LoadU(kFloats, &weights[i][lane]);
      raw_score =
          MulAdd(weight, MulSub(positive * positive, positive, Broadcast(0.03F)), raw_score);
      mean_ncc = MulAdd(weight, correlation, mean_ncc);
      total = total + weight;
    }
  }
  return {kCellMm2 * SumLanes(raw_score), kCellMm2 * SumLanes(overlap),
          SumLanes(mean_ncc) / (SumLanes(total) + 1e-6F), ncc.colRange(0, size.width)};
}

}  // namespace
}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ostraca {

HWY_EXPORT(Correlate);

MatchQuality ScoreAlignment(const MovingImage& moving, const PhaseField& fixed,
                            const FreeFormDeformation& warp) {
  return HWY_DYNAMIC_DISPATCH(Correlate)(moving, fixed, warp);
}

}  // namespace ostraca
#endif
