#include "synthetic/sketch.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "geometry/image_filters.h"
#include "synthetic/noise.h"

namespace ostraca {

cv::Point2f Sketch::Locate(cv::Point2f on_paddle) const {
  // The displacement is small and smooth, so a few fixed-point steps invert it.
  cv::Point2f drawn = on_paddle;
  for (int step = 0; step < 3; ++step) {
    const cv::Point pixel(std::clamp(cvRound(drawn.x), 0, map.cols - 1),
                          std::clamp(cvRound(drawn.y), 0, map.rows - 1));
    drawn = on_paddle - (cv::Point2f(map(pixel)) - cv::Point2f(pixel));
  }
  return drawn;
}

Sketch SimulateSketch(const SimulatedDesign& design, Random& random) {
  const cv::Size size = design.drawing.size();
  const double carelessness = random.Chance(0.45) ? 0 : random.Uniform(0.2, 1);
  Sketch sketch{.map = RandomWarpMap(size, 26 * kMm, 1.3 * carelessness * kMm, random)};
  sketch.map = Roughen(sketch.map, 10 * kMm, 0.6 * carelessness * kMm, random);
  cv::Mat1f lines = MaskToWeights(design.drawing);
  cv::remap(lines.clone(), lines, sketch.map, cv::noArray(), cv::INTER_LINEAR);
  if (carelessness > 0) {
    // Where no sherd showed the design well, the lines are out of place.
    cv::Mat1f guessed;
    cv::remap(lines, guessed, RandomWarpMap(size, 14 * kMm, 1.5 * kMm, random), cv::noArray(),
              cv::INTER_LINEAR);
    const cv::Mat1f doubt = SmoothNoise(size, 16 * kMm, random);
    guessed.copyTo(lines, doubt > 1.8 - 1.3 * carelessness);
  }
  const double boldness = random.Normal(0.03 + 0.08 * carelessness);
  lines = Blur(lines, 0.4 * kMm) + (boldness - 0.5);
  if (random.Chance(0.08)) lines += 0.2 * SmoothNoise(size, 0.6 * kMm, random);
  lines.convertTo(sketch.drawing, CV_8U, 4 * 255, 127);
  if (random.Chance(0.25)) {
    const double share = random.Uniform(0.45, 0.85);
    sketch.drawing.setTo(0, RandomSide(design.paddle, share, random) < 0.5);
  }
  return sketch;
}

}  // namespace ostraca
