#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/task_context.h"
#include "features/features.h"
#include "matching/surface/query_region.h"

namespace ostraca {

// Descriptors of a query in many poses, since stored patches lie at any rotation.
struct AugmentedDescriptors {
  DescriptorType type = DescriptorType::kPatches;
  std::vector<LocalFrame> supports;  // On the query's surface, one for each row.
  cv::Mat1s rows;
};

// A frame at each of `rotations` even steps from `start`, in steps; then those again, mirrored.
[[nodiscard]] std::vector<LocalFrame> RotationsOf(const LocalFrame& support, int rotations,
                                                  float start = 0);

// The whole region from `centres` centres close to its own, at every rotation, plain and mirrored.
[[nodiscard]] AugmentedDescriptors DescribeWhole(const QueryRegion& query, int centres,
                                                 const TaskContext& task);

// That, its parts at half the size for copies that are broken, and the spectra of its largest
// segments. None is empty.
[[nodiscard]] std::vector<AugmentedDescriptors> DescribeAugmented(const QueryRegion& query,
                                                                  const TaskContext& task);

}  // namespace ostraca
