#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <random>

#include "geometry/point_cloud.h"

namespace ostraca {

// EstimateSpacing to within 5%, from a random sample of a large cloud, whose k-d tree is slow to
// build.
[[nodiscard]] inline float EstimateSpacingRoughly(const PointCloud& cloud) {
  // More thinning than this would let a neighbourhood reach a sherd's other side.
  const std::size_t thinning = std::clamp<std::size_t>(cloud.size() / 8000, 1, 16);
  if (thinning == 1) return EstimateSpacing(cloud);
  std::minstd_rand random;  // NOLINT(*-msc32-c,*-msc51-cpp,*-random-generator-seed): repeatable.
  PointCloud kept;
  std::ranges::copy_if(cloud, std::back_inserter(kept),
                       [&](const cv::Vec3f& /*point*/) { return random() % thinning == 0; });
  // EstimateSpacing counts 24 points in a circle. Among random points, the median circle through
  // the 23rd nearest has room for 23 - 1/3.
  return EstimateSpacing(kept) * std::sqrt(24 / (static_cast<float>(thinning) * (23 - 1.0F / 3)));
}

}  // namespace ostraca
