#include "features/segmentation/dog_baseline.h"

#include <opencv2/core.hpp>

#include "base/statistics.h"
#include "geometry/image_filters.h"

namespace ostraca {

cv::Mat1b DogCurves(const HeightMap& height_map, const DogOptions& options) {
  constexpr double kPxPerMm = 1 / kHeightMapMmPerPx;
  const cv::Mat1f band(
      NormalizedConvolution(height_map.height, height_map.mask, options.narrow_mm * kPxPerMm) -
      NormalizedConvolution(height_map.height, height_map.mask, options.wide_mm * kPxPerMm));
  const float typical = Quantile(MaskedValues(cv::Mat1f(cv::abs(band)), height_map.mask), 0.7);
  const cv::Mat1b raised((band > options.threshold * typical) & height_map.mask);
  return AreaOpen(raised, options.min_area_mm2 * kPxPerMm * kPxPerMm);
}

}  // namespace ostraca
