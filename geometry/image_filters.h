#pragma once

// Filters for images with missing pixels, by normalised convolution (Knutsson and Westin 1993), and
// binary morphology. All lengths are in pixels.

#include <functional>
#include <opencv2/core/mat.hpp>
#include <vector>

namespace ostraca {

// A mask of 0 and 255 as 0 and 1.
[[nodiscard]] cv::Mat1f MaskToWeights(const cv::Mat1b& mask);

// Gaussian blur, with zero beyond the image.
[[nodiscard]] cv::Mat1f Blur(const cv::Mat1f& image, double sigma);

// Order 0: the Gaussian-weighted mean of the masked pixels around each pixel; zero far from any.
[[nodiscard]] cv::Mat1f NormalizedConvolution(const cv::Mat1f& image, const cv::Mat1b& mask,
                                              double sigma);

// NormalizedConvolution for several images with one mask, which is blurred only once.
class NormalizedConvolver {
 public:
  NormalizedConvolver(const cv::Mat1b& mask, double sigma);

  [[nodiscard]] cv::Mat1f operator()(const cv::Mat& image) const;

 private:
  cv::Mat1b mask_;
  double sigma_;
  cv::Mat1f certainty_;
};

// Order 1: fits a plane instead of a constant, so slopes are unbiased at the mask's boundary.
[[nodiscard]] cv::Mat1f NormalizedConvolutionOrder1(const cv::Mat1f& image, const cv::Mat1b& mask,
                                                    double sigma);

// Euclidean distance from each masked pixel to the nearest unmasked one or the image's border.
[[nodiscard]] cv::Mat1f DistanceFromEdge(const cv::Mat1b& mask);

// Dilation and erosion by a disc.
[[nodiscard]] cv::Mat1b Dilate(const cv::Mat1b& mask, double radius);
[[nodiscard]] cv::Mat1b Erode(const cv::Mat1b& mask, double radius);

// The connected components whose row of cv::CC_STAT_* statistics satisfies `select`.
[[nodiscard]] cv::Mat1b SelectComponents(const cv::Mat1b& mask, int connectivity,
                                         const std::function<bool(const int*)>& select);

// Removes the 8-connected components of fewer than `min_area` pixels.
[[nodiscard]] cv::Mat1b AreaOpen(const cv::Mat1b& mask, double min_area);

// The mask with all that it encloses.
[[nodiscard]] cv::Mat1b FillHoles(const cv::Mat1b& mask);

// The greatest and the least value within a square of this radius.
[[nodiscard]] cv::Mat1f MaxFilter(const cv::Mat1f& image, double radius);
[[nodiscard]] cv::Mat1f MinFilter(const cv::Mat1f& image, double radius);

// A mask of the pixels within `width` of the image's border.
[[nodiscard]] cv::Mat1b BorderMask(cv::Size size, int width);

// Resamples by exactly `factor` about the top left corner, averaging where it reduces.
[[nodiscard]] cv::Mat1f Rescale(const cv::Mat1f& image, double factor);

[[nodiscard]] std::vector<float> MaskedValues(const cv::Mat1f& image, const cv::Mat1b& mask);

}  // namespace ostraca
