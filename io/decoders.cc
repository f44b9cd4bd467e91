#include "io/decoders.h"

#include <opencv2/core.hpp>
#include <utility>

#include "base/error.h"

namespace ostraca {

// libpng and libjpeg ask for an error handler that does not return, so an exception serves.
void FailDamagedPicture(std::string_view cause) {
  Fail(ErrorKind::kBadInput,
       "is a damaged picture, or is cut short ({:.200}); copy or export it again", cause);
}

void CheckPage(int pages, const DecodeOptions& options) {
  if (options.page > pages)
    Fail(ErrorKind::kBadInput, "has no page {}, but only {}; {}", options.page, pages,
         Remedy::kGivePage);
}

cv::Mat AllocatePixels(std::uint64_t width, std::uint64_t height, int type,
                       const DecodeOptions& options) {
  if (width == 0 || height == 0) FailDamagedPicture("it has no size");
  if (width > options.max_pixels / height) {
    Fail(ErrorKind::kBadInput,
         "claims {} x {} pixels, more than the limit of {} million; if that is true, reduce it",
         width, height, options.max_pixels / 1'000'000);
  }
  cv::Mat pixels(static_cast<int>(height), static_cast<int>(width), type);
  return pixels;
}

void TurnUpright(int orientation, DecodedPicture& picture) {
  if (orientation < 2 || orientation > 8) return;
  if (orientation > 4) {
    picture.pixels = picture.pixels.t();
    std::swap(picture.dots_per_inch.x, picture.dots_per_inch.y);
  }
  constexpr std::array kFlipCodes{0, 0, 1, -1};
  if (orientation != 5)
    cv::flip(picture.pixels, picture.pixels,
             kFlipCodes.at(static_cast<std::size_t>(orientation % 4)));
}

}  // namespace ostraca
