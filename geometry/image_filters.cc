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

// A Gaussian times the offset, in sigmas, to the given power.
cv::Mat1f MomentKernel(double sigma, int power) {
  const int radius = cvCeil(3 * sigma);
  cv::Mat1f kernel = cv::getGaussianKernel(2 * radius + 1, sigma, CV_32F);
  for (int i = -radius; i <= radius; ++i) {
    kernel(i + radius) *= static_cast<float>(std::pow(i / sigma, power));
  }
  return kernel;
}

cv::Mat1f Moment(const cv::Mat1f& image, double sigma, int power_x, int power_y) {
  cv::Mat1f moment;
  cv::sepFilter2D(image, moment, CV_32F, MomentKernel(sigma, power_x), MomentKernel(sigma, power_y),
                  {-1, -1}, 0, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED);
  return moment;
}

}  // namespace

cv::Mat1f MaskToWeights(const cv::Mat1b& mask) {
  cv::Mat1f weights;
  mask.convertTo(weights, CV_32F, 1.0 / 255);
  return weights;
}

cv::Mat1f Blur(const cv::Mat1f& image, double sigma) { return Moment(image, sigma, 0, 0); }

cv::Mat1f NormalizedConvolution(const cv::Mat1f& image, const cv::Mat1b& mask, double sigma) {
  return NormalizedConvolver(mask, sigma)(image);
}

NormalizedConvolver::NormalizedConvolver(const cv::Mat1b& mask, double sigma)
    : mask_(mask), sigma_(sigma), certainty_(cv::max(Blur(MaskToWeights(mask), sigma), 1e-12F)) {}

cv::Mat1f NormalizedConvolver::operator()(const cv::Mat& image) const {
  return cv::Mat1f(Blur(Masked(image, mask_), sigma_) / certainty_);
}

cv::Mat1f NormalizedConvolutionOrder1(const cv::Mat1f& image, const cv::Mat1b& mask, double sigma) {
  const cv::Mat1f weights = MaskToWeights(mask);
  const cv::Mat1f values = Masked(image, mask);
  const cv::Mat1f total(cv::max(Blur(weights, sigma), 1e-12F));
  const auto mean_of = [&](const cv::Mat1f& source, int power_x, int power_y) {
    return cv::Mat1f(Moment(source, sigma, power_x, power_y) / total);
  };
  // Weighted least squares in each window, from its means and covariances.
  constexpr float kDamping = 0.02F;  // Ridge term, for windows that see only a sliver.
  const cv::Mat1f x = mean_of(weights, 1, 0);
  const cv::Mat1f y = mean_of(weights, 0, 1);
  const cv::Mat1f z = mean_of(values, 0, 0);
  const cv::Mat1f xx(mean_of(weights, 2, 0) - x.mul(x) + kDamping);
  const cv::Mat1f yy(mean_of(weights, 0, 2) - y.mul(y) + kDamping);
  const cv::Mat1f xy(mean_of(weights, 1, 1) - x.mul(y));
  const cv::Mat1f xz(mean_of(values, 1, 0) - x.mul(z));
  const cv::Mat1f yz(mean_of(values, 0, 1) - y.mul(z));
  const cv::Mat1f rise(x.mul(yy.mul(xz) - xy.mul(yz)) + y.mul(xx.mul(yz) - xy.mul(xz)));
  return cv::Mat1f(z - rise / (xx.mul(yy) - xy.mul(xy)));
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
