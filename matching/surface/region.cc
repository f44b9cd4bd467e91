#include "matching/surface/region.h"

#include <algorithm>
#include <map>

#include "features/surface/surface_features.h"

namespace ostraca {

int RegionLevel(const SurfelPyramid& pyramid, const LocalFrame& support) {
  return std::clamp(pyramid.LevelFor(support.radius / 9), kMinAnalyzedLevel, kMaxAnalyzedLevel);
}

Region BuildRegion(const Surfels& surfels, int level, const LocalFrame& support) {
  const Frame axes{{}, support.frame.x, support.frame.y, support.frame.z};
  Region region{.spacing = LevelSpacing(level) / support.radius};
  std::map<std::uint16_t, std::uint32_t> labels;
  for (Surfel surfel : surfels) {
    surfel.at = support.ToLocal(surfel.at);
    surfel.normal = axes.ToLocal(surfel.normal);
    surfel.area /= support.radius * support.radius;
    if (surfel.normal[2] <= 0 || surfel.area == 0) continue;
    if (surfel.is_salient)
      region.salient.push_back(static_cast<std::uint32_t>(region.surfels.size()));
    region.segment_of.push_back(labels.try_emplace(surfel.segment, labels.size()).first->second);
    region.surfels.push_back(surfel);
  }
  region.segments = DescribeSegments(region.surfels, region.segment_of);
  return region;
}

}  // namespace ostraca
