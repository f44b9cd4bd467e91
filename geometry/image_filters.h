#pragma once

// Image operations that respect a mask. All lengths are in pixels.

#include <opencv2/core/mat.hpp>
#include <vector>

namespace ostraca {

// Gaussian blur, with zero beyond the image.
[[nodiscard]] cv::Mat1f Blur(const cv::Mat1f& image, double sigma);

// The Gaussian-weighted mean of the masked pixels around each pixel; zero far from any.
[[nodiscard]] cv::Mat1f NormalizedConvolution(const cv::Mat1f& image, const cv::Mat1b& mask,
                                              double sigma);

// NormalizedConvolution for any number of images under one mask, which is itself blurred only once.
class MaskedWindow {
 public:
  MaskedWindow(const cv::Mat1b& mask, double sigma);

  [[nodiscard]] cv::Mat1f operator()(const cv::Mat& image) const;

 private:
  cv::Mat1b mask_;
  double sigma_;
  cv::Mat1f cover_;
};

// As NormalizedConvolution, but fits a plane rather than a constant, so a slope stays true up to
// the edge.
[[nodiscard]] cv::Mat1f MaskedTrend(const cv::Mat1f& image, const cv::Mat1b& mask, double sigma);

// Each masked pixel's distance from the nearest that is not, the image's surroundings included.
[[nodiscard]] cv::Mat1f DistanceFromEdge(const cv::Mat1b& mask);

// Dilation and erosion by a disc.
[[nodiscard]] cv::Mat1b Dilate(const cv::Mat1b& mask, double radius);
[[nodiscard]] cv::Mat1b Erode(const cv::Mat1b& mask, double radius);

[[nodiscard]] cv::Mat1b AreaOpen(const cv::Mat1b& mask, double min_area);

// Resamples by exactly `factor` about the top left corner, averaging where it reduces.
[[nodiscard]] cv::Mat1f Rescale(const cv::Mat1f& image, double factor);

[[nodiscard]] std::vector<float> MaskedValues(const cv::Mat1f& image, const cv::Mat1b& mask);

}  // namespace ostraca
