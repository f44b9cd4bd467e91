#include "matching/pattern/moving_image.h"

#include <algorithm>
#include <utility>

#include "matching/pattern/refinement.h"

namespace ostraca {
namespace {

void StoreSample(cv::Point2f at_mm, const MonogenicSample& sample, std::size_t lane,
                 SampleBlock& block) {
  block.x_mm.at(lane) = at_mm.x;
  block.y_mm.at(lane) = at_mm.y;
  const cv::Vec2f normal = RidgeNormal(sample);
  block.even.at(lane) = sample.even;
  block.odd_x.at(lane) = sample.odd[0];
  block.odd_y.at(lane) = sample.odd[1];
  block.normal_x.at(lane) = normal[0];
  block.normal_y.at(lane) = normal[1];
  block.orientation2_x.at(lane) = sample.orientation2[0];
  block.orientation2_y.at(lane) = sample.orientation2[1];
  block.confidence.at(lane) = sample.confidence;
  block.incoherence.at(lane) = sample.incoherence;
}

cv::Point2f PositionMm(cv::Point point, float step_mm) {
  return (cv::Point2f(point) + cv::Point2f(0.5F, 0.5F)) * step_mm;
}

cv::Point CellOf(cv::Point2f at_mm) {
  return {cvFloor(at_mm.x / MovingImage::kNodeSpacingMm),
          cvFloor(at_mm.y / MovingImage::kNodeSpacingMm)};
}

SampleBlock MakeEmptyBlock(cv::Point first, cv::Point2f at_mm) {
  SampleBlock block{.first = first, .cell = CellOf(at_mm)};
  block.x_mm.fill(at_mm.x);
  block.y_mm.fill(at_mm.y);
  return block;
}

// One block for each tile that has a valid sample, in row-major order.
SampleBlocks SampleField(const PhaseField& field, float step_mm, cv::Size tile) {
  const cv::Rect grid({}, cv::Size(field.SizeMm() / step_mm));
  SampleBlocks blocks;
  const auto tiles = [](int points, int side) {
    return static_cast<std::size_t>(points / side) + 1;
  };
  blocks.reserve(tiles(grid.width, tile.width) * tiles(grid.height, tile.height));
  for (cv::Point first; first.y < grid.height; first.y += tile.height) {
    for (first.x = 0; first.x < grid.width; first.x += tile.width) {
      SampleBlock& block = blocks.emplace_back(MakeEmptyBlock(first, PositionMm(first, step_mm)));
      const cv::Rect part = cv::Rect(first, tile) & grid;
      for (int y = 0; y < part.height; ++y) {
        for (int x = 0; x < part.width; ++x) {
          const cv::Point2f at_mm = PositionMm(first + cv::Point(x, y), step_mm);
          const MonogenicSample sample = field.At(at_mm);
          if (sample.confidence >= MonogenicSample::kMinConfidence)
            StoreSample(at_mm, sample,
                        static_cast<std::size_t>(y) * static_cast<std::size_t>(tile.width) +
                            static_cast<std::size_t>(x),
                        block);
        }
      }
      if (block.confidence == SampleBlock::Floats{}) blocks.pop_back();
    }
  }
  return blocks;
}

// A whole cell has 49 samples. The last is left out, since it would take a block of its own.
SampleBlocks PackByCell(const SampleBlocks& coarse, cv::Size nodes) {
  constexpr std::size_t kMaxInCell = 3 * SampleBlock::kSize;
  std::vector<std::vector<std::pair<const SampleBlock*, std::size_t>>> cells(
      static_cast<std::size_t>(nodes.area()));
  for (const SampleBlock& block : coarse) {
    for (std::size_t lane = 0; lane < SampleBlock::kSize; ++lane) {
      const cv::Point cell = CellOf({block.x_mm[lane], block.y_mm[lane]});
      if (block.confidence[lane] > 0)
        cells[static_cast<std::size_t>(cell.dot({1, nodes.width}))].emplace_back(&block, lane);
    }
  }
  SampleBlocks blocks;
  for (const auto& samples : cells) {
    for (std::size_t i = 0; i < std::min(samples.size(), kMaxInCell); ++i) {
      const auto& [from, lane] = samples[i];
      if (i % SampleBlock::kSize == 0)
        blocks.push_back(MakeEmptyBlock({}, {from->x_mm[lane], from->y_mm[lane]}));
      using S = SampleBlock;
      for (const auto member :
           {&S::x_mm, &S::y_mm, &S::even, &S::odd_x, &S::odd_y, &S::normal_x, &S::normal_y,
            &S::orientation2_x, &S::orientation2_y, &S::confidence, &S::incoherence})
        (blocks.back().*member)[i % SampleBlock::kSize] = (from->*member)[lane];
    }
  }
  return blocks;
}

}  // namespace

std::vector<Pattern> MakeMirrorVariants(const Pattern& pattern, bool mirror) {
  std::vector<Pattern> variants(mirror ? 2 : 1, pattern);
  if (mirror) {
    variants[1].field = Mirrored(pattern.field);
    variants[1].local_features =
        ExtractLocalFeatures(variants[1].field, {.scale_range = pattern.scale_range});
  }
  return variants;
}

LocalFeatures ReuseOrExtractFeatures(const Pattern& pattern, const LocalFeatureOptions& options) {
  const bool is_reusable = !pattern.local_features.keypoints.empty() &&
                           options.spacing_mm == LocalFeatureOptions().spacing_mm &&
                           ScaleSteps(options.scale_range) == ScaleSteps(pattern.scale_range);
  return is_reusable ? pattern.local_features : ExtractLocalFeatures(pattern.field, options);
}

MovingImage::MovingImage(const Pattern& sherd, double range)
    : size_mm(sherd.field.SizeMm()),
      scale_range(static_cast<float>(range)),
      sparse(SampleField(sherd.field, kSparseMm, {4, 4})),
      coarse(SampleField(sherd.field, kCoarseMm, {4, 4})),

      fine(SampleField(sherd.field, kFineMm, {14, 1})),
      nodes(cvFloor(size_mm.width / kNodeSpacingMm) + 2,
            cvFloor(size_mm.height / kNodeSpacingMm) + 2),
      strain(RegularizationMatrix(nodes)),
      features(ReuseOrExtractFeatures(sherd, {.scale_range = range})),
      packed_descriptors(PackedCodes::Of(features.descriptors)) {
  bending = PackByCell(coarse, nodes);
}

}  // namespace ostraca
