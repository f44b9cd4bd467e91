#include "matching/pattern/moving_image.h"

#include <algorithm>
#include <tuple>

#include "matching/pattern/refinement.h"

namespace ostraca {
namespace {

void StoreSample(const MonogenicSample& sample, std::size_t lane, SampleBlock& block) {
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

// One block for each tile that has a valid sample, in row-major order.
SampleBlocks SampleField(const PhaseField& field, float step_mm, cv::Size tile) {
  const cv::Rect grid({}, cv::Size(field.SizeMm() / step_mm));
  const auto position = [&](cv::Point point) {
    return (cv::Point2f(point) + cv::Point2f(0.5F, 0.5F)) * step_mm;
  };
  SampleBlocks blocks;
  const auto tiles = [](int points, int side) {
    return static_cast<std::size_t>(points / side) + 1;
  };
  blocks.reserve(tiles(grid.width, tile.width) * tiles(grid.height, tile.height));
  for (cv::Point first; first.y < grid.height; first.y += tile.height) {
    for (first.x = 0; first.x < grid.width; first.x += tile.width) {
      const cv::Point2f cells = position(first) / MovingImage::kNodeSpacingMm;
      SampleBlock block{.first = first, .cell = {cvFloor(cells.x), cvFloor(cells.y)}};
      block.x_mm.fill(position(first).x);
      block.y_mm.fill(position(first).y);
      bool has_valid = false;
      for (int i = 0; i < tile.area(); ++i) {
        const cv::Point point = first + cv::Point(i % tile.width, i / tile.width);
        const MonogenicSample sample =
            grid.contains(point) ? field.At(position(point)) : MonogenicSample();
        if (sample.confidence < MonogenicSample::kMinConfidence) continue;
        const auto lane = static_cast<std::size_t>(i);
        block.x_mm.at(lane) = position(point).x;
        block.y_mm.at(lane) = position(point).y;
        StoreSample(sample, lane, block);
        has_valid = true;
      }
      if (has_valid) blocks.push_back(block);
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
      sparse(SampleField(sherd.field, kSparseMm, {4, 2})),
      coarse(SampleField(sherd.field, kCoarseMm, {4, 2})),
      bending(SampleField(sherd.field, kCoarseMm, {7, 1})),
      fine(SampleField(sherd.field, kFineMm, {7, 1})),
      nodes(cvFloor(size_mm.width / kNodeSpacingMm) + 2,
            cvFloor(size_mm.height / kNodeSpacingMm) + 2),
      strain(RegularizationMatrix(nodes)),
      features(ReuseOrExtractFeatures(sherd, {.scale_range = range})),
      packed_descriptors(PackedCodes::Of(features.descriptors)) {
  std::ranges::sort(bending, {}, [](const SampleBlock& it) {
    return std::tie(it.cell.y, it.cell.x, it.first.y);
  });
}

}  // namespace ostraca
