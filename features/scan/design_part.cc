#include "features/scan/design_part.h"

#include <algorithm>

#include "base/error.h"
#include "features/scan/drawing.h"
#include "features/segmentation/curves.h"

namespace ostraca {
namespace {

constexpr double kSmallestDesignMm = 10;
constexpr double kLargestDesignMm = 500;

// Programs write 72 or 96 into a picture whose size nobody stated.
bool IsPlausible(double dots_per_inch, int length_px) {
  const double length_mm = length_px * Millimetres(Units::kIn) / dots_per_inch;
  return dots_per_inch > 99 && dots_per_inch < 2401 && length_mm >= 20 && length_mm <= 400;
}

}  // namespace

ExtractedObject DesignPart(const Image& image, const ScanOptions& settings) {
  const Drawing drawing = ReadDrawing(image, settings.polarity.value_or(Polarity::kAuto));
  const int length_px = std::max(drawing.raised.cols, drawing.raised.rows);
  if (!settings.mm_per_px && !IsPlausible(image.dots_per_inch.value_or(0), length_px)) {
    Fail(ErrorKind::kBadInput, "{1}, so its scale is unknown; {0}", Remedy::kGivePixelSize,
         image.dots_per_inch ? fmt::format("states {:.0f} dots an inch, which is not plausible",
                                           *image.dots_per_inch)
                             : "states no resolution");
  }
  const double mm_per_px =
      settings.mm_per_px.value_or(Millimetres(Units::kIn) / image.dots_per_inch.value_or(1));
  const double length_mm = length_px * mm_per_px;
  if (length_mm < kSmallestDesignMm || length_mm > kLargestDesignMm) {
    Fail(ErrorKind::kBadInput,
         "would be {:.4g} mm long at {:g} mm a pixel, and a design is {} to {} mm; {}", length_mm,
         mm_per_px, kSmallestDesignMm, kLargestDesignMm, Remedy::kCheckScale);
  }
  const HeightMap relief = RasterizeDrawing(drawing.raised, mm_per_px);
  const cv::Point2d origin_mm =
      cv::Point2d(kDrawingRimMm, kDrawingRimMm) - cv::Point2d(drawing.corner) * mm_per_px;
  return {
      .findings = {.kind = Kind::kDesign,
                   .mm_per_px = mm_per_px,
                   .scale_basis =
                       settings.mm_per_px ? ScaleSource::kStated : ScaleSource::kFromFile,
                   .approximate_scale = settings.approximate_scale.value_or(!settings.mm_per_px),
                   .polarity = drawing.polarity,
                   .extent = ExtentOf(relief),
                   .origin_mm = {origin_mm.x, origin_mm.y}},
      .tracing = TraceDrawing(relief)};
}

}  // namespace ostraca
