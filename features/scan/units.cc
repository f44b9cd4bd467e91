#include "features/scan/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "features/pattern/finish.h"
#include "features/scan/depth_map.h"
#include "features/scan/sherd_classifier.h"

namespace ostraca {

std::optional<LikelyUnits> FindLikelyUnits(const Scan& scan) {
  constexpr SherdClassifierOptions kLimits;
  constexpr float kRadiusMm = 30;
  if (scan.is_depth_image) return std::nullopt;
  const double length = scan.length;
  std::optional<LikelyUnits> best;
  for (std::size_t i = 0; i < EnumNames(Units()).size(); ++i) {
    LikelyUnits tried{static_cast<Units>(i), length * Millimetres(static_cast<Units>(i))};
    if (Millimetres(tried.units) == scan.normalization.scale ||
        tried.length_mm < kLimits.min_length_mm || tried.length_mm > kLimits.max_length_mm)
      continue;
    const PointCloud middle = SampleSurface(
        scan.surface, {scan.normalization.centre, Millimetres(tried.units)}, kRadiusMm);
    if (middle.size() < kMinPoints) continue;
    const float spacing_mm = EstimateSpacing(middle);
    if (spacing_mm > kLimits.max_spacing_mm) continue;
    const Frame frame = FitPlane(middle);
    for (const Frame& side : {frame, frame.Flipped()}) {
      const DepthMap depth = RasterizeDepth(middle, side, spacing_mm);
      tried.design_probability =
          std::max(tried.design_probability, DesignProbability({depth.height, depth.mask}));
    }
    if (!best || tried.design_probability > best->design_probability) best = tried;
  }
  return best;
}

std::optional<std::string> CheckPrecision(const Scan& scan, const cv::Vec3f& normal) {
  constexpr double kMaxStepMm = 0.24;
  if (scan.is_depth_image) return std::nullopt;
  const auto axis = static_cast<std::size_t>(static_cast<int>(NearestAxis(normal)) - 1) / 2;
  std::vector<double> heights;
  for (std::size_t i = 0; i < scan.surface.points.size();
       i += scan.surface.points.size() / 2000 + 1)
    heights.push_back(scan.surface.points[i].at(axis) * scan.normalization.scale);
  std::ranges::sort(heights);
  double step_mm = HUGE_VAL;
  for (std::size_t i = 1; i < heights.size(); ++i) {
    if (heights[i] > heights[i - 1]) step_mm = std::min(step_mm, heights[i] - heights[i - 1]);
  }
  if (step_mm < kMaxStepMm || std::isinf(step_mm)) return std::nullopt;
  return fmt::format(
      "its coordinates are rounded to {:.2g} mm, which is too coarse for a stamp's ridges; export "
      "it with more decimals, or in double precision",
      step_mm);
}

}  // namespace ostraca
