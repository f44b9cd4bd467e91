#include "synthetic/writers.h"

#include <fmt/format.h>

#include <bit>
#include <iterator>
#include <opencv2/core.hpp>

#include "features/scan/depth_map.h"
#include "geometry/image_filters.h"

namespace ostraca {

Bytes EncodeXyz(const Surface& surface) {
  std::string text;
  for (const FilePoint& point : surface.points) {
    fmt::format_to(std::back_inserter(text), "{:.4f}\n", fmt::join(point, " "));
  }
  return ToBytes(text);
}

Bytes EncodePly(const Surface& surface) {
  Bytes bytes =
      ToBytes(fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n"
                          "property float x\nproperty float y\nproperty float z\n"
                          "element face {}\nproperty list uchar uint vertex_indices\nend_header\n",
                          surface.points.size(), surface.faces.size()));
  for (const FilePoint& point : surface.points) {
    for (const double value : point)
      AppendLittleEndian(bytes, std::bit_cast<std::uint32_t>(static_cast<float>(value)));
  }
  for (const Triangle& face : surface.faces) {
    bytes.push_back(3);
    for (const std::uint32_t corner : face) AppendLittleEndian(bytes, corner);
  }
  return bytes;
}

cv::Mat1w DepthImage(const Surface& surface, double mm_per_px) {
  const Cloud cloud = SampleSurface(surface, {}, 1e6F);
  const DepthMap sheet = RasterizeDepth(cloud, {}, Spacing(cloud));
  cv::Mat1f z = NormalizedConvolution(sheet.height, sheet.mask, 0.3);
  for (cv::Point pixel; pixel.y < z.rows; ++pixel.y) {
    for (pixel.x = 0; pixel.x < z.cols; ++pixel.x) {
      const cv::Vec2f at = sheet.grid.ToPlane(pixel);
      z(pixel) += sheet.wall.Height(at[0], at[1]);
    }
  }
  cv::Mat1f known;
  sheet.mask.convertTo(known, CV_32F);
  const double factor = kHeightMapMmPerPx / mm_per_px;
  z = Rescale(z, factor);
  cv::Mat1w levels(z.size(), 0);
  cv::normalize(z, levels, 1, 65535, cv::NORM_MINMAX, CV_16U, Rescale(known, factor) > 254);
  return levels;
}

}  // namespace ostraca
