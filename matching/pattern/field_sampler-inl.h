// SIMD transforms and phase field sampling. Highway includes this once for each instruction set.

#if defined(OSTRACA_FIELD_SAMPLER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OSTRACA_FIELD_SAMPLER_INL
#undef OSTRACA_FIELD_SAMPLER_INL
#else
#define OSTRACA_FIELD_SAMPLER_INL
#endif

#include <hwy/highway.h>

#include <cstdint>

#include "features/pattern/phase_field.h"
#include "geometry/sim2.h"
#include "matching/pattern/moving_image.h"

HWY_BEFORE_NAMESPACE();
namespace ostraca::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, SampleBlock::kSize> kFloats;
inline constexpr hn::CappedTag<std::int32_t, SampleBlock::kSize> kInts;
inline constexpr std::size_t kLanes = hn::MaxLanes(kFloats);
using Floats = decltype(Zero(kFloats));
using Ints = decltype(Zero(kInts));

HWY_INLINE Floats Broadcast(float value) { return Set(kFloats, value); }
HWY_INLINE Floats LoadLanes(const SampleBlock::Floats& values, std::size_t lane) {
  return Load(kFloats, &values[lane]);
}
HWY_INLINE float SumLanes(Floats values) { return GetLane(SumOfLanes(kFloats, values)); }

// The sums of many vectors, at a third of the cost of summing each: every pass adds neighbouring
// lanes, and so merges two vectors into one.
template <std::size_t kCount>
HWY_INLINE std::array<float, kCount + kLanes> SumEach(std::array<Floats, kCount> vectors) {
  std::size_t count = kCount;
#if HWY_TARGET != HWY_SCALAR
#pragma GCC unroll 4
  for (std::size_t width = kLanes; width > 1; width /= 2, count = (count + 1) / 2) {
#pragma GCC unroll 20
    for (std::size_t i = 0; i < count; i += 2) {
      const Floats next = vectors[i + 1 < count ? i + 1 : i];
      vectors[i / 2] = ConcatEven(kFloats, next, vectors[i]) + ConcatOdd(kFloats, next, vectors[i]);
    }
  }
#endif
  std::array<float, kCount + kLanes> sums;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (std::size_t i = 0; i < count; ++i) StoreU(vectors[i], kFloats, &sums[i * kLanes]);
  return sums;
}

struct Vec2 {
  Floats x;
  Floats y;
};

HWY_INLINE Vec2 Broadcast(cv::Point2f point) { return {Broadcast(point.x), Broadcast(point.y)}; }
HWY_INLINE Vec2 Plus(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
HWY_INLINE Vec2 Minus(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
HWY_INLINE Floats Dot(Vec2 a, Vec2 b) { return MulAdd(a.x, b.x, a.y * b.y); }
// The complex product, which also scales by the length of `by`.
HWY_INLINE Vec2 Rotate(Vec2 vector, Vec2 by) {
  return {NegMulAdd(by.y, vector.y, by.x * vector.x), MulAdd(by.y, vector.x, by.x * vector.y)};
}
HWY_INLINE Vec2 LoadPositions(const SampleBlock& block, std::size_t lane) {
  return {LoadLanes(block.x_mm, lane), LoadLanes(block.y_mm, lane)};
}

struct SimdSim2 {
  HWY_INLINE explicit SimdSim2(const Sim2& pose)
      : scaled_rotation(Broadcast(cv::Point2f(pose.scaled_rotation))),
        translation(Broadcast(pose.translation_mm)),
        rotation(Broadcast(cv::Point2f(pose.scaled_rotation / pose.Scale()))),
        rotation2(Rotate(rotation, rotation)) {}

  [[nodiscard]] HWY_INLINE Vec2 Apply(Vec2 at) const {
    return Plus(Rotate(at, scaled_rotation), translation);
  }

  Vec2 scaled_rotation;
  Vec2 translation;
  Vec2 rotation;  // A unit vector, and the same at twice the angle.
  Vec2 rotation2;
};

// A MonogenicSample in each lane.
struct SimdSamples {
  Floats even;
  Vec2 odd;
  Vec2 orientation2;
  Floats rad_per_mm;
  Floats confidence;
  Floats incoherence;
};

// The block's samples, with their directions rotated into the fixed image's frame.
HWY_INLINE SimdSamples LoadRotated(const SampleBlock& block, std::size_t lane,
                                   const SimdSim2& sim2) {
  return {LoadLanes(block.even, lane),
          Rotate({LoadLanes(block.odd_x, lane), LoadLanes(block.odd_y, lane)}, sim2.rotation),
          Rotate({LoadLanes(block.orientation2_x, lane), LoadLanes(block.orientation2_y, lane)},
                 sim2.rotation2),
          Zero(kFloats),
          LoadLanes(block.confidence, lane),
          LoadLanes(block.incoherence, lane)};
}

template <int kByte>
HWY_INLINE Floats ExtractByte(Ints words) {
  return ConvertTo(kFloats, hn::ShiftRight<24>(hn::ShiftLeft<24 - 8 * kByte>(words)));
}

#if HWY_TARGET != HWY_SCALAR
// The two words of the pixel at each of `indices`, one after another.
template <class Tag>
HWY_INLINE hn::Vec<Tag> LoadPixels(Tag tag, const std::int32_t* words,
                                   const std::int32_t* indices) {
  if constexpr (hn::MaxLanes(Tag()) == 2) {
    return LoadU(tag, words + *indices);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, LoadPixels(half, words, indices + MaxLanes(half) / 2),
                       LoadPixels(half, words, indices));
  }
}
#endif

// The first and the second word of each lane's pixel.
struct PixelWords {
  Ints low;
  Ints high;
};

// By plain loads, since gather instructions are slow on some processors.
HWY_INLINE PixelWords GatherPixels(const std::int32_t* words, const std::int32_t* indices) {
#if HWY_TARGET == HWY_SCALAR
  return {Set(kInts, words[*indices]), Set(kInts, words[*indices + 1])};
#else
  const Ints first = LoadPixels(kInts, words, indices);
  const Ints second = LoadPixels(kInts, words, indices + kLanes / 2);
  return {ConcatEven(kInts, second, first), ConcatOdd(kInts, second, first)};
#endif
}

// Samples outside the field get zero confidence, and their other members are meaningless.
class FieldSampler {
 public:
  HWY_INLINE explicit FieldSampler(const PhaseField& field)
      : words_(field.pixels.ptr<std::int32_t>()),
        row_words_(static_cast<int>(field.pixels.step[0] / sizeof(std::int32_t))),
        size_(Broadcast(cv::Point2f(cv::Point(field.pixels.size()) - cv::Point(1, 1)))) {}

  // Nearest-neighbour lookup. `offset_mm` gets the vector from each point to its pixel's centre.
  HWY_INLINE SimdSamples Nearest(Vec2 at_mm, Vec2& offset_mm) const {
    const SamplePosition at = Locate(at_mm, 0);
    const Floats half = Broadcast(0.5F);
    offset_mm = {(half - at.fraction.x) * Broadcast(kFieldMmPerPx),
                 (half - at.fraction.y) * Broadcast(kFieldMmPerPx)};
    const auto [low, high] = GatherPixels(words_, at.word.data());
    return Dequantize(at, {ExtractByte<0>(low),
                           {ExtractByte<1>(low), ExtractByte<2>(low)},
                           {ExtractByte<3>(low), ExtractByte<0>(high)},
                           ExtractByte<1>(high),
                           ExtractByte<2>(high),
                           ExtractByte<3>(high)});
  }

  // Only the nearest pixel's `orientation2` times its confidence.
  [[nodiscard]] HWY_INLINE Vec2 WeightedOrientation(Vec2 at_mm) const {
    const SamplePosition at = Locate(at_mm, 0);
    const auto [low, high] = GatherPixels(words_, at.word.data());
    const Floats weight =
        ExtractByte<2>(high) * at.inside * Broadcast(PhaseField::kUnit * PhaseField::kUnit);
    return {ExtractByte<3>(low) * weight, ExtractByte<0>(high) * weight};
  }

  // As PhaseField::At, except that `rad_per_mm` is left at zero.
  [[nodiscard]] HWY_INLINE SimdSamples Bilinear(Vec2 at_mm) const {
    const SamplePosition at = Locate(at_mm, 0.5F);
    Corners low;
    Corners high;
#pragma GCC unroll 4
    for (std::size_t corner = 0; corner < 4; ++corner) {
      const PixelWords pixel =
          GatherPixels(words_ + corner % 2 * 2 + (corner < 2 ? 0 : row_words_), at.word.data());
      low[corner] = pixel.low;
      high[corner] = pixel.high;
    }
    return Dequantize(at, {Blend<0>(low, at),
                           {Blend<1>(low, at), Blend<2>(low, at)},
                           {Blend<3>(low, at), Blend<0>(high, at)},
                           Zero(kFloats),
                           Blend<2>(high, at),
                           Blend<3>(high, at)});
  }

 private:
  struct SamplePosition {
    Vec2 fraction;
    Floats inside;  // 1 or 0.
    // The index of the pixel's first 32-bit word; 0 outside, which is safe to read.
    std::array<std::int32_t, kLanes> word;
  };
  using Corners = std::array<Ints, 4>;

  [[nodiscard]] HWY_INLINE SamplePosition Locate(Vec2 at_mm, float offset_px) const {
    const Floats x = MulSub(at_mm.x, Broadcast(1 / kFieldMmPerPx), Broadcast(offset_px));
    const Floats y = MulSub(at_mm.y, Broadcast(1 / kFieldMmPerPx), Broadcast(offset_px));
    const auto is_inside =
        And(And(x >= Broadcast(0), y >= Broadcast(0)), And(x < size_.x, y < size_.y));
    const Vec2 safe{IfThenElseZero(is_inside, x), IfThenElseZero(is_inside, y)};
    const Vec2 pixel{Floor(safe.x), Floor(safe.y)};
    // Exact, since a field has fewer than 2^24 words.
    const Floats word =
        MulAdd(pixel.y, Broadcast(static_cast<float>(row_words_)), pixel.x + pixel.x);
    SamplePosition position{Minus(safe, pixel), IfThenElseZero(is_inside, Broadcast(1))};
    StoreU(NearestInt(word), kInts, position.word.data());
    return position;
  }

  template <int kByte>
  static HWY_INLINE Floats Blend(const Corners& corners, const SamplePosition& at) {
    const Floats first = ExtractByte<kByte>(corners[0]);
    const Floats third = ExtractByte<kByte>(corners[2]);
    const Floats top = MulAdd(ExtractByte<kByte>(corners[1]) - first, at.fraction.x, first);
    const Floats bottom = MulAdd(ExtractByte<kByte>(corners[3]) - third, at.fraction.x, third);
    return MulAdd(bottom - top, at.fraction.y, top);
  }

  static HWY_INLINE SimdSamples Dequantize(const SamplePosition& at, const SimdSamples& bytes) {
    const Floats unit = Broadcast(PhaseField::kUnit);
    return {bytes.even * unit,
            {bytes.odd.x * unit, bytes.odd.y * unit},
            {bytes.orientation2.x * unit, bytes.orientation2.y * unit},
            bytes.rad_per_mm * Broadcast(PhaseField::kRadPerMmUnit),
            bytes.confidence * unit * at.inside,
            bytes.incoherence * unit};
  }

  const std::int32_t* words_;
  int row_words_;
  Vec2 size_;
};

// Bilinear interpolation of the control grid, within one cell.
class SimdDeformation {
 public:
  HWY_INLINE SimdDeformation(const FreeFormDeformation& warp, cv::Point cell)
      : cell_(cell),
        upper_(&warp.displacements_mm(cell)),
        lower_(&warp.displacements_mm(cell + cv::Point(0, 1))) {}

  // The position within the cell, from 0 to 1.
  [[nodiscard]] HWY_INLINE Vec2 Fraction(Vec2 at) const {
    const Floats per_mm = Broadcast(1 / MovingImage::kNodeSpacingMm);
    return Minus({at.x * per_mm, at.y * per_mm}, Broadcast(cv::Point2f(cell_)));
  }

  [[nodiscard]] HWY_INLINE Vec2 Deform(Vec2 at) const {
    const Vec2 fraction = Fraction(at);
    return Plus(at, {Interpolate(0, fraction), Interpolate(1, fraction)});
  }

 private:
  static HWY_INLINE Floats Lerp(Floats from, Floats to, Floats fraction) {
    return MulAdd(to - from, fraction, from);
  }
  [[nodiscard]] HWY_INLINE Floats Interpolate(int axis, Vec2 fraction) const {
    return Lerp(Lerp(Broadcast(upper_[0][axis]), Broadcast(upper_[1][axis]), fraction.x),
                Lerp(Broadcast(lower_[0][axis]), Broadcast(lower_[1][axis]), fraction.x),
                fraction.y);
  }

  cv::Point cell_;
  const cv::Vec2f* upper_;
  const cv::Vec2f* lower_;
};

}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
