#include "matching/pattern/normal_equations.h"

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "matching/pattern/normal_equations.cc"
#include <hwy/foreach_target.h>

#include "matching/pattern/field_sampler-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ostraca::HWY_NAMESPACE {
namespace {

// The samples' confidences, or zero outside the support.
HWY_INLINE Floats WeightsWithin(const SupportRegion& support, const SampleBlock& block,
                                std::size_t lane) {
  const Vec2 arm = Minus(LoadPositions(block, lane), Broadcast(support.anchor_mm));
  return IfThenElseZero(Dot(arm, arm) <= Broadcast(support.radius_mm * support.radius_mm),
                        LoadLanes(block.confidence, lane));
}

HWY_INLINE bool AllZero(Floats weights) { return AllFalse(kFloats, weights > Broadcast(0)); }

// Each sample's one-dimensional normal equation, for motion along `across`.
struct SampleTerms {
  Floats hessian;
  Floats gradient;
  Vec2 across;  // The ridge normal, in the moving image's frame.
};

HWY_INLINE SampleTerms LinearizeSamples(const SampleBlock& block, std::size_t lane, Floats weight,
                                        const FieldSampler& sampler, const SimdSim2& sim2,
                                        Vec2 at_mm) {
  Vec2 offset_mm;
  const SimdSamples fixed = sampler.Nearest(sim2.Apply(at_mm), offset_mm);
  const Vec2 across{LoadLanes(block.normal_x, lane), LoadLanes(block.normal_y, lane)};
  const Vec2 rotated = Rotate(across, sim2.rotation);
  const Floats even = LoadLanes(block.even, lane);
  const Floats odd = Dot({LoadLanes(block.odd_x, lane), LoadLanes(block.odd_y, lane)}, across);
  const Floats fixed_odd = Dot(fixed.odd, rotated);
  // The phase difference at the pixel's centre, then extrapolated to the sample's position.
  const Vec2 at_centre{MulAdd(even, fixed.even, odd * fixed_odd),
                       NegMulAdd(odd, fixed.even, even * fixed_odd)};
  const auto [cosine, sine] =
      Rotate(at_centre, {Broadcast(1), fixed.rad_per_mm * Dot(offset_mm, rotated)});
  const Floats magnitude = Sqrt(Dot({cosine, sine}, {cosine, sine}));
  // Down-weights ridges that cross or are in antiphase: they are likely of another impression.
  const Floats parallel =
      Dot(Rotate({LoadLanes(block.orientation2_x, lane), LoadLanes(block.orientation2_y, lane)},
                 sim2.rotation2),
          fixed.orientation2);
  const Floats robust_weight =
      weight * fixed.confidence * fixed.rad_per_mm * Max(Broadcast(0), parallel + Broadcast(0.1F)) *
      MulAdd(Broadcast(0.6F), cosine / (magnitude + Broadcast(1e-6F)), Broadcast(1));
  // The sine underestimates the phase difference, so the step is over-relaxed.
  constexpr float kOverRelaxation = 1.2F;
  return {robust_weight * magnitude * fixed.rad_per_mm,
          Broadcast(kOverRelaxation) * robust_weight * sine, across};
}

float SumDirections(const SampleBlocks& blocks, const PhaseField& fixed, const Sim2& pose,
                    const SupportRegion& support) {
  const FieldSampler sampler(fixed);
  const SimdSim2 sim2(pose);
  Floats sum = Broadcast(0);
  for (const SampleBlock& block : blocks) {
    for (std::size_t lane = 0; lane < SampleBlock::kSize; lane += kLanes) {
      const Floats weight = WeightsWithin(support, block, lane);
      if (AllZero(weight)) continue;
      const Floats parallel = Max(
          Broadcast(0), Dot(LoadRotated(block, lane, sim2).orientation2,
                            sampler.WeightedOrientation(sim2.Apply(LoadPositions(block, lane)))));
      sum = MulAdd(weight * parallel, parallel, sum);
    }
  }
  return SumLanes(sum);
}

float SumCoarseScore(const SampleBlocks& blocks, const PhaseField& fixed, const Sim2& pose,
                     const SupportRegion& support) {
  const FieldSampler sampler(fixed);
  const SimdSim2 sim2(pose);
  Floats sum = Broadcast(0);
  for (const SampleBlock& block : blocks) {
    Floats block_sum = Broadcast(0);
    for (std::size_t lane = 0; lane < SampleBlock::kSize; lane += kLanes) {
      const Floats weight = WeightsWithin(support, block, lane);
      if (AllZero(weight)) continue;
      Vec2 offset_mm;
      const SimdSamples other = sampler.Nearest(sim2.Apply(LoadPositions(block, lane)), offset_mm);
      const SimdSamples own = LoadRotated(block, lane, sim2);
      const Floats phase = MulAdd(own.even, other.even, Dot(own.odd, other.odd));
      const Floats similarity = MulAdd(Broadcast(0.7F), Dot(own.orientation2, other.orientation2),
                                       phase - Broadcast(0.4F));
      block_sum = MulAdd(weight * other.confidence * similarity,
                         MulAdd(Broadcast(3), other.incoherence, Broadcast(1)), block_sum);
    }
    sum = sum + Max(Broadcast(0), SumOfLanes(kFloats, block_sum));
  }
  return GetLane(sum);
}

template <std::size_t kSize>
HWY_INLINE std::array<Floats, kSize> Zeros() {
  std::array<Floats, kSize> zeros;
  for (Floats& zero : zeros) zero = Broadcast(0);
  return zeros;
}

NormalEquations<4> SumSimilarityTerms(const SampleBlocks& blocks, const PhaseField& fixed,
                                      const Sim2& pose, const SupportRegion& support) {
  const FieldSampler sampler(fixed);
  const SimdSim2 sim2(pose);
  // The gradient, and then the lower triangle of the Hessian.
  std::array sums = Zeros<14>();
  for (const SampleBlock& block : blocks) {
    for (std::size_t lane = 0; lane < SampleBlock::kSize; lane += kLanes) {
      const Floats weight = WeightsWithin(support, block, lane);
      if (AllZero(weight)) continue;
      const Vec2 at = LoadPositions(block, lane);
      const SampleTerms terms = LinearizeSamples(block, lane, weight, sampler, sim2, at);
      const Vec2 arm = Minus(at, Broadcast(support.anchor_mm));
      const std::array jacobian{terms.across.x, terms.across.y,
                                NegMulAdd(arm.y, terms.across.x, arm.x * terms.across.y),
                                Dot(arm, terms.across)};
#pragma GCC unroll 4
      for (std::size_t i = 0; i < 4; ++i) {
        sums[i] = MulAdd(terms.gradient, jacobian[i], sums[i]);
        const Floats weighted = terms.hessian * jacobian[i];
#pragma GCC unroll 4
        for (std::size_t j = 0; j <= i; ++j)
          sums[4 + i * (i + 1) / 2 + j] =
              MulAdd(weighted, jacobian[j], sums[4 + i * (i + 1) / 2 + j]);
      }
    }
  }
  const auto totals = SumEach(sums);
  NormalEquations<4> equations;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < 4; ++i) {
    equations.gradient.val[i] = totals[i];
#pragma GCC unroll 4
    for (std::size_t j = 0; j <= i; ++j)
      equations.hessian.val[4 * i + j] = equations.hessian.val[4 * j + i] =
          totals[4 + i * (i + 1) / 2 + j];
  }
  return equations;
}

// Accumulates one cell's normal equations. Bilinear weights are separable, so the 8 x 8 Hessian has
// only 27 distinct entries: 3 products of weights in x, 3 in y, and 3 of the normal's components.
struct CellAccumulator {
  HWY_INLINE void Add(const SampleTerms& terms, Vec2 fraction) {
    const std::array weights_x{Broadcast(1) - fraction.x, fraction.x};
    const std::array weights_y{Broadcast(1) - fraction.y, fraction.y};
    const std::array axes{terms.across.x, terms.across.y};
#pragma GCC unroll 9
    for (std::size_t i = 0; i < 9; ++i) {
      const Floats part = terms.hessian * (axes[i % 3 / 2] * axes[(i % 3 + 1) / 2]) *
                          (weights_x[i / 3 / 2] * weights_x[(i / 3 + 1) / 2]);
#pragma GCC unroll 3
      for (std::size_t y = 0; y < 3; ++y)
        sums[9 * y + i] = MulAdd(part, weights_y[y / 2] * weights_y[(y + 1) / 2], sums[9 * y + i]);
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i)
      sums[27 + i] = MulAdd(terms.gradient * axes[i % 2] * weights_x[i / 2 % 2], weights_y[i / 4],
                            sums[27 + i]);
  }

  [[nodiscard]] HWY_INLINE NormalEquations<8> Summed() const {
    const auto totals = SumEach(sums);
    NormalEquations<8> equations;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i) {
      equations.gradient.val[i] = totals[27 + i];
#pragma GCC unroll 8
      for (std::size_t j = 0; j < 8; ++j)
        equations.hessian.val[8 * i + j] =
            totals[9 * (i / 4 + j / 4) + 3 * (i / 2 % 2 + j / 2 % 2) + i % 2 + j % 2];
    }
    return equations;
  }

  std::array<Floats, 35> sums;  // Those 27, and then the gradient.
};

std::vector<CellEquations> SumDeformationTerms(const SampleBlocks& blocks, const PhaseField& fixed,
                                               const FreeFormDeformation& warp,
                                               const SupportRegion& support) {
  const FieldSampler sampler(fixed);
  const SimdSim2 sim2(warp.pose);
  std::vector<CellEquations> cells;
  cells.reserve(warp.displacements_mm.total());
  for (auto block = blocks.begin(); block != blocks.end();) {
    const cv::Point cell = block->cell;
    CellAccumulator accumulator{Zeros<35>()};
    const SimdDeformation deformation(warp, cell);
    bool has_samples = false;
    for (; block != blocks.end() && block->cell == cell; ++block) {
      for (std::size_t lane = 0; lane < SampleBlock::kSize; lane += kLanes) {
        const Floats weight = WeightsWithin(support, *block, lane);
        if (AllZero(weight)) continue;

        const Vec2 at = LoadPositions(*block, lane);
        accumulator.Add(
            LinearizeSamples(*block, lane, weight, sampler, sim2, deformation.Deform(at)),
            deformation.Fraction(at));
        has_samples = true;
      }
    }
    if (has_samples) cells.push_back({cell, accumulator.Summed()});
  }
  return cells;
}

}  // namespace
}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ostraca {

HWY_EXPORT(SumDirections);
HWY_EXPORT(SumCoarseScore);
HWY_EXPORT(SumSimilarityTerms);
HWY_EXPORT(SumDeformationTerms);

float DirectionAgreement(const SampleBlocks& blocks, const PhaseField& fixed, const Sim2& pose,
                         const SupportRegion& support) {
  return HWY_DYNAMIC_DISPATCH(SumDirections)(blocks, fixed, pose, support);
}

float CoarseScore(const SampleBlocks& blocks, const PhaseField& fixed, const Sim2& pose,
                  const SupportRegion& support) {
  return HWY_DYNAMIC_DISPATCH(SumCoarseScore)(blocks, fixed, pose, support);
}

NormalEquations<4> LinearizeSimilarity(const SampleBlocks& blocks, const PhaseField& fixed,
                                       const Sim2& pose, const SupportRegion& support) {
  return HWY_DYNAMIC_DISPATCH(SumSimilarityTerms)(blocks, fixed, pose, support);
}

std::vector<CellEquations> LinearizeDeformation(const SampleBlocks& blocks, const PhaseField& fixed,
                                                const FreeFormDeformation& warp,
                                                const SupportRegion& support) {
  return HWY_DYNAMIC_DISPATCH(SumDeformationTerms)(blocks, fixed, warp, support);
}

}  // namespace ostraca
#endif
