#include "render/layout.h"

#include <fmt/core.h>
#include <pango/pangocairo.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/owned.h"
#include "base/text.h"

#ifdef __SANITIZE_ADDRESS__
// Fontconfig keeps its caches, out of LeakSanitizer's sight, for the life of the process.
extern "C" const char* __lsan_default_suppressions() { return "leak:libfontconfig"; }
extern "C" const char* __lsan_default_options() { return "print_suppressions=0"; }
#endif

namespace ostraca {
namespace {

constexpr int kMarginPx = 12;
constexpr int kLinePx = 22;
constexpr int kTextPx = 15;

void DrawScaleBar(cv::Mat3b& image, cv::Point corner, double mm_per_px) {
  const double length_mm = RoundLengthDown(mm_per_px * image.cols / 3);
  const int length_px = cvRound(length_mm / mm_per_px);
  cv::rectangle(image, cv::Rect(corner.x, corner.y + 7, length_px, 5), kInk, cv::FILLED);
  DrawText(image, fmt::format("{:g} mm", length_mm), corner + cv::Point(length_px + 8, 0), kTextPx);
}

}  // namespace

cv::Vec3b DistinctColour(std::size_t index) {
  const std::array<cv::Vec3b, 6> colours{
      {{0, 114, 178}, {213, 94, 0}, {0, 158, 115}, {204, 121, 167}, {230, 159, 0}, {86, 180, 233}}};
  return colours.at(index % colours.size());
}

double RoundLengthDown(double longest) {
  const double power = std::pow(10, std::floor(std::log10(longest)));
  return power * (longest >= 5 * power ? 5 : longest >= 2 * power ? 2 : 1);
}

void DrawText(cv::Mat3b& image, const std::string& text, cv::Point corner, int height_px) {
  const cv::Rect box =
      cv::Rect(corner, cv::Size(image.cols, 2 * height_px)) & cv::Rect({}, image.size());
  if (box.empty()) return;
  // Cairo wants rows of a multiple of four bytes.
  cv::Mat1b alpha(box.height, (box.width + 3) / 4 * 4, uchar{0});
  const Owned<cairo_surface_t, cairo_surface_destroy> surface(cairo_image_surface_create_for_data(
      alpha.data, CAIRO_FORMAT_A8, box.width, box.height, alpha.cols));
  const Owned<cairo_t, cairo_destroy> cairo(cairo_create(surface.get()));
  const Owned<PangoLayout, g_object_unref> layout(pango_cairo_create_layout(cairo.get()));
  const Owned<PangoFontDescription, pango_font_description_free> font(
      pango_font_description_from_string(fmt::format("Sans {}px", height_px).c_str()));
  pango_layout_set_font_description(layout.get(), font.get());
  pango_layout_set_width(layout.get(), box.width * PANGO_SCALE);
  pango_layout_set_ellipsize(layout.get(), PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_set_text(layout.get(), Printable(text).c_str(), -1);
  pango_cairo_show_layout(cairo.get(), layout.get());
  cairo_surface_flush(surface.get());
  for (cv::Point at; at.y < box.height; ++at.y) {
    for (at.x = 0; at.x < box.width; ++at.x) {
      cv::Vec3b& pixel = image(at + box.tl());
      pixel = cv::Vec3f(pixel) + (cv::Vec3f(kInk) - cv::Vec3f(pixel)) * (alpha(at) / 255.0);
    }
  }
}

cv::Mat3b Captioned(const cv::Mat3b& image, const std::vector<std::string>& lines,
                    std::optional<double> mm_per_px) {
  constexpr int kMinWidthPx = 330;
  const int top = kMarginPx + kLinePx * static_cast<int>(lines.size());
  cv::Mat3b framed;
  cv::copyMakeBorder(image, framed, top, kMarginPx + (mm_per_px ? kLinePx : 0), kMarginPx,
                     kMarginPx + std::max(0, kMinWidthPx - image.cols),
                     cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, kPaper);
  for (int y = kMarginPx - 4; const std::string& line : lines) {
    DrawText(framed, line, {kMarginPx, y}, kTextPx);
    y += kLinePx;
  }
  if (mm_per_px) DrawScaleBar(framed, {kMarginPx, top + image.rows + 6}, *mm_per_px);
  return framed;
}

}  // namespace ostraca
