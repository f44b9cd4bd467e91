#include "features/segmentation/dog_baseline.h"

#include <opencv2/core.hpp>

#include "base/statistics.h"
#include "geometry/image_filters.h"

namespace ostraca {

cv::Mat1b DogCurves(const HeightMap& height_map, const DogOptions& options) {
  const auto blurred = [&](double sigma_mm) {
    return NormalizedConvolution(height_map.height, height_map.mask, sigma_mm * kHeightMapPxPerMm);
  };
  const cv::Mat1f band(blurred(options.narrow_mm) - blurred(options.wide_mm));
  const float typical = Quantile(MaskedValues(cv::Mat1f(cv::abs(band)), height_map.mask), 0.7);
  const cv::Mat1b raised((band > options.threshold * typical) & height_map.mask);
  return AreaOpen(raised, options.min_area_mm2 * kHeightMapPxPerMm * kHeightMapPxPerMm);
}

}  // namespace ostraca
