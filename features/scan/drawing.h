#pragma once

#include <opencv2/core/mat.hpp>

#include "io/image.h"
#include "io/source.h"

namespace ostraca {

// A design's lines, without the margins, frame and specks around them.
struct Drawing {
  cv::Mat1b raised;   // 255 where the sherd stands raised, at the picture's own pixel size.
  cv::Point corner;   // Where its top left pixel lies in the picture.
  Polarity polarity;  // The one that was used; never kAuto.
};

// With kAuto, the lines are raised and the paper is not, whichever of them is the lighter. Throws
// kNotAScan for a photograph or depth image, and kBadInput for a blank page.
[[nodiscard]] Drawing ReadDrawing(const Image& image, Polarity polarity);

}  // namespace ostraca
