#pragma once

#include <cstdint>
#include <opencv2/core/matx.hpp>
#include <vector>

#include "features/surface/curvature.h"
#include "geometry/surfel.h"

namespace ostraca {

// Region growing on mean curvature (Itskovich and Tal, section 4), from the most curved surfels
// down. Returns each surfel's segment, counted from 0.
[[nodiscard]] std::vector<std::uint32_t> GrowSegments(const Surfels& surfels,
                                                      const Neighbours& neighbours,
                                                      const std::vector<Curvature>& curvatures,
                                                      float spacing);

inline constexpr int kSpectrumBins = 16;

// The share of an area that has each shape index: MPEG-7's 3D shape spectrum.
using Spectrum = cv::Vec<float, kSpectrumBins>;

struct Segment {
  cv::Vec3f centre;
  cv::Vec3f normal;
  float area = 0;
  float radius = 0;  // Of the sphere about its centre that holds it.
  Spectrum spectrum;
};

// The segments that analysed surfels make up, where `numbers` counts them from 0 without gaps.
[[nodiscard]] std::vector<Segment> DescribeSegments(const Surfels& surfels,
                                                    const std::vector<std::uint32_t>& numbers);

}  // namespace ostraca
