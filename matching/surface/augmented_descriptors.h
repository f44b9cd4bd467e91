#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "features/features.h"
#include "matching/surface/query_region.h"

namespace ostraca {

// What to ask an index for: descriptors of a marking, a row for each way of looking at it. Rows of
// one set compete with each other.
struct AugmentedDescriptors {
  DescriptorType content = DescriptorType::kPatches;
  std::vector<LocalFrame> discs;
  cv::Mat1s rows;
};

// Patches of the whole, at every turn and in a mirror; patches of its parts, for where one of the
// two is broken or has other neighbours; and the spectra of its largest segments.
[[nodiscard]] std::vector<AugmentedDescriptors> DescribeAtManyPoses(const QueryRegion& marking);

}  // namespace ostraca
