#include "features/scan/picture_scale.h"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/error.h"

namespace ostraca {

Image WithSquarePixels(Image image) {
  const double stretch = image.dots_per_inch.x / image.dots_per_inch.y;
  if (!(stretch >= 0.2 && stretch <= 5) || std::abs(stretch - 1) < 1e-3) return image;
  for (cv::Mat1f* plane : {&image.grey, &image.opacity}) {
    if (!plane->empty())
      cv::resize(*plane, *plane, {plane->cols, cvCeil(plane->rows * stretch)}, 0, 0,
                 stretch < 1 ? cv::INTER_AREA : cv::INTER_LINEAR);
  }
  image.dots_per_inch.y = image.dots_per_inch.x;
  return image;
}

double MmPerPxByResolution(const Image& image, int length_px) {
  const double dots_per_inch = image.dots_per_inch.x;
  const Remedy remedy = image.is_vector ? Remedy::kGiveLength : Remedy::kGivePixelSize;
  if (!(dots_per_inch > 0)) {
    Fail(ErrorKind::kBadInput, "states no {}, so its scale is unknown; {}",
         image.is_vector ? "physical size" : "resolution", remedy);
  }
  const double mm_per_px = Millimetres(Units::kIn) / dots_per_inch;
  // Programs write 72 or 96 DPI into an image whose resolution was never set.
  const bool is_plausible = dots_per_inch > 99 && dots_per_inch < 2401 &&
                            length_px * mm_per_px >= 20 && length_px * mm_per_px <= 450;
  if (!is_plausible && !image.is_vector) {
    Fail(ErrorKind::kBadInput,
         "states {:.0f} dots an inch, which is not plausible, so its scale is unknown; {}",
         dots_per_inch, remedy);
  }
  return mm_per_px;
}

}  // namespace ostraca
