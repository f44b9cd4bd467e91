#include "synthetic/noise.h"

#include <opencv2/imgproc.hpp>

namespace ostraca {

cv::Mat1f SmoothNoise(cv::Size size, double grain_px, Random& random) {
  const cv::Size nodes(cvCeil(size.width / grain_px) + 2, cvCeil(size.height / grain_px) + 2);
  cv::Mat1f noise;
  cv::resize(random.WhiteNoise(nodes), noise, {}, grain_px, grain_px, cv::INTER_CUBIC);
  return cv::Mat1f(1.15 * noise(cv::Rect(cv::Point(noise.size() - size) / 2, size)));
}

cv::Mat1f Logistic(const cv::Mat& values) {
  cv::Mat1f odds_against;
  cv::exp(cv::min(-values, 50), odds_against);
  return cv::Mat1f(1 / (1 + odds_against));
}

cv::Mat2f RandomWarpMap(cv::Size size, double grain_px, double shift_px, Random& random) {
  const cv::Mat1f across = SmoothNoise(size, grain_px, random);
  const cv::Mat1f down = SmoothNoise(size, grain_px, random);
  cv::Mat2f map(size);
  for (cv::Point at; at.y < size.height; ++at.y) {
    for (at.x = 0; at.x < size.width; ++at.x) {
      map(at) = cv::Point2f(at) + cv::Point2f(across(at), down(at)) * shift_px;
    }
  }
  return map;
}

}  // namespace ostraca
