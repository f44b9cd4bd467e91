#include "features/scan/drawing.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "base/error.h"

namespace ostraca {
namespace {

[[noreturn]] void FailBlank() {
  Fail(ErrorKind::kBadInput, "is blank, or has only a frame or specks; export the drawing again");
}

// One tone on a transparent ground is the ink. Of two tones, the commoner goes on behind.
cv::Mat1b OpaqueGrey(const Image& image) {
  cv::Mat1f grey = image.grey.clone();
  cv::patchNaNs(grey, 0);
  if (!image.opacity.empty()) {
    const cv::Mat1b solid(image.opacity > 0.5);
    double low = 0;
    double high = 0;
    cv::minMaxLoc(grey, &low, &high, nullptr, nullptr, solid);
    cv::Scalar mean;
    cv::Scalar spread;
    cv::meanStdDev(grey, mean, spread, solid);
    const double white = high > 255 ? 65535 : 255;
    double ground = mean[0] > (low + high) / 2 ? high : low;
    if (spread[0] < 0.15 * white) ground = mean[0] > white / 2 ? 0 : white;
    grey = (grey - ground).mul(image.opacity) + ground;
  }
  cv::Mat1b stretched;
  cv::normalize(grey, stretched, 0, 255, cv::NORM_MINMAX, CV_8U);
  return stretched;
}

// 255 where the picture is light.
cv::Mat1b SplitTones(const cv::Mat1b& grey) {
  cv::Mat1b light;
  cv::threshold(grey, light, 0, 255, cv::THRESH_BINARY | cv::THRESH_OTSU);
  const double share = cv::mean(light)[0] / 255;
  if (share == 0 || share == 1) FailBlank();
  const double light_tone = cv::mean(grey, light)[0];
  const double dark_tone = cv::mean(grey, ~light)[0];
  cv::Scalar mean;
  cv::Scalar spread;
  cv::meanStdDev(grey, mean, spread);
  // The share of the variance that two tones explain: 0.64 for a bell curve, 0.75 for an even ramp.
  const double explained = share * (1 - share) * std::pow((light_tone - dark_tone) / spread[0], 2);
  if (explained < 0.78) {
    Fail(ErrorKind::kNotAScan,
         "has continuous tones, as a photograph or depth image does; a design is a line drawing");
  }
  // Halfway between the tones gives the same lines whichever way round they are.
  return cv::Mat1b(grey > (light_tone + dark_tone) / 2);
}

// The components of `mask` that `select(stats row)` picks.
template <class Select>
cv::Mat1b Components(const cv::Mat1b& mask, const Select& select) {
  cv::Mat1i labels;
  cv::Mat1i stats;
  cv::Mat centres;
  cv::connectedComponentsWithStats(mask, labels, stats, centres, 4);
  cv::Mat1b tones(cv::Size(1, stats.rows), 0);
  for (int label = 1; label < stats.rows; ++label) tones(label) = select(stats[label]) ? 255 : 0;
  cv::Mat1b picked(mask.size(), 0);
  if (cv::countNonZero(tones) > 0) {
    std::transform(labels[0], labels[0] + labels.total(), picked[0],
                   [tone = tones[0]](int label) { return tone[label]; });
  }
  return picked;
}

// Specks are measured against the width of the lines, since the scale may not be known yet.
void RemoveSpecks(cv::Mat1b& light) {
  cv::Mat1b smooth;
  cv::medianBlur(light, smooth, 3);
  cv::Mat1b edges;
  cv::morphologyEx(smooth, edges, cv::MORPH_GRADIENT, cv::Mat());
  const int light_area = cv::countNonZero(smooth);
  const int ink_area = std::min(light_area, static_cast<int>(light.total()) - light_area);
  const double line_width = 4.0 * ink_area / std::max(1, cv::countNonZero(edges));
  // A median would eat lines that are only a pixel or two wide.
  if (line_width < 4) return;
  const auto is_speck = [&](const int* stats) {
    return stats[cv::CC_STAT_AREA] < std::min(0.25 * line_width * line_width, 400.0);
  };
  light = smooth ^ (Components(smooth, is_speck) | Components(~smooth, is_speck));
}

// The share of the outermost pixels that are set.
double BorderShare(const cv::Mat1b& mask) {
  const double sum = cv::sum(mask.row(0))[0] + cv::sum(mask.row(mask.rows - 1))[0] +
                     cv::sum(mask.col(0))[0] + cv::sum(mask.col(mask.cols - 1))[0];
  return sum / 255 / (2 * (mask.rows + mask.cols));
}

// What a frame with rounded corners holds, if `other` is the paper in it and in those corners.
cv::Rect WithinRoundedFrame(const cv::Mat1b& other) {
  const cv::Rect inner = cv::boundingRect(Components(other, [&](const int* stats) {
    const cv::Rect part(stats[0], stats[1], stats[2], stats[3]);
    return (part & cv::Rect(1, 1, other.cols - 2, other.rows - 2)) == part;
  }));
  const bool is_frame = inner.area() > 0.7 * other.size().area() && BorderShare(other(inner)) > 0.9;
  return is_frame ? inner : cv::Rect({}, other.size());
}

// Cuts off each border of one tone in turn: a margin, a frame, the margin inside the frame.
cv::Rect PeelBorders(const cv::Mat1b& light, cv::Rect box) {
  while (!box.empty()) {
    const double share = BorderShare(light(box));
    if (share > 0.1 && share < 0.9) break;
    const cv::Mat1b other = share > 0.5 ? cv::Mat(~light(box)) : light(box);
    cv::Rect inner = cv::boundingRect(other);
    if (inner.size() == box.size()) inner = WithinRoundedFrame(other);
    if (inner.size() == box.size()) break;
    box = inner + box.tl();
  }
  if (box.width < 16 || box.height < 16) FailBlank();
  return box;
}

// A frame that was scanned askew: one line around everything, all of it close to a rectangle.
cv::Mat1b SkewFrame(const cv::Mat1b& ink) {
  cv::Mat1b outermost = Components(ink, [&](const int* stats) {
    return stats[cv::CC_STAT_WIDTH] > 0.95 * ink.cols &&
           stats[cv::CC_STAT_HEIGHT] > 0.95 * ink.rows;
  });
  const int most_strays = cv::countNonZero(outermost) / 100;
  const cv::Rect middle(cv::Point(ink.size() / 4), ink.size() / 2);
  if (cv::countNonZero(outermost(middle)) > most_strays) outermost = 0;
  std::vector<cv::Point> pixels;
  cv::findNonZero(outermost, pixels);
  if (pixels.empty()) return outermost;
  cv::RotatedRect inside = cv::minAreaRect(pixels);
  const float band = 0.07F * std::min(inside.size.width, inside.size.height);
  inside.size -= cv::Size2f(band, band);
  std::vector<cv::Point2f> corners(4);
  inside.points(corners.data());
  const auto strays = std::ranges::count_if(
      pixels, [&](cv::Point pixel) { return cv::pointPolygonTest(corners, pixel, false) > 0; });
  if (strays > most_strays) outermost = 0;
  return outermost;
}

// Lines are thin beside the picture; a sherd's silhouette on its black ground is not.
void CheckHasLines(const cv::Mat1b& ink) {
  cv::Mat1b padded;
  cv::copyMakeBorder(ink, padded, 1, 1, 1, 1, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
  cv::Mat1f depth;
  cv::distanceTransform(padded, depth, cv::DIST_L2, 3);
  if (cv::mean(depth, padded)[0] > 0.04 * std::min(ink.rows, ink.cols)) {
    Fail(ErrorKind::kNotAScan,
         "shows a solid shape, as a photograph or depth image does; a design is a line drawing");
  }
}

}  // namespace

Drawing ReadDrawing(const Image& image, Polarity polarity) {
  cv::Mat1b light = SplitTones(OpaqueGrey(image));
  RemoveSpecks(light);
  cv::Rect box = PeelBorders(light, cv::Rect({}, light.size()));
  const bool paper_is_light = BorderShare(light(box)) > 0.5;
  const auto ink = [&] { return cv::Mat1b(paper_is_light ? cv::Mat(~light(box)) : light(box)); };
  light(box).setTo(paper_is_light ? 255 : 0, SkewFrame(ink()));
  box = PeelBorders(light, box);

  Drawing drawing{.raised = ink().clone(),
                  .corner = box.tl(),
                  .polarity = paper_is_light ? Polarity::kDark : Polarity::kLight};
  CheckHasLines(drawing.raised);
  if (polarity != Polarity::kAuto && polarity != drawing.polarity) {
    drawing.raised = ~drawing.raised;
    drawing.polarity = polarity;
  }
  return drawing;
}

}  // namespace ostraca
