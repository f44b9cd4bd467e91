#include "features/scan/rubbing.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "base/error.h"
#include "base/statistics.h"
#include "geometry/image_filters.h"
#include "geometry/polynomial_surface.h"

namespace ostraca {
namespace {

constexpr double kMm = kHeightMapPxPerMm;

float Percentile(const cv::Mat1f& image, double fraction) {
  return Quantile(std::vector<float>(image.begin(), image.end()), fraction);
}

// From 0 to 1, with the paper light. What is transparent, or black all round, counts as paper.
cv::Mat1f ToLightPaper(const Image& image, double factor, Polarity polarity) {
  cv::Mat1f grey = image.grey.clone();
  cv::patchNaNs(grey, 0);
  grey = Rescale(grey, factor);
  grey /= std::max(1e-20F, Percentile(grey, 0.999));
  if (polarity == Polarity::kLight) grey = 1 - grey;
  const float paper = Percentile(grey, 0.95);
  if (!image.opacity.empty()) grey.setTo(paper, Rescale(image.opacity, factor) < 0.9);
  const cv::Mat1b black(grey < 0.15 * paper);
  if (cv::mean(black, BorderMask(black.size(), 1))[0] > 100)
    grey.setTo(paper, Dilate(cv::Mat1b(~FillHoles(cv::Mat1b(~black))), 2));
  return grey;
}

// The tone that the bare paper would have at each pixel: a quadric through the lightest parts.
cv::Mat1f FitPaper(const cv::Mat1f& grey) {
  constexpr int kCell = 8;
  const cv::Mat1f coarse = Rescale(grey, 1.0 / kCell);
  PointCloud light;
  for (cv::Point at; at.y < coarse.rows; ++at.y) {
    for (at.x = 0; at.x < coarse.cols; ++at.x) light.emplace_back(at.x, at.y, 100 * coarse(at));
  }
  PolynomialSurface paper;
  for (int round = 0; round < 4; ++round) {
    paper = PolynomialSurface(light, round < 2 ? 1 : 2);
    std::erase_if(light,
                  [&](const cv::Vec3f& it) { return it[2] < paper.Height(it[0], it[1]) - 1; });
  }
  cv::Mat1f tones(coarse.size());
  tones.forEach([&](float& tone, const int* at) {
    tone = std::max(5.0F, paper.Height(static_cast<float>(at[1]), static_cast<float>(at[0]))) / 100;
  });
  cv::resize(tones, tones, grey.size());
  return tones;
}

cv::Mat1b FindRubbedArea(const cv::Mat1f& darkness) {
  constexpr double kWidestGrooveMm = 7;
  constexpr double kTallestCaptionMm = 8;
  const cv::Mat1f smooth = Blur(darkness, 0.5 * kMm);
  const float noise = -Percentile(smooth, 0.02);
  const cv::Mat1b marked =
      AreaOpen(cv::Mat1b(smooth > std::max({0.02F, 2 * noise, 0.1F * Percentile(smooth, 0.998)})),
               3 * kMm * kMm);
  const int margin = cvCeil(kWidestGrooveMm * kMm);
  cv::Mat1b area;
  cv::copyMakeBorder(marked, area, margin, margin, margin, margin, cv::BORDER_CONSTANT);
  area = FillHoles(Erode(Dilate(area, kWidestGrooveMm / 2 * kMm), kWidestGrooveMm / 2 * kMm));
  // The broken edge catches the graphite too, so a little more is taken off than is put back.
  area = Dilate(Erode(area, kTallestCaptionMm / 2 * kMm), (kTallestCaptionMm / 2 - 0.5) * kMm);
  return AreaOpen(area, 100 * kMm * kMm)(cv::Rect({margin, margin}, marked.size())).clone();
}

}  // namespace

HeightMap TraceRubbing(const Image& image, double mm_per_px, Polarity polarity) {
  const double length_mm = std::max(image.grey.rows, image.grey.cols) * mm_per_px;
  if (std::min(image.grey.rows, image.grey.cols) * mm_per_px < 10 || length_mm > 1500) {
    Fail(ErrorKind::kBadInput, "would be a sheet of {:.4g} mm at {:g} mm a pixel; {}", length_mm,
         mm_per_px, image.is_vector ? Remedy::kGiveLength : Remedy::kCheckScale);
  }
  const cv::Mat1f grey = ToLightPaper(image, mm_per_px / kHeightMapMmPerPx, polarity);
  const cv::Mat1f darkness(1 - grey / FitPaper(grey));
  const cv::Mat1b mask = FindRubbedArea(darkness);
  if (cv::countNonZero(mask) == 0)
    Fail(ErrorKind::kBadInput,
         "shows no rubbed area of 100 mm² or more; scan it again with more contrast");
  // The blur hides the grain.
  cv::Mat1f height = NormalizedConvolution(darkness, mask, 0.3 * kMm);
  height.setTo(0, ~mask);
  return {height, mask};
}

}  // namespace ostraca
