#include "training/dataset.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "features/segmentation/network/unet.h"
#include "features/segmentation/skeleton.h"
#include "geometry/image_filters.h"
#include "synthetic/face.h"

namespace ostraca {

Example MakeExample(const HeightMap& height_map, const cv::Mat1b& curves, cv::Mat1f lines) {
  constexpr double kHeatSigmaMm = 0.45;
  // The paper's tolerance is a pixel, 0.1 mm; a centre line this far off is still on its ridge.
  constexpr double kToleranceMm = 0.75;
  std::vector<cv::Mat1f> target(kChannels);
  cv::Mat1f distance_mm;  // To the true skeleton.
  cv::distanceTransform(~Skeletonize(curves), distance_mm, cv::DIST_L2, cv::DIST_MASK_5);
  distance_mm = cv::min(distance_mm * kHeightMapMmPerPx, 100);
  cv::exp(cv::max(distance_mm.mul(distance_mm, -0.5 / (kHeatSigmaMm * kHeatSigmaMm)), -20),
          target[kSkeletonHeat]);
  target[kRefinedHeat] = 1 / (1 + distance_mm / kToleranceMm);
  // On a centre line, this is the distance to the ridge's side.
  cv::distanceTransform(curves, target[kHalfWidthMm], cv::DIST_L2, cv::DIST_MASK_5);
  target[kHalfWidthMm] = target[kHalfWidthMm] * kHeightMapMmPerPx + distance_mm;
  curves.convertTo(target[kRidge], CV_32F, 1.0 / 255);
  if (lines.empty()) {
    lines = 2 * target[kRidge] - 1;
    lines.setTo(0, ~Dilate(curves, 2 / kHeightMapMmPerPx));
  }
  target[kRestored] = lines;
  Example example{MakeNetworkInput(height_map)};
  cv::merge(target, example.target);
  return example;
}

Example Crop(const Example& example, int side_px, Random& random) {
  const cv::Size size = example.input.size();
  cv::Point centre;
  for (int attempt = 0; attempt < 100; ++attempt) {
    centre = {random.Between(0, size.width - 1), random.Between(0, size.height - 1)};
    if (example.input(centre)[2] > 0) break;
  }
  // Moved towards the middle, so that less of the crop is empty.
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
  return {cut(example.input), cut(example.target)};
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
                      .plain = random.Chance(0.05)};
  // Varies depth and erosion independently of the wear tiers. Otherwise the network could locate a
  // stamp by the roughness around it alone.
  if (random.Chance(0.65)) {
    options.wear = std::sqrt(random.Uniform(0.02, 1));
    options.depth = std::exp(random.Uniform(-1.2, 0.2));
    options.erosion = random.Uniform(0, 0.7);
  }
  const SimulatedFace face = SimulateFace(designs_[design], options, random);
  return faces_[number] = MakeExample({face.height_mm, face.mask}, face.curves, face.lines);
}

}  // namespace ostraca
