#include "matching/pattern/moving_image.h"

#include <algorithm>
#include <tuple>

#include "matching/pattern/refine_deformation.h"

namespace ostraca {
namespace {

void Put(const MonogenicSample& wave, std::size_t lane, SampleBlock& octet) {
  const cv::Vec2f across = Across(wave);
  octet.even.at(lane) = wave.even;
  octet.odd_x.at(lane) = wave.odd[0];
  octet.odd_y.at(lane) = wave.odd[1];
  octet.across_x.at(lane) = across[0];
  octet.across_y.at(lane) = across[1];
  octet.across2_x.at(lane) = wave.orientation2[0];
  octet.across2_y.at(lane) = wave.orientation2[1];
  octet.weight.at(lane) = wave.weight;
  octet.incoherence.at(lane) = wave.incoherence;
}

// Row by row, without the tiles in which nothing is known.
SampleBlocks Sampled(const PhaseField& field, float step_mm, cv::Size tile) {
  const cv::Rect grid({}, cv::Size(field.SizeMm() / step_mm));
  const auto place = [&](cv::Point point) {
    return (cv::Point2f(point) + cv::Point2f(0.5F, 0.5F)) * step_mm;
  };
  SampleBlocks octets;
  const auto tiles = [](int points, int side) {
    return static_cast<std::size_t>(points / side) + 1;
  };
  octets.reserve(tiles(grid.width, tile.width) * tiles(grid.height, tile.height));
  for (cv::Point first; first.y < grid.height; first.y += tile.height) {
    for (first.x = 0; first.x < grid.width; first.x += tile.width) {
      const cv::Point2f cells = place(first) / MovingImage::kNodeSpacingMm;
      SampleBlock octet{.first = first, .cell = {cvFloor(cells.x), cvFloor(cells.y)}};
      octet.x_mm.fill(place(first).x);
      octet.y_mm.fill(place(first).y);
      bool is_known = false;
      for (int i = 0; i < tile.area(); ++i) {
        const cv::Point point = first + cv::Point(i % tile.width, i / tile.width);
        const MonogenicSample wave =
            grid.contains(point) ? field.At(place(point)) : MonogenicSample();
        if (wave.weight < MonogenicSample::kMask) continue;
        const auto lane = static_cast<std::size_t>(i);
        octet.x_mm.at(lane) = place(point).x;
        octet.y_mm.at(lane) = place(point).y;
        Put(wave, lane, octet);
        is_known = true;
      }
      if (is_known) octets.push_back(octet);
    }
  }
  return octets;
}

}  // namespace

SampleBlocks CoarseOctets(const PhaseField& field) {
  return Sampled(field, MovingImage::kCoarseMm, {4, 2});
}

MovingImage::MovingImage(const PhaseField& field, double range)
    : MovingImage(field, range, ExtractLocalFeatures(field, {.scale_range = range})) {}

MovingImage::MovingImage(const Pattern& sherd, double range)
    : MovingImage(sherd.field, range,
                  ScaleSteps(range) == ScaleSteps(sherd.scale_range)
                      ? sherd.patches
                      : ExtractLocalFeatures(sherd.field, {.scale_range = range})) {}

MovingImage::MovingImage(const PhaseField& field, double range, const LocalFeatures& cut)
    : size_mm(field.SizeMm()),
      scale_range(static_cast<float>(range)),
      sparse(Sampled(field, kSparseMm, {4, 2})),
      coarse(CoarseOctets(field)),
      bending(Sampled(field, kCoarseMm, {7, 1})),
      fine(Sampled(field, kFineMm, {7, 1})),
      nodes(cvFloor(size_mm.width / kNodeSpacingMm) + 2,
            cvFloor(size_mm.height / kNodeSpacingMm) + 2),
      strain(RegularizationMatrix(nodes)),
      patches(cut.places),
      descriptors(PackedCodes::Of(cut.descriptors)) {
  std::ranges::sort(bending, {}, [](const SampleBlock& it) {
    return std::tie(it.cell.y, it.cell.x, it.first.y);
  });
}

}  // namespace ostraca
