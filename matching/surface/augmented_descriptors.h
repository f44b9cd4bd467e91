#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "features/features.h"
#include "matching/surface/query_region.h"

namespace ostraca {

// A query descriptor for each of `supports`. Similarities are comparable only within one set.
struct AugmentedDescriptors {
  DescriptorType type = DescriptorType::kPatches;
  std::vector<LocalFrame> supports;
  cv::Mat1s rows;
};

// Query augmentation, in place of invariant descriptors: patches of the whole region at every
// rotation, plain and mirrored; the same for half-size parts, in case either instance is broken or
// has other surroundings; and the spectra of the largest segments.
[[nodiscard]] std::vector<AugmentedDescriptors> DescribeAugmented(const QueryRegion& query);

}  // namespace ostraca
