#include "query/fit/probe.h"

#include <algorithm>
#include <tuple>

#include "query/fit/bend.h"

namespace ostraca {
namespace {

void Put(const Wave& wave, std::size_t lane, Octet& octet) {
  const cv::Vec2f across = Across(wave);
  octet.even.at(lane) = wave.even;
  octet.odd_x.at(lane) = wave.odd[0];
  octet.odd_y.at(lane) = wave.odd[1];
  octet.across_x.at(lane) = across[0];
  octet.across_y.at(lane) = across[1];
  octet.across2_x.at(lane) = wave.across2[0];
  octet.across2_y.at(lane) = wave.across2[1];
  octet.weight.at(lane) = wave.weight;
  octet.variety.at(lane) = wave.variety;
}

// Row by row, without the tiles in which nothing is known.
Octets Sampled(const Field& field, float step_mm, cv::Size tile) {
  const cv::Rect grid({}, cv::Size(field.SizeMm() / step_mm));
  const auto place = [&](cv::Point point) {
    return (cv::Point2f(point) + cv::Point2f(0.5F, 0.5F)) * step_mm;
  };
  Octets octets;
  const auto tiles = [](int points, int side) {
    return static_cast<std::size_t>(points / side) + 1;
  };
  octets.reserve(tiles(grid.width, tile.width) * tiles(grid.height, tile.height));
  for (cv::Point first; first.y < grid.height; first.y += tile.height) {
    for (first.x = 0; first.x < grid.width; first.x += tile.width) {
      const cv::Point2f cells = place(first) / Probe::kNodeSpacingMm;
      Octet octet{.first = first, .cell = {cvFloor(cells.x), cvFloor(cells.y)}};
      octet.x_mm.fill(place(first).x);
      octet.y_mm.fill(place(first).y);
      bool is_known = false;
      for (int i = 0; i < tile.area(); ++i) {
        const cv::Point point = first + cv::Point(i % tile.width, i / tile.width);
        const Wave wave = grid.contains(point) ? field.At(place(point)) : Wave();
        if (wave.weight < Wave::kKnown) continue;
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

Octets CoarseOctets(const Field& field) { return Sampled(field, Probe::kCoarseMm, {4, 2}); }

Probe::Probe(const Field& field, double range)
    : Probe(field, range, CutPatches(field, {.scale_range = range})) {}

Probe::Probe(const Pattern& sherd, double range)
    : Probe(sherd.field, range,
            ScaleSteps(range) == ScaleSteps(sherd.scale_range)
                ? sherd.patches
                : CutPatches(sherd.field, {.scale_range = range})) {}

Probe::Probe(const Field& field, double range, const Patches& cut)
    : size_mm(field.SizeMm()),
      scale_range(static_cast<float>(range)),
      sparse(Sampled(field, kSparseMm, {4, 2})),
      coarse(CoarseOctets(field)),
      bending(Sampled(field, kCoarseMm, {7, 1})),
      fine(Sampled(field, kFineMm, {7, 1})),
      nodes(cvFloor(size_mm.width / kNodeSpacingMm) + 2,
            cvFloor(size_mm.height / kNodeSpacingMm) + 2),
      strain(StrainForm(nodes)),
      patches(cut.places),
      descriptors(Panels::Of(cut.descriptors)) {
  std::ranges::sort(bending, {},
                    [](const Octet& it) { return std::tie(it.cell.y, it.cell.x, it.first.y); });
}

}  // namespace ostraca
