#include "synthetic/depth_image.h"

#include <opencv2/core.hpp>

#include "features/scan/depth_map.h"
#include "geometry/image_filters.h"

namespace ostraca {

cv::Mat1w RenderDepthImage(const RawSurface& surface, double mm_per_px) {
  const PointCloud cloud = SampleSurface(surface, {}, 1e6F);
  const DepthMap depth = RasterizeDepth(cloud, {}, EstimateSpacing(cloud));
  cv::Mat1f z = NormalizedConvolution(depth.height, depth.mask, 0.3);
  for (cv::Point pixel; pixel.y < z.rows; ++pixel.y) {
    for (pixel.x = 0; pixel.x < z.cols; ++pixel.x) z(pixel) += depth.BasePoint(pixel)[2];
  }
  cv::Mat1f known;
  depth.mask.convertTo(known, CV_32F);
  const double factor = kHeightMapMmPerPx / mm_per_px;
  z = Rescale(z, factor);
  cv::Mat1w levels(z.size(), 0);
  cv::normalize(z, levels, 1, 65535, cv::NORM_MINMAX, CV_16U, Rescale(known, factor) > 254);
  return levels;
}

}  // namespace ostraca
