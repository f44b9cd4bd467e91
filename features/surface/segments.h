#pragma once

#include <cstdint>
#include <opencv2/core/matx.hpp>
#include <vector>

#include "features/surface/curvature.h"
#include "geometry/surfel.h"

namespace ostraca {

// Region growing on mean curvature, seeded from the most curved surfels (Itskovich and Tal 2011,
// section 4; algorithm 1, step 2.1). Returns each surfel's segment label, from 0.
[[nodiscard]] std::vector<std::uint32_t> GrowSegments(const Surfels& surfels,
                                                      const Neighbourhoods& neighbourhoods,
                                                      const std::vector<Curvature>& curvatures,
                                                      float spacing);

inline constexpr int kSpectrumBins = 16;

// The histogram of shape index by area: MPEG-7's 3D shape spectrum (algorithm 1, step 2.2).
using Spectrum = cv::Vec<float, kSpectrumBins>;

struct Segment {
  cv::Vec3f centre;
  cv::Vec3f normal;
  float area = 0;
  float radius = 0;  // Of the bounding sphere about its centre.
  Spectrum spectrum;
};

// The surfels must have their shape index, and `labels` must count from 0 without gaps.
[[nodiscard]] std::vector<Segment> DescribeSegments(const Surfels& surfels,
                                                    const std::vector<std::uint32_t>& labels);

[[nodiscard]] std::vector<Segment> LargestSegments(std::vector<Segment> all, std::size_t count);

}  // namespace ostraca
