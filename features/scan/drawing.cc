#include "features/scan/drawing.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "base/error.h"
#include "features/scan/paper.h"
#include "features/scan/picture_scale.h"
#include "features/segmentation/skeleton.h"
#include "geometry/image_filters.h"

namespace ostraca {
namespace {

[[noreturn]] void FailBlank() {
  Fail(ErrorKind::kBadInput, "is blank, or has only a frame or specks; export the drawing again");
}

// Composites onto a background. If the opaque pixels have one tone it is the ink, and the
// background contrasts with it; if they have two, the background is the commoner.
cv::Mat1f OpaqueGrey(const Image& image) {
  cv::Mat1f grey = image.grey.clone();
  cv::patchNaNs(grey, 0);
  if (!image.opacity.empty()) {
    const cv::Mat1b solid(image.opacity > 0.5);
    double low = 0;
    double high = 0;
    cv::minMaxLoc(grey, &low, &high, nullptr, nullptr, solid);
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(grey, mean, deviation, solid);
    const double white = high > 255 ? 65535 : 255;
    double background = mean[0] > (low + high) / 2 ? high : low;
    if (deviation[0] < 0.15 * white) background = mean[0] > white / 2 ? 0 : white;
    grey = (grey - background).mul(image.opacity) + background;
  }
  return grey;
}

struct TwoTones {
  cv::Mat1b light;
  // Otsu's separability, the between-class fraction of the variance: 0.64 for a normal
  // distribution, 0.75 for a uniform one.
  double separability = 0;
};

TwoTones SplitTones(const cv::Mat1f& tones) {
  cv::Mat1b grey;
  cv::normalize(tones, grey, 0, 255, cv::NORM_MINMAX, CV_8U);
  cv::Mat1b light;
  cv::threshold(grey, light, 0, 255, cv::THRESH_BINARY | cv::THRESH_OTSU);
  const double fraction = cv::mean(light)[0] / 255;
  if (fraction == 0 || fraction == 1) FailBlank();
  const double light_tone = cv::mean(grey, light)[0];
  const double dark_tone = cv::mean(grey, ~light)[0];
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(grey, mean, deviation);
  // A threshold midway between the class means gives the same lines for either polarity.
  return {cv::Mat1b(grey > (light_tone + dark_tone) / 2),
          fraction * (1 - fraction) * std::pow((light_tone - dark_tone) / deviation[0], 2)};
}

// 255 where the image is light.
cv::Mat1b Binarize(const cv::Mat1f& grey) {
  TwoTones best = SplitTones(grey);
  if (best.separability < 0.9) {
    if (const std::optional<cv::Mat1f> even = EvenOutLight(grey)) {
      if (TwoTones other = SplitTones(*even);
          other.separability > std::max(0.85, best.separability))
        best = other;
    }
  }
  if (best.separability < 0.78) {
    Fail(ErrorKind::kNotAScan,
         "has continuous tones, as a photograph, rubbing or depth image does; a design is a line "
         "drawing");
  }
  return best.light;
}

void RemoveRuledLines(cv::Mat1b& light) {
  const bool is_ink_dark = cv::mean(light)[0] > 127;
  const cv::Mat1b ink = RemoveRuling(is_ink_dark ? cv::Mat1b(~light) : light);
  light = is_ink_dark ? cv::Mat1b(~ink) : ink;
}

// Specks are measured against the width of the lines, since the scale may not be known yet.
void RemoveSpecks(cv::Mat1b& light) {
  cv::Mat1b smooth;
  cv::medianBlur(light, smooth, 3);
  const double line_width =
      MeasureLineWidth(cv::mean(smooth)[0] > 127 ? cv::Mat1b(~smooth) : smooth);
  // A median filter would erase lines that are only a pixel or two wide.
  if (line_width < 4) return;
  const auto is_speck = [&](const int* stats) {
    return stats[cv::CC_STAT_AREA] < std::min(0.25 * line_width * line_width, 400.0);
  };
  light = smooth ^ (SelectComponents(smooth, 4, is_speck) |
                    SelectComponents(cv::Mat1b(~smooth), 4, is_speck));
}

// The fraction of the border pixels that are set.
double BorderFraction(const cv::Mat1b& mask) {
  const double sum = cv::sum(mask.row(0))[0] + cv::sum(mask.row(mask.rows - 1))[0] +
                     cv::sum(mask.col(0))[0] + cv::sum(mask.col(mask.cols - 1))[0];
  return sum / 255 / (2 * (mask.rows + mask.cols));
}

// The inside of a frame with rounded corners. `other` is the paper, both inside and in the corners.
cv::Rect FindRoundedFrameInterior(const cv::Mat1b& other) {
  const cv::Rect inner = cv::boundingRect(SelectComponents(other, 4, [&](const int* stats) {
    const cv::Rect component(stats[0], stats[1], stats[2], stats[3]);
    return (component & cv::Rect(1, 1, other.cols - 2, other.rows - 2)) == component;
  }));
  const bool is_frame =
      inner.area() > 0.7 * other.size().area() && BorderFraction(other(inner)) > 0.9;
  return is_frame ? inner : cv::Rect({}, other.size());
}

// Crops successive uniform borders: a margin, a frame, the margin inside the frame.
cv::Rect CropBorders(const cv::Mat1b& light, cv::Rect box) {
  while (!box.empty()) {
    const double fraction = BorderFraction(light(box));
    if (fraction > 0.1 && fraction < 0.9) break;
    const cv::Mat1b other = fraction > 0.5 ? cv::Mat(~light(box)) : light(box);
    cv::Rect inner = cv::boundingRect(other);
    if (inner.size() == box.size()) inner = FindRoundedFrameInterior(other);
    if (inner.size() == box.size()) break;
    box = inner + box.tl();
  }
  if (box.width < 16 || box.height < 16) FailBlank();
  return box;
}

// The mask of a frame that was scanned askew: a nearly rectangular component around it all.
cv::Mat1b FindSkewedFrame(const cv::Mat1b& ink) {
  cv::Mat1b outermost = SelectComponents(ink, 4, [&](const int* stats) {
    return stats[cv::CC_STAT_WIDTH] > 0.95 * ink.cols &&
           stats[cv::CC_STAT_HEIGHT] > 0.95 * ink.rows;
  });
  const int max_outliers = cv::countNonZero(outermost) / 100;
  const cv::Rect middle(cv::Point(ink.size() / 4), ink.size() / 2);
  if (cv::countNonZero(outermost(middle)) > max_outliers) outermost = 0;
  std::vector<cv::Point> pixels;
  cv::findNonZero(outermost, pixels);
  if (pixels.empty()) return outermost;
  cv::RotatedRect inside = cv::minAreaRect(pixels);
  const float band = 0.07F * std::min(inside.size.width, inside.size.height);
  inside.size -= cv::Size2f(band, band);
  std::vector<cv::Point2f> corners(4);
  inside.points(corners.data());
  const auto outliers = std::ranges::count_if(
      pixels, [&](cv::Point pixel) { return cv::pointPolygonTest(corners, pixel, false) > 0; });
  if (outliers > max_outliers) outermost = 0;
  return outermost;
}

// Lines are thin relative to the image; a sherd's silhouette on a black background is not.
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

// A design's lines, without the margins, frame and specks around them.
struct Drawing {
  cv::Mat1b raised;   // 255 where the sherd is raised, at the image's resolution.
  cv::Point corner;   // The position of its top left pixel in the image.
  Polarity polarity;  // Never kAuto.
};

Drawing CleanDrawing(const Image& image, Polarity polarity) {
  cv::Mat1b light = Binarize(OpaqueGrey(image));
  RemoveRuledLines(light);
  RemoveSpecks(light);
  cv::Rect box = CropBorders(light, cv::Rect({}, light.size()));
  const bool paper_is_light = BorderFraction(light(box)) > 0.5;
  const auto ink = [&] { return cv::Mat1b(paper_is_light ? cv::Mat(~light(box)) : light(box)); };
  light(box).setTo(paper_is_light ? 255 : 0, FindSkewedFrame(ink()));
  box = CropBorders(light, box);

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

constexpr double kMinDesignMm = 10;
constexpr double kMaxDesignMm = 500;

// `options` may state the scale, and else the picture does.
double ChooseMmPerPx(const Image& image, const cv::Mat1b& lines, const ScanOptions& options) {
  if (options.mm_per_px) return *options.mm_per_px;
  if (!options.length_mm) return MmPerPxByResolution(image, std::max(lines.cols, lines.rows));
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(lines, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  PointCloud points;
  for (const auto& contour : contours) {
    for (const cv::Point point : contour) points.emplace_back(point.x, point.y, 0);
  }
  return *options.length_mm / std::max(1.0F, MeasureDiameter(points));
}

// Returns a warning if they are outlines.
std::vector<std::string> FillIfOutlines(cv::Mat1b& lines, double mm_per_px) {
  if (!AreOutlines(lines, mm_per_px)) return {};
  const std::optional<cv::Mat1b> filled = FillOutlines(lines, mm_per_px);
  // Some paddles have ridges as fine as a broad pen's line.
  if (!filled && MeasureLineWidth(lines) * mm_per_px > 0.35) return {};
  if (!filled)
    return {
        "seems to show only the outlines of its ridges, and they do not close; fill the ridges in, "
        "or little will match"};
  lines = *filled;
  return {
      "shows only the outlines of its ridges, which were filled in; if its lines are themselves "
      "the ridges, state its polarity"};
}

}  // namespace

ExtractedObject ExtractDesign(const Image& picture, const ScanOptions& options) {
  const Image image = WithSquarePixels(picture);
  const Polarity polarity = options.polarity.value_or(Polarity::kAuto);
  Drawing drawing = CleanDrawing(image, polarity);
  const double mm_per_px = ChooseMmPerPx(image, drawing.raised, options);
  const double length_mm = std::max(drawing.raised.cols, drawing.raised.rows) * mm_per_px;
  if (length_mm < kMinDesignMm || length_mm > kMaxDesignMm) {
    Fail(ErrorKind::kBadInput,
         "would be {:.4g} mm long at {:g} mm a pixel, and a design is {} to {} mm; {}", length_mm,
         mm_per_px, kMinDesignMm, kMaxDesignMm,
         image.is_vector || options.length_mm ? Remedy::kGiveLength : Remedy::kCheckScale);
  }
  std::vector<std::string> warnings;
  if (polarity == Polarity::kAuto) warnings = FillIfOutlines(drawing.raised, mm_per_px);
  const bool is_stated = options.mm_per_px || options.length_mm;
  const bool is_exact = options.mm_per_px || (image.is_vector && !options.length_mm);
  const HeightMap height_map = RasterizeDrawing(drawing.raised, mm_per_px);
  const cv::Point2d origin_mm =
      cv::Point2d(kDrawingRimMm, kDrawingRimMm) - cv::Point2d(drawing.corner) * mm_per_px;
  return {.findings = {.kind = Kind::kDesign,
                       .mm_per_px = mm_per_px,
                       .scale_basis = is_stated ? ScaleSource::kStated : ScaleSource::kFromFile,
                       .approximate_scale = options.approximate_scale.value_or(!is_exact),
                       .polarity = drawing.polarity,
                       .extent = MeasureExtent(height_map),
                       .origin_mm = {origin_mm.x, origin_mm.y},
                       .warnings = warnings},
          .segmentation = SegmentDrawing(height_map)};
}

}  // namespace ostraca
