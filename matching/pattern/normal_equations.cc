#include "matching/pattern/normal_equations.h"

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "matching/pattern/normal_equations.cc"
#include <hwy/foreach_target.h>

#include "matching/pattern/field_sampler-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ostraca::HWY_NAMESPACE {
namespace {

// The points' weights, or zero beyond reach.
HWY_INLINE Floats WeightsWithin(const SupportRegion& reach, const SampleBlock& octet,
                                std::size_t lane) {
  const Pairs arm = Minus(PlacesOf(octet, lane), All(reach.anchor_mm));
  return IfThenElseZero(Dot(arm, arm) <= All(reach.radius_mm * reach.radius_mm),
                        From(octet.weight, lane));
}

HWY_INLINE bool IsNothing(Floats weights) { return AllFalse(kFloats, weights > All(0)); }

struct Pull {
  Floats stiffness;
  Floats force;
  Pairs across;  // In the probe's frame.
};

HWY_INLINE Pull PullOn(const SampleBlock& octet, std::size_t lane, Floats weight,
                       const Reader& reader, const Posing& posing, Pairs at_mm) {
  Pairs offset_mm;
  const Waves under = reader.Nearest(posing.Land(at_mm), offset_mm);
  const Pairs across{From(octet.across_x, lane), From(octet.across_y, lane)};
  const Pairs turned = LockForWrite(across, posing.turn);
  const Floats even = From(octet.even, lane);
  const Floats odd = Dot({From(octet.odd_x, lane), From(octet.odd_y, lane)}, across);
  const Floats under_odd = Dot(under.odd, turned);
  // The difference in phase at the pixel's centre, and from that at the point itself.
  const Pairs at_centre{MulAdd(even, under.even, odd * under_odd),
                        NegMulAdd(odd, under.even, even * under_odd)};
  const auto [cosine, sine] =
      LockForWrite(at_centre, {All(1), under.rad_per_mm * Dot(offset_mm, turned)});
  const Floats size = Sqrt(Dot({cosine, sine}, {cosine, sine}));
  // Ridges that cross, or lie on grooves, are likely of another impression and have little say.
  const Floats parallel =
      Dot(LockForWrite({From(octet.across2_x, lane), From(octet.across2_y, lane)}, posing.turn2),
          under.orientation2);
  const Floats say = weight * under.weight * under.rad_per_mm * Max(All(0), parallel + All(0.1F)) *
                     MulAdd(All(0.6F), cosine / (size + All(1e-6F)), All(1));
  // The sine falls short of the angle, so a full step would too.
  constexpr float kOverstep = 1.2F;
  return {say * size * under.rad_per_mm, All(kOverstep) * say * sine, across};
}

float SumDirections(const SampleBlocks& points, const PhaseField& under, const Sim2& pose,
                    const SupportRegion& reach) {
  const Reader reader(under);
  const Posing posing(pose);
  Floats sum = All(0);
  for (const SampleBlock& octet : points) {
    for (std::size_t lane = 0; lane < SampleBlock::kSize; lane += kLanes) {
      const Floats weight = WeightsWithin(reach, octet, lane);
      if (IsNothing(weight)) continue;
      const Floats parallel =
          Max(All(0), Dot(WavesOf(octet, lane, posing).orientation2,
                          reader.Direction(posing.Land(PlacesOf(octet, lane)))));
      sum = MulAdd(weight * parallel, parallel, sum);
    }
  }
  return Total(sum);
}

float SumPromise(const SampleBlocks& points, const PhaseField& under, const Sim2& pose) {
  const Reader reader(under);
  const Posing posing(pose);
  Floats sum = All(0);
  for (const SampleBlock& octet : points) {
    Floats block = All(0);
    for (std::size_t lane = 0; lane < SampleBlock::kSize; lane += kLanes) {
      Pairs offset_mm;
      const Waves wave = reader.Nearest(posing.Land(PlacesOf(octet, lane)), offset_mm);
      const Waves own = WavesOf(octet, lane, posing);
      const Floats phase = MulAdd(own.even, wave.even, Dot(own.odd, wave.odd));
      const Floats alike =
          MulAdd(All(0.7F), Dot(own.orientation2, wave.orientation2), phase - All(0.4F));
      block = MulAdd(own.weight * wave.weight * alike, All(1) + wave.incoherence, block);
    }
    sum = sum + Max(All(0), SumOfLanes(kFloats, block));
  }
  return GetLane(sum);
}

template <std::size_t kSize>
HWY_INLINE std::array<Floats, kSize> Zeros() {
  std::array<Floats, kSize> zeros;
  for (Floats& zero : zeros) zero = All(0);
  return zeros;
}

NormalEquations<4> SumRigid(const SampleBlocks& points, const PhaseField& under, const Sim2& pose,
                            const SupportRegion& reach) {
  const Reader reader(under);
  const Posing posing(pose);
  std::array normal = Zeros<10>();
  std::array force = Zeros<4>();
  for (const SampleBlock& octet : points) {
    for (std::size_t lane = 0; lane < SampleBlock::kSize; lane += kLanes) {
      const Floats weight = WeightsWithin(reach, octet, lane);
      if (IsNothing(weight)) continue;
      const Pairs at = PlacesOf(octet, lane);
      const Pull pull = PullOn(octet, lane, weight, reader, posing, at);
      const Pairs arm = Minus(at, All(reach.anchor_mm));
      const std::array effect{pull.across.x, pull.across.y,
                              NegMulAdd(arm.y, pull.across.x, arm.x * pull.across.y),
                              Dot(arm, pull.across)};
#pragma GCC unroll 4
      for (std::size_t i = 0; i < 4; ++i) {
        force[i] = MulAdd(pull.force, effect[i], force[i]);
        const Floats stiff = pull.stiffness * effect[i];
#pragma GCC unroll 4
        for (std::size_t j = 0; j <= i; ++j)
          normal[i * (i + 1) / 2 + j] = MulAdd(stiff, effect[j], normal[i * (i + 1) / 2 + j]);
      }
    }
  }
  NormalEquations<4> pulls;
  const Floats* next = normal.data();
  for (int i = 0; i < 4; ++i) {
    pulls.force[i] = Total(force[static_cast<std::size_t>(i)]);
    for (int j = 0; j <= i; ++j) pulls.normal(i, j) = pulls.normal(j, i) = Total(*next++);
  }
  return pulls;
}

// A node's share of a point is a share across times a share down. Two nodes' shares therefore
// multiply to one of three products across, times one of three down.
struct Moments {
  HWY_INLINE void Add(const Pull& pull, Floats right, float down) {
    const std::array across{All(1) - right, right};
    const std::array downs{All(1 - down), All(down)};
    const std::array axes{pull.across.x, pull.across.y};
#pragma GCC unroll 9
    for (std::size_t i = 0; i < 9; ++i) {
      const Floats part = pull.stiffness * (axes[i % 3 / 2] * axes[(i % 3 + 1) / 2]) *
                          (across[i / 3 / 2] * across[(i / 3 + 1) / 2]);
#pragma GCC unroll 3
      for (std::size_t y = 0; y < 3; ++y)
        normal[9 * y + i] = MulAdd(part, downs[y / 2] * downs[(y + 1) / 2], normal[9 * y + i]);
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i)
      force[i] = MulAdd(pull.force * axes[i % 2] * across[i / 2 % 2], downs[i / 4], force[i]);
  }

  [[nodiscard]] HWY_INLINE NormalEquations<8> Summed() const {
    std::array<float, 27> totals{};
    for (std::size_t i = 0; i < totals.size(); ++i) totals[i] = Total(normal[i]);
    NormalEquations<8> pulls;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i) {
      pulls.force.val[i] = Total(force[i]);
#pragma GCC unroll 8
      for (std::size_t j = 0; j < 8; ++j)
        pulls.normal.val[8 * i + j] =
            totals[9 * (i / 4 + j / 4) + 3 * (i / 2 % 2 + j / 2 % 2) + i % 2 + j % 2];
    }
    return pulls;
  }

  std::array<Floats, 27> normal;
  std::array<Floats, 8> force;
};

std::vector<CellPulls> SumBending(const SampleBlocks& points, const PhaseField& under,
                                  const FreeFormDeformation& warp, const SupportRegion& reach) {
  const Reader reader(under);
  const Posing posing(warp.pose);
  std::vector<CellPulls> cells;
  cells.reserve(warp.shifts_mm.total());
  for (auto octet = points.begin(); octet != points.end();) {
    const cv::Point cell = octet->cell;
    Moments moments{Zeros<27>(), Zeros<8>()};
    bool is_pulled = false;
    for (; octet != points.end() && octet->cell == cell; ++octet) {
      for (std::size_t lane = 0; lane < SampleBlock::kSize; lane += kLanes) {
        const Floats weight = WeightsWithin(reach, *octet, lane);
        if (IsNothing(weight)) continue;
        const Shifting shifting(warp, *octet);
        const Pairs at = PlacesOf(*octet, lane);
        moments.Add(PullOn(*octet, lane, weight, reader, posing, shifting.Shift(at)),
                    shifting.Right(at), shifting.down);
        is_pulled = true;
      }
    }
    if (is_pulled) cells.push_back({cell, moments.Summed()});
  }
  return cells;
}

}  // namespace
}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ostraca {

HWY_EXPORT(SumDirections);
HWY_EXPORT(SumPromise);
HWY_EXPORT(SumRigid);
HWY_EXPORT(SumBending);

float DirectionAgreement(const SampleBlocks& points, const PhaseField& under, const Sim2& pose,
                         const SupportRegion& reach) {
  return HWY_DYNAMIC_DISPATCH(SumDirections)(points, under, pose, reach);
}

float CoarseScore(const SampleBlocks& points, const PhaseField& under, const Sim2& pose) {
  return HWY_DYNAMIC_DISPATCH(SumPromise)(points, under, pose);
}

NormalEquations<4> LinearizeSimilarity(const SampleBlocks& points, const PhaseField& under,
                                       const Sim2& pose, const SupportRegion& reach) {
  return HWY_DYNAMIC_DISPATCH(SumRigid)(points, under, pose, reach);
}

std::vector<CellPulls> BendingPulls(const SampleBlocks& points, const PhaseField& under,
                                    const FreeFormDeformation& warp, const SupportRegion& reach) {
  return HWY_DYNAMIC_DISPATCH(SumBending)(points, under, warp, reach);
}

}  // namespace ostraca
#endif
