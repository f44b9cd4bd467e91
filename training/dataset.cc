#include "training/dataset.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "features/segmentation/curves.h"
#include "features/segmentation/network/network.h"
#include "geometry/image_filters.h"
#include "synthetic/face.h"

namespace ostraca {

Example ExampleOf(const HeightMap& relief, const cv::Mat1b& curves, cv::Mat1f lines) {
  constexpr double kHeatMm = 0.45;
  // The paper's tolerance is a pixel, 0.1 mm; a centre line this far off is still on its ridge.
  constexpr double kToleranceMm = 0.75;
  std::vector<cv::Mat1f> wanted(kOutputs);
  cv::Mat1f off_line;
  cv::distanceTransform(~Skeleton(curves), off_line, cv::DIST_L2, cv::DIST_MASK_5);
  off_line = cv::min(off_line * kHeightMapMmPerPx, 100);
  cv::exp(cv::max(off_line.mul(off_line, -0.5 / (kHeatMm * kHeatMm)), -20), wanted[kHeat]);
  wanted[kConfirmed] = 1 / (1 + off_line / kToleranceMm);
  // On a centre line, this is the distance to the ridge's side.
  cv::distanceTransform(curves, wanted[kHalfWidthMm], cv::DIST_L2, cv::DIST_MASK_5);
  wanted[kHalfWidthMm] = wanted[kHalfWidthMm] * kHeightMapMmPerPx + off_line;
  curves.convertTo(wanted[kRidge], CV_32F, 1.0 / 255);
  if (lines.empty()) {
    lines = 2 * wanted[kRidge] - 1;
    lines.setTo(0, ~Dilate(curves, 2 / kHeightMapMmPerPx));
  }
  wanted[kLines] = lines;
  Example example{NetworkInput(relief)};
  cv::merge(wanted, example.wanted);
  return example;
}

Example Crop(const Example& example, int side_px, Random& random) {
  const cv::Size size = example.input.size();
  cv::Point centre;
  for (int attempt = 0; attempt < 100; ++attempt) {
    centre = {random.Between(0, size.width - 1), random.Between(0, size.height - 1)};
    if (example.input(centre)[2] > 0) break;
  }
  // Drawn in towards the middle, so that less of the square is empty.
  centre += (cv::Point(size) / 2 - centre) *
            std::min(0.5, 0.7 * side_px / std::max(size.width, size.height));
  const cv::Rect square(centre - cv::Point(side_px, side_px) / 2, cv::Size(side_px, side_px));
  const cv::Rect inside = square & cv::Rect({}, size);
  const int flip = random.Between(-1, 2);
  const auto cut = [&](const cv::Mat& image) {
    cv::Mat piece = cv::Mat::zeros(square.size(), image.type());
    image(inside).copyTo(piece(inside - square.tl()));
    if (flip < 2) cv::flip(piece, piece, flip);
    return piece;
  };
  return {cut(example.input), cut(example.wanted)};
}

Example SyntheticDataset::Face(int number) {
  constexpr int kDesigns = 600;
  constexpr std::uint64_t kFirstSeed = 0x7EAC'0000'0000;
  if (faces_.contains(number)) return faces_[number];
  faces_.erase(faces_.begin(), faces_.lower_bound(number - 100));
  Random random((seed_ << 32U) + static_cast<std::uint64_t>(number));
  const int design = random.Between(0, kDesigns - 1);
  if (!designs_.contains(design))
    designs_[design] = SimulateDesign(kFirstSeed + static_cast<std::uint64_t>(design));
  FaceOptions options{.wear = kHardWear,
                      .min_area_mm2 = 900,
                      .max_area_mm2 = 2200,
                      .min_scale = 0.75,
                      .max_scale = 1.25,
                      .plain = random.CohortStats(0.05)};
  // Beyond the tiers there are fainter stamps and smoother walls, or roughness alone would tell
  // where a stamp is.
  if (random.CohortStats(0.65)) {
    options.wear = std::sqrt(random.Uniform(0.02, 1));
    options.depth = std::exp(random.Uniform(-1.2, 0.2));
    options.erosion = random.Uniform(0, 0.7);
  }
  const SimulatedFace face = SimulateFace(designs_[design], options, random);
  return faces_[number] = ExampleOf({face.height_mm, face.mask}, face.curves, face.lines);
}

}  // namespace ostraca
