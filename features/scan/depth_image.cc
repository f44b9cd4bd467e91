#include "features/scan/depth_image.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "base/error.h"
#include "base/statistics.h"
#include "geometry/image_filters.h"
#include "geometry/limits.h"

namespace ostraca {
namespace {

// The level of at least a quarter of the image's border, if there is one.
std::optional<float> BorderLevel(const cv::Mat1f& grey) {
  const std::vector<float> border = MaskedValues(grey, BorderMask(grey.size(), 1));
  std::optional<float> commonest;
  std::ptrdiff_t most = std::ssize(border) / 4;
  for (const double fraction : {0.125, 0.375, 0.625, 0.875}) {
    const float level = Quantile(border, fraction);
    if (const auto count = std::ranges::count(border, level); count > most) {
      most = count;
      commonest = level;
    }
  }
  return commonest;
}

cv::Mat1f LocalRange(const cv::Mat1f& grey, double radius) {
  return cv::Mat1f(MaxFilter(grey, radius) - MinFilter(grey, radius));
}

// The pixels of that level that are no part of the surface. Unlike the plain ground of a relief,
// they meet it in a step.
cv::Mat1b FindBackground(const cv::Mat1f& grey, float level) {
  const cv::Mat1b same(grey == level);
  const cv::Mat1b outside(~FillHoles(cv::Mat1b(~same)));
  const cv::Mat1f steps = LocalRange(grey, 1);
  const float at_edge =
      Quantile(MaskedValues(steps, cv::Mat1b(Dilate(outside, 1) & ~outside)), 0.5);
  const float within = Quantile(MaskedValues(steps, Erode(cv::Mat1b(~outside), 2)), 0.5);
  if (at_edge <= 3 * within) return {grey.size(), 0};
  // Within the sherd, that level is a hole if it too has a step around it.
  return cv::Mat1b(outside |
                   (same & FillHoles(cv::Mat1b(same & ~outside & (steps > at_edge / 2)))));
}

// What tells ink on paper from heights.
struct Tones {
  double paper_share = 0;  // Of the pixels within the object, those of the border's tone.
  double lightness = 1;    // Of the border, from 0 for the darkest tone to 1 for the lightest.
  double midway_share = 0;
  double contrast = 0;  // The typical range of a neighbourhood, over that of the whole.
  double grain = 0;     // Near 1 if neighbouring pixels are unrelated, and 0.33 if smooth.
};

Tones MeasureTones(const cv::Mat1f& whole) {
  const cv::Mat1f grey = Rescale(whole, std::min(1.0, 600.0 / std::max(whole.rows, whole.cols)));
  const float paper = Quantile(MaskedValues(grey, BorderMask(grey.size(), 2)), 0.5);
  const cv::Mat1f ink(cv::abs(grey - paper));
  const std::vector<float> all(ink.begin(), ink.end());
  const float full = Quantile(all, 0.995);
  const cv::Mat1b inked(Blur(ink, 1) > 0.2 * full);
  const double reach = 0.04 * std::sqrt(cv::countNonZero(inked)) + 8;
  const cv::Mat1b object = Erode(Dilate(inked, reach), reach + 3);
  const double area = cv::countNonZero(object);
  if (area < 100) return {};
  cv::Mat1f top = grey.clone();
  cv::Mat1f bottom = grey.clone();
  top.setTo(-1e30, ~object);
  bottom.setTo(1e30, ~object);
  const float contrast = Quantile(
      MaskedValues(cv::Mat1f(MaxFilter(top, reach) - MinFilter(bottom, reach)), object), 0.5);
  const std::vector<float> levels(grey.begin(), grey.end());
  const float darkest = Quantile(levels, 0.005);
  const auto difference = [&](int lag) {
    const cv::Rect part(0, 0, grey.cols - lag, grey.rows);
    return cv::mean(cv::abs(grey(part) - grey(part + cv::Point(lag, 0))), object(part))[0];
  };
  return {cv::countNonZero(object & (ink < 0.12 * contrast)) / area,
          (paper - darkest) / (Quantile(levels, 0.995) - darkest + 1e-30),
          cv::countNonZero(object & (ink > full / 4) & (ink < 3 * full / 4)) / area,
          contrast / full, difference(1) / (difference(3) + 1e-30)};
}

[[noreturn]] void FailDrawing() {
  Fail(ErrorKind::kNotAScan,
       "has two tones, as a drawing or a mask does, so it is no depth image; {}",
       Remedy::kAddAsDrawing);
}

// In most depth images the wall's curve takes up the range of tones, and ridges little of it. One
// that was flattened has no data around it, and unlike ink, its grooves are not of that tone.
void RefuseInk(const cv::Mat1f& grey, bool has_no_data) {
  const Tones tones = MeasureTones(grey);
  if (tones.contrast < 0.6) return;
  const bool is_on_light = tones.lightness > 0.7;
  const bool shows_paper = tones.paper_share > 0.15 && (is_on_light || tones.lightness < 0.1);
  if (shows_paper && tones.midway_share < 0.15 && tones.grain < 0.42) FailDrawing();
  if (shows_paper || (is_on_light && !has_no_data) || tones.grain > (is_on_light ? 0.5 : 0.7))
    Fail(ErrorKind::kNotAScan, "shows marks on paper, so it is no depth image; {}",
         Remedy::kRubbingOrDrawing);
}

}  // namespace

cv::Mat1b DepthMask(const Image& image, const ScanOptions& options) {
  if (image.is_coloured) {
    Fail(ErrorKind::kNotAScan, "is a colour picture, and a depth image is grey; {}",
         Remedy::kRubbingOrDrawing);
  }
  // NaN fails the comparison, as do the huge no-data values of GIS programs.
  cv::Mat1b mask(cv::abs(image.grey) < 1e30);
  if (!image.opacity.empty()) mask &= image.opacity >= 0.5;
  const bool is_declared = cv::countNonZero(~mask) > 0;
  cv::Mat1f grey = image.grey.clone();
  grey.setTo(0, ~mask);
  mask &= grey != 0;
  if (const std::optional<float> level = BorderLevel(grey); level.value_or(0) != 0)
    mask &= ~FindBackground(grey, level.value_or(0));
  // A picture of paper has neither a no-data value nor a height scale.
  if ((!is_declared || !image.opacity.empty()) && !options.mm_per_level)
    RefuseInk(grey, cv::countNonZero(BorderMask(mask.size(), 1) & ~mask) > mask.rows);
  if (static_cast<std::uint64_t>(cv::countNonZero(mask)) < kMinPoints) {
    Fail(ErrorKind::kBadInput,
         "has only {} pixels with a height, too few to search; export it again",
         cv::countNonZero(mask));
  }
  double low = 0;
  double high = 0;
  cv::minMaxLoc(grey, &low, &high, nullptr, nullptr, mask);
  if (low == high) FailDrawing();
  return mask;
}

}  // namespace ostraca
