#include "matching/mosaic/maps.h"

#include <opencv2/imgproc.hpp>

#include <map>
#include "features/segmentation/skeleton.h"
#include "geometry/image_filters.h"
#include "matching/mosaic/blend.h"

namespace ostraca {
namespace {

// Below this weight, a place is unknown. A clear stroke gives about 1.
constexpr float kMinWeight = 0.2F;

}  // namespace

cv::Size MeasureMosaic(std::span<const Stroke> strokes) {
  constexpr int kMarginPx = 32;
  const Blend blend = BlendStrokes(strokes);
  return cv::boundingRect(blend.ridges.mask).br() + blend.box.tl() +
         cv::Point(kMarginPx, kMarginPx);
}

MosaicMaps MapMosaic(std::span<const Stroke> strokes, cv::Size size) {
  constexpr int kMinRidgePx = 40;
  const Blend blend = BlendStrokes(strokes, nullptr, cv::Rect({}, size));
  MosaicMaps maps{
      {cv::Mat1f(size, 0), cv::Mat1b(blend.weight > kMinWeight)}, {}, cv::Mat1b(size, 0)};
  maps.ridges =
      AreaOpen(cv::Mat1b((Blur(blend.ridges.height, 1) > 0.02) & maps.relief.mask), kMinRidgePx);
  std::map<const MosaicSherd*, std::vector<const Stroke*>> strokes_of;
  for (const Stroke& stroke : strokes) {
    const cv::Rect shared = stroke.box & blend.box;
    if (shared.empty()) continue;
    // Each sherd has its own warps and dents, which are broader than any ridge.
    const auto& [height, mask] = stroke.sherd->relief;
    cv::Mat1f placed;
    cv::remap(height - NormalizedConvolution(height, mask, 4 * kHeightMapPxPerMm), placed,
              stroke.source(shared - stroke.box.tl()), cv::noArray(), cv::INTER_LINEAR);
    const cv::Mat1f weight = stroke.weight(shared - stroke.box.tl());
    maps.relief.height(shared) += placed.mul(weight);
    // A sherd counts once, however many of its strokes show a place.
    cv::Mat1b shown(weight > kMinWeight);
    for (const Stroke* earlier : strokes_of[stroke.sherd]) {
      const cv::Rect both = shared & earlier->box;
      if (!both.empty())
        shown(both - shared.tl()).setTo(0, earlier->weight(both - earlier->box.tl()) > kMinWeight);
    }
    strokes_of[stroke.sherd].push_back(&stroke);
    cv::add(maps.support(shared), 1, maps.support(shared), shown);
  }
  maps.relief.height /= cv::Mat1f(cv::max(blend.weight, kMinWeight));
  maps.support.setTo(1, maps.relief.mask & (maps.support == 0));
  return maps;
}

}  // namespace ostraca
