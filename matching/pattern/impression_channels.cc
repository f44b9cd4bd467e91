#include "matching/pattern/impression_channels.h"

#include <array>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "matching/pattern/impression_channels.cc"
#include <hwy/foreach_target.h>

#include "matching/pattern/field_sampler-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ostraca::HWY_NAMESPACE {
namespace {

void FillImpression(const MovingImage& moving, const PhaseField& fixed,
                    const Impression& impression, int first_channel, FeatureMap& image) {
  const FieldSampler sampler(fixed);
  const SimdSim2 sim2(impression.warp.pose);
  std::array<SampleBlock::Floats, kImpressionChannels - 1> values{};
  for (const SampleBlock& block : moving.fine) {
    const SimdDeformation deformation(impression.warp, block.cell);
    for (std::size_t lane = 0; lane < SampleBlock::kSize; lane += kLanes) {
      const SimdSamples other =
          sampler.Bilinear(sim2.Apply(deformation.Deform(LoadPositions(block, lane))));
      const SimdSamples own = LoadRotated(block, lane, sim2);
      const Floats both = own.confidence * other.confidence;
      StoreU(other.confidence, kFloats, &values[0][lane]);
      StoreU(other.confidence * other.even, kFloats, &values[1][lane]);
      StoreU(both * MulAdd(own.even, other.even, Dot(own.odd, other.odd)), kFloats,
             &values[2][lane]);
      StoreU(both * Dot(own.orientation2, other.orientation2), kFloats, &values[3][lane]);
      StoreU(Broadcast(2) * other.confidence * other.incoherence, kFloats, &values[4][lane]);
    }
    for (std::size_t lane = 0; lane < SampleBlock::kSize; ++lane) {
      if (block.confidence[lane] == 0) continue;
      const cv::Point pixel = block.first + cv::Point(static_cast<int>(lane), 0);
      float* channel = image.pixels[pixel.y * image.size.width + pixel.x] + first_channel;
#pragma GCC unroll 5
      for (const SampleBlock::Floats& lanes : values) *channel++ = lanes[lane];
      *channel = impression.quality.ncc(pixel);
    }
  }
}

}  // namespace
}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ostraca {

HWY_EXPORT(FillImpression);

void RenderImpression(const MovingImage& moving, const PhaseField& fixed,
                      const Impression& impression, int first_channel, FeatureMap& image) {
  HWY_DYNAMIC_DISPATCH(FillImpression)(moving, fixed, impression, first_channel, image);
}

}  // namespace ostraca
#endif
