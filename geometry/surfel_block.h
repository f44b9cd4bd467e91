#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "geometry/surfel.h"

namespace ostraca {

// Up to 16 surfels, as a structure of arrays for SIMD. Unused lanes have no area.
struct alignas(64) SurfelBlock {
  static constexpr std::size_t kSize = 16;
  using Floats = std::array<float, kSize>;

  void Set(std::size_t lane, const Surfel& surfel) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      at[axis][lane] = surfel.at.val[axis];
      normal[axis][lane] = surfel.normal.val[axis];
    }
    area[lane] = surfel.area;
  }
  [[nodiscard]] cv::Vec3f At(std::size_t lane) const {
    return {at[0][lane], at[1][lane], at[2][lane]};
  }
  [[nodiscard]] cv::Vec3f Normal(std::size_t lane) const {
    return {normal[0][lane], normal[1][lane], normal[2][lane]};
  }

  std::array<Floats, 3> at{};
  std::array<Floats, 3> normal{};
  Floats area{};
};

// Those surfels of some blocks that lie within a ball.
struct SurfelBall {
  // A copy of all of these.
  [[nodiscard]] static SurfelBall Of(const Surfels& surfels) {
    const auto own = std::make_shared<std::vector<SurfelBlock>>(
        (surfels.size() + SurfelBlock::kSize - 1) / SurfelBlock::kSize);
    for (std::size_t i = 0; i < surfels.size(); ++i)
      (*own)[i / SurfelBlock::kSize].Set(i % SurfelBlock::kSize, surfels[i]);
    SurfelBall ball{.owned = own};
    for (const SurfelBlock& block : *own) ball.blocks.push_back(&block);
    return ball;
  }

  cv::Vec3f centre;
  float radius = 1e9F;
  std::vector<const SurfelBlock*> blocks;
  std::shared_ptr<const std::vector<SurfelBlock>> owned;  // Null if the blocks are a pyramid's.
};

}  // namespace ostraca
