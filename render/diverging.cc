#include "render/diverging.h"

#include <algorithm>
#include <cmath>

namespace ostraca {

cv::Vec3b DivergingColour(float value) {
  if (std::isnan(value)) return {140, 140, 140};
  const cv::Vec3f middle(247, 247, 247);
  const cv::Vec3f end = value < 0 ? cv::Vec3f(33, 102, 172) : cv::Vec3f(178, 24, 43);
  return middle + (end - middle) * std::min(1.0F, std::abs(value));
}

}  // namespace ostraca
