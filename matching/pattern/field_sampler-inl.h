// Octets and fields in vector registers. Highway includes this once for each instruction set.

#if defined(OSTRACA_WAVES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OSTRACA_WAVES_INL
#undef OSTRACA_WAVES_INL
#else
#define OSTRACA_WAVES_INL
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

HWY_INLINE Floats All(float value) { return Set(kFloats, value); }
HWY_INLINE Floats From(const SampleBlock::Floats& values, std::size_t lane) {
  return Load(kFloats, &values[lane]);
}
HWY_INLINE float Total(Floats values) { return GetLane(SumOfLanes(kFloats, values)); }

struct Pairs {
  Floats x;
  Floats y;
};

HWY_INLINE Pairs All(cv::Point2f point) { return {All(point.x), All(point.y)}; }
HWY_INLINE Pairs Plus(Pairs a, Pairs b) { return {a.x + b.x, a.y + b.y}; }
HWY_INLINE Pairs Minus(Pairs a, Pairs b) { return {a.x - b.x, a.y - b.y}; }
HWY_INLINE Floats Dot(Pairs a, Pairs b) { return MulAdd(a.x, b.x, a.y * b.y); }
HWY_INLINE Pairs LockForWrite(Pairs vector, Pairs by) {
  return {NegMulAdd(by.y, vector.y, by.x * vector.x), MulAdd(by.y, vector.x, by.x * vector.y)};
}
HWY_INLINE Pairs PlacesOf(const SampleBlock& octet, std::size_t lane) {
  return {From(octet.x_mm, lane), From(octet.y_mm, lane)};
}

struct Posing {
  HWY_INLINE explicit Posing(const Sim2& pose)
      : scaled_rotation(All(cv::Point2f(pose.scaled_rotation))),
        shift(All(pose.shift_mm)),
        turn(All(cv::Point2f(pose.scaled_rotation / pose.Scale()))),
        turn2(LockForWrite(turn, turn)) {}

  [[nodiscard]] HWY_INLINE Pairs Land(Pairs at) const {
    return Plus(LockForWrite(at, scaled_rotation), shift);
  }

  Pairs scaled_rotation;
  Pairs shift;
  Pairs turn;  // A unit vector, and the same at twice the angle.
  Pairs turn2;
};

// See MonogenicSample.
struct Waves {
  Floats even;
  Pairs odd;
  Pairs orientation2;
  Floats rad_per_mm;
  Floats weight;
  Floats incoherence;
};

// The octet's own, as the pose turns them.
HWY_INLINE Waves WavesOf(const SampleBlock& octet, std::size_t lane, const Posing& posing) {
  return {From(octet.even, lane),
          LockForWrite({From(octet.odd_x, lane), From(octet.odd_y, lane)}, posing.turn),
          LockForWrite({From(octet.across2_x, lane), From(octet.across2_y, lane)}, posing.turn2),
          Zero(kFloats),
          From(octet.weight, lane),
          From(octet.incoherence, lane)};
}

template <int kByte>
HWY_INLINE Floats ByteOf(Ints words) {
  return ConvertTo(kFloats, hn::ShiftRight<24>(hn::ShiftLeft<24 - 8 * kByte>(words)));
}

// Reads a field. Beyond it the waves have no weight, and their other numbers mean nothing.
class Reader {
 public:
  HWY_INLINE explicit Reader(const PhaseField& field)
      : words_(field.pixels.ptr<std::int32_t>()),
        row_words_(static_cast<int>(field.pixels.step[0] / sizeof(std::int32_t))),
        size_(All(cv::Point2f(cv::Point(field.pixels.size()) - cv::Point(1, 1)))) {}

  // Of the pixel that each point lies in, whose centre is `offset_mm` from it.
  HWY_INLINE Waves Nearest(Pairs at_mm, Pairs& offset_mm) const {
    const Spot spot = Locate(at_mm, 0);
    const Floats half = All(0.5F);
    offset_mm = {(half - spot.part.x) * All(kFieldMmPerPx),
                 (half - spot.part.y) * All(kFieldMmPerPx)};
    const Ints low = GatherIndex(kInts, words_, spot.word);
    const Ints high = GatherIndex(kInts, words_ + 1, spot.word);
    return Scaled(spot, {ByteOf<0>(low),
                         {ByteOf<1>(low), ByteOf<2>(low)},
                         {ByteOf<3>(low), ByteOf<0>(high)},
                         ByteOf<1>(high),
                         ByteOf<2>(high),
                         ByteOf<3>(high)});
  }

  // Their `across2` alone, times their weight.
  [[nodiscard]] HWY_INLINE Pairs Direction(Pairs at_mm) const {
    const Spot spot = Locate(at_mm, 0);
    const Ints bytes = GatherOffset(kInts, words_, hn::ShiftLeft<2>(spot.word) + Set(kInts, 3));
    const Floats weight =
        ByteOf<3>(bytes) * spot.inside * All(PhaseField::kUnit * PhaseField::kUnit);
    return {ByteOf<0>(bytes) * weight, ByteOf<1>(bytes) * weight};
  }

  // As PhaseField::At, but for `rad_per_mm`.
  [[nodiscard]] HWY_INLINE Waves Between(Pairs at_mm) const {
    const Spot spot = Locate(at_mm, 0.5F);
    const Corners low = Around(words_, spot);
    const Corners high = Around(words_ + 1, spot);
    return Scaled(spot, {Blend<0>(low, spot),
                         {Blend<1>(low, spot), Blend<2>(low, spot)},
                         {Blend<3>(low, spot), Blend<0>(high, spot)},
                         Zero(kFloats),
                         Blend<2>(high, spot),
                         Blend<3>(high, spot)});
  }

 private:
  struct Spot {
    Ints word;  // The pixel's first. Outside it is the first pixel's, which is safe to read.
    Pairs part;
    Floats inside;  // 1 or 0.
  };
  using Corners = std::array<Ints, 4>;

  [[nodiscard]] HWY_INLINE Spot Locate(Pairs at_mm, float less_px) const {
    const Floats x = MulSub(at_mm.x, All(1 / kFieldMmPerPx), All(less_px));
    const Floats y = MulSub(at_mm.y, All(1 / kFieldMmPerPx), All(less_px));
    const auto is_inside = And(And(x >= All(0), y >= All(0)), And(x < size_.x, y < size_.y));
    const Pairs safe{IfThenElseZero(is_inside, x), IfThenElseZero(is_inside, y)};
    const Pairs whole{Floor(safe.x), Floor(safe.y)};
    // A field has fewer words than a float counts exactly.
    const Floats word = MulAdd(whole.y, All(static_cast<float>(row_words_)), whole.x + whole.x);
    return {NearestInt(word), Minus(safe, whole), IfThenElseZero(is_inside, All(1))};
  }

  [[nodiscard]] HWY_INLINE Corners Around(const std::int32_t* words, const Spot& spot) const {
    return {GatherIndex(kInts, words, spot.word), GatherIndex(kInts, words + 2, spot.word),
            GatherIndex(kInts, words + row_words_, spot.word),
            GatherIndex(kInts, words + row_words_ + 2, spot.word)};
  }

  template <int kByte>
  static HWY_INLINE Floats Blend(const Corners& corners, const Spot& spot) {
    const Floats first = ByteOf<kByte>(corners[0]);
    const Floats third = ByteOf<kByte>(corners[2]);
    const Floats top = MulAdd(ByteOf<kByte>(corners[1]) - first, spot.part.x, first);
    const Floats bottom = MulAdd(ByteOf<kByte>(corners[3]) - third, spot.part.x, third);
    return MulAdd(bottom - top, spot.part.y, top);
  }

  static HWY_INLINE Waves Scaled(const Spot& spot, const Waves& bytes) {
    const Floats unit = All(PhaseField::kUnit);
    return {bytes.even * unit,
            {bytes.odd.x * unit, bytes.odd.y * unit},
            {bytes.orientation2.x * unit, bytes.orientation2.y * unit},
            bytes.rad_per_mm * All(PhaseField::kRadPerMmUnit),
            bytes.weight * unit * spot.inside,
            bytes.incoherence * unit};
  }

  const std::int32_t* words_;
  int row_words_;
  Pairs size_;
};

// The shifts that a warp gives the points of an octet, which lie in one row of one cell.
class Shifting {
 public:
  HWY_INLINE Shifting(const FreeFormDeformation& warp, const SampleBlock& octet)
      : down(octet.y_mm[0] / MovingImage::kNodeSpacingMm - static_cast<float>(octet.cell.y)),
        column_(All(static_cast<float>(octet.cell.x))) {
    const cv::Vec2f* const upper = &warp.shifts_mm(octet.cell);
    const cv::Vec2f* const lower = &warp.shifts_mm(octet.cell + cv::Point(0, 1));
    const auto along = [&](int node, int axis) {
      return upper[node][axis] + (lower[node][axis] - upper[node][axis]) * down;
    };
    left_ = {All(along(0, 0)), All(along(0, 1))};
    rise_ = Minus({All(along(1, 0)), All(along(1, 1))}, left_);
  }

  // How far across the cell the points are, from 0 to 1; and how far down.
  [[nodiscard]] HWY_INLINE Floats Right(Pairs at) const {
    return MulSub(at.x, All(1 / MovingImage::kNodeSpacingMm), column_);
  }
  float down;

  [[nodiscard]] HWY_INLINE Pairs Shift(Pairs at) const {
    const Floats right = Right(at);
    return Plus(at, {MulAdd(rise_.x, right, left_.x), MulAdd(rise_.y, right, left_.y)});
  }

 private:
  Floats column_;
  Pairs left_{};
  Pairs rise_{};
};

}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
