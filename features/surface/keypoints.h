#pragma once

#include <cstddef>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "features/surface/surfel_pyramid.h"

namespace ostraca {

struct ReliefPatch {
  LocalFrame disc;
  cv::Mat1f descriptor;
};

// Up to `budget` patches, in sizes from a few spacings to the whole object. At each size they lie
// on the salient points and fill the gaps between them, about a third of a radius apart. Plain
// places get none. The budget goes to the large sizes first, which need few, and within a size to
// the places with most relief.
[[nodiscard]] std::vector<ReliefPatch> CutReliefPatches(const SurfelPyramid& pyramid,
                                                        std::size_t budget);

}  // namespace ostraca
