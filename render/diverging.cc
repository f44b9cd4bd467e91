#include "render/diverging.h"

#include <algorithm>
#include <cmath>

#include "render/layout.h"

namespace ostraca {

cv::Vec3b DivergingColour(float value) {
  if (std::isnan(value)) return {140, 140, 140};
  const cv::Vec3f middle(247, 247, 247);
  const cv::Vec3f end = value < 0 ? cv::Vec3f(33, 102, 172) : cv::Vec3f(178, 24, 43);
  return middle + (end - middle) * std::min(1.0F, std::abs(value));
}

cv::Mat3b DrawLegend(const std::string& low, const std::string& middle, const std::string& high) {
  const cv::Rect bar(12, 0, 310, 14);
  cv::Mat3b legend(44, bar.br().x + 40, kPaper);
  for (int x = 0; x < bar.width; ++x)
    legend(bar).col(x).setTo(
        DivergingColour(2 * static_cast<float>(x) / static_cast<float>(bar.width - 1) - 1));
  DrawText(legend, low, {bar.x, 18}, 13);
  DrawText(legend, middle, {bar.x + bar.width / 2 - 4, 18}, 13);
  DrawText(legend, high, {bar.br().x - 8 * static_cast<int>(high.size()), 18}, 13);
  return legend;
}

}  // namespace ostraca
