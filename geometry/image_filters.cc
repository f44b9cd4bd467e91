#include "geometry/image_filters.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace ostraca {
namespace {

// Copying, unlike multiplying, also clears NaN.
cv::Mat1f Masked(const cv::Mat1f& image, const cv::Mat1b& mask) {
  cv::Mat1f masked(image.size(), 0);
  image.copyTo(masked, mask);
  return masked;
}

cv::Mat GaussianFilter(const cv::Mat& image, double sigma) {
  const cv::Mat kernel = cv::getGaussianKernel(2 * cvCeil(3 * sigma) + 1, sigma, image.depth());
  cv::Mat blurred;
  cv::sepFilter2D(image, blurred, image.depth(), kernel, kernel, {-1, -1}, 0,
                  cv::BORDER_CONSTANT | cv::BORDER_ISOLATED);
  return blurred;
}

// The sums of 1, x, y, xx, xy, yy, z, xz and yz over some pixels.
using Moments = cv::Vec<double, 9>;

// The height at a point of the least-squares plane. `damping` is a ridge term, for windows that see
// only a sliver.
float PlaneHeightAt(const Moments& sums, cv::Point2d at, double damping) {
  const Moments means = sums * (1 / std::max(sums[0], 1e-12));
  const auto [one, x, y, xx, xy, yy, z, xz, yz] = means.val;
  const cv::Matx22d covariance(xx - x * x + damping, xy - x * y, xy - x * y, yy - y * y + damping);
  const cv::Vec2d slope = covariance.inv() * cv::Vec2d(xz - x * z, yz - y * z);
  return static_cast<float>(z + slope.dot({at.x - x, at.y - y}));
}

}  // namespace

cv::Mat1f MaskToWeights(const cv::Mat1b& mask) {
  cv::Mat1f weights;
  mask.convertTo(weights, CV_32F, 1.0 / 255);
  return weights;
}

cv::Mat1f Blur(const cv::Mat1f& image, double sigma) {
  return cv::Mat1f(GaussianFilter(image, sigma));
}

cv::Mat1f NormalizedConvolution(const cv::Mat1f& image, const cv::Mat1b& mask, double sigma) {
  return NormalizedConvolver(mask, sigma)(image);
}

NormalizedConvolver::NormalizedConvolver(const cv::Mat1b& mask, double sigma)
    : mask_(mask), sigma_(sigma), certainty_(cv::max(Blur(MaskToWeights(mask), sigma), 1e-12F)) {}

cv::Mat1f NormalizedConvolver::operator()(const cv::Mat& image) const {
  return cv::Mat1f(Blur(Masked(image, mask_), sigma_) / certainty_);
}

cv::Mat1f NormalizedConvolutionOrder1(const cv::Mat1f& image, const cv::Mat1b& mask, double sigma) {
  // The result is smooth, so it is found for blocks of pixels and interpolated, which is still
  // exact for a plane. There is a ring of empty blocks around the image.
  const int step = std::max(1, cvRound(sigma / 2.5));
  cv::Mat_<Moments> sums(image.rows / step + 3, image.cols / step + 3, Moments());
  for (int row = 0; row < image.rows; ++row) {
    Moments* block = sums[row / step + 1] + 1;
    for (int first = 0; first < image.cols; first += step, ++block) {
      for (int column = first; column < std::min(first + step, image.cols); ++column) {
        if (mask(row, column) == 0) continue;
        const double x = column;
        const double y = row;
        const double z = image(row, column);
        *block += Moments(1, x, y, x * x, x * y, y * y, z, x * z, y * z);
      }
    }
  }
  // Summing and interpolating add a quarter of a block squared to the window's variance.
  sums = GaussianFilter(sums, std::sqrt(sigma * sigma - (step * step - 1) / 4.0) / step);
  cv::Mat1f heights(sums.size());
  for (cv::Point at; at.y < sums.rows; ++at.y) {
    for (at.x = 0; at.x < sums.cols; ++at.x) {
      const cv::Point2d centre =
          (cv::Point2d(at) - cv::Point2d(0.5, 0.5)) * step - cv::Point2d(0.5, 0.5);
      heights(at) = PlaneHeightAt(sums(at), centre, 0.02 * sigma * sigma);
    }
  }
  cv::resize(heights, heights, {}, step, step, cv::INTER_LINEAR);
  return heights(cv::Rect({step, step}, image.size())).clone();
}

cv::Mat1f DistanceFromEdge(const cv::Mat1b& mask) {
  cv::Mat1b padded;
  cv::copyMakeBorder(mask, padded, 1, 1, 1, 1, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
  cv::Mat1f distance;
  cv::distanceTransform(padded, distance, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  return distance(cv::Rect({1, 1}, mask.size())).clone();
}

cv::Mat1b Dilate(const cv::Mat1b& mask, double radius) {
  cv::Mat1f distance;
  cv::distanceTransform(~mask, distance, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  return cv::Mat1b(distance <= radius);
}

cv::Mat1b Erode(const cv::Mat1b& mask, double radius) {
  return cv::Mat1b(DistanceFromEdge(mask) > radius);
}

cv::Mat1b SelectComponents(const cv::Mat1b& mask, int connectivity,
                           const std::function<bool(const int*)>& select) {
  cv::Mat1i labels;
  cv::Mat1i stats;
  cv::Mat centres;
  cv::connectedComponentsWithStats(mask, labels, stats, centres, connectivity);
  std::vector<uchar> values(static_cast<std::size_t>(stats.rows), 0);
  uchar* const value = values.data();
  for (int label = 1; label < stats.rows; ++label) value[label] = select(stats[label]) ? 255 : 0;
  cv::Mat1b selected(mask.size());
  std::transform(labels[0], labels[0] + labels.total(), selected[0],
                 [value](int label) { return value[label]; });
  return selected;
}

cv::Mat1b AreaOpen(const cv::Mat1b& mask, double min_area) {
  return SelectComponents(mask, 8,
                          [&](const int* stats) { return stats[cv::CC_STAT_AREA] >= min_area; });
}

cv::Mat1f Rescale(const cv::Mat1f& image, double factor) {
  cv::Mat1f scaled;
  cv::resize(image, scaled, {}, factor, factor, factor < 1 ? cv::INTER_AREA : cv::INTER_LINEAR);
  return scaled;
}

std::vector<float> MaskedValues(const cv::Mat1f& image, const cv::Mat1b& mask) {
  std::vector<float> values;
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) {
      if (mask(y, x) != 0) values.push_back(image(y, x));
    }
  }
  return values;
}

cv::Mat1b FillHoles(const cv::Mat1b& mask) {
  cv::Mat1b outside;
  cv::copyMakeBorder(mask, outside, 1, 1, 1, 1, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
  cv::floodFill(outside, {}, 1);
  return cv::Mat1b(outside(cv::Rect({1, 1}, mask.size())) != 1);
}

cv::Mat1f MaxFilter(const cv::Mat1f& image, double radius) {
  const int side = 2 * std::max(1, cvRound(radius)) + 1;
  cv::Mat1f filtered;
  cv::dilate(image, filtered, cv::Mat1b(side, side, 1));
  return filtered;
}

cv::Mat1f MinFilter(const cv::Mat1f& image, double radius) {
  return cv::Mat1f(-MaxFilter(cv::Mat1f(-image), radius));
}

cv::Mat1b BorderMask(cv::Size size, int width) {
  cv::Mat1b border(size, 255);
  if (std::min(size.width, size.height) > 2 * width)
    border(cv::Rect(width, width, size.width - 2 * width, size.height - 2 * width)) = 0;
  return border;
}

}  // namespace ostraca
