// SVG and PDF.

#include <cairo.h>
#include <librsvg/rsvg.h>
#include <poppler.h>

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/error.h"
#include "base/owned.h"
#include "io/decoders.h"

namespace ostraca {
namespace {

constexpr double kDotsPerInch = 254;
constexpr double kMinLengthPx = 1500;
constexpr int kMaxSidePx = 32'767;  // Cairo's limit.

// `draw` paints a page of `size`, in units of which `per_inch` make an inch, or zero if none do.
DecodedPicture Render(cv::Size2d size, double per_inch, const DecodeOptions& options,
                      const auto& draw) {
  const double length = std::max(size.width, size.height);
  if (!(size.width > 0 && size.height > 0 && length < 1e9)) FailDamagedPicture("it has no size");
  const double scale = std::max(per_inch > 0 ? kDotsPerInch / per_inch : 0, kMinLengthPx / length);
  if (scale * length > kMaxSidePx)
    Fail(ErrorKind::kBadInput, "is a page of more than 3 m; crop it to the drawing");
  const auto to_px = [&](double side) {
    return static_cast<std::uint64_t>(std::ceil(side * scale));
  };
  cv::Mat pixels = AllocatePixels(to_px(size.width), to_px(size.height), CV_8UC4, options);
  // White lines on nothing show only on black.
  for (const double paper : {255, 0}) {
    pixels = cv::Scalar(paper, paper, paper, 255);
    const Owned<cairo_surface_t, cairo_surface_destroy> surface(
        cairo_image_surface_create_for_data(pixels.data, CAIRO_FORMAT_RGB24, pixels.cols,
                                            pixels.rows, static_cast<int>(pixels.step1())));
    const Owned<cairo_t, cairo_destroy> cairo(cairo_create(surface.get()));
    cairo_scale(cairo.get(), scale, scale);
    draw(cairo.get());
    cairo_surface_flush(surface.get());
    if (cv::countNonZero(pixels.reshape(1) != 255) > 0) break;
  }
  cv::cvtColor(pixels, pixels, cv::COLOR_BGRA2RGB);
  return {pixels, cv::Point2d(per_inch, per_inch) * scale};
}

[[noreturn]] void FailWith(GError* failure) {
  const Owned<GError, g_error_free> error(failure);
  const std::string_view cause = error ? error->message : "it cannot be drawn";
  FailDamagedPicture(cause.substr(0, cause.find('\n')));
}

}  // namespace

DecodedPicture DecodeSvg(ByteView bytes, const DecodeOptions& options) {
  constexpr double kCssPerInch = 96;
  CheckPage(1, options);
  GError* error = nullptr;
  // With no base address, librsvg follows no link.
  const Owned<RsvgHandle, g_object_unref> svg(
      rsvg_handle_new_from_data(bytes.data(), bytes.size(), &error));
  if (!svg) FailWith(error);
  rsvg_handle_set_dpi(svg.get(), kCssPerInch);
  RsvgLength width{};
  RsvgRectangle view{};
  rsvg_handle_get_intrinsic_dimensions(svg.get(), nullptr, &width, nullptr, nullptr, nullptr,
                                       &view);
  RsvgRectangle page{};
  if (rsvg_handle_get_intrinsic_size_in_pixels(svg.get(), &page.width, &page.height) == 0)
    page = {0, 0, view.width, view.height};
  // Programs disagree on how large a pixel is, so only a physical unit gives the scale.
  const bool is_physical = width.unit >= RSVG_UNIT_IN && width.unit <= RSVG_UNIT_PC;
  return Render({page.width, page.height}, is_physical ? kCssPerInch : 0, options,
                [&](cairo_t* cairo) {
                  if (rsvg_handle_render_document(svg.get(), cairo, &page, &error) == 0)
                    FailWith(error);
                });
}

DecodedPicture DecodePdf(ByteView bytes, const DecodeOptions& options) {
  constexpr std::size_t kMaxCaptionBytes = 600;
  // Poppler would mend a file that lacks its end, and draw what is left.
  if (AsText(bytes.last(std::min<std::size_t>(bytes.size(), 2048))).find("%%EOF") ==
      std::string_view::npos)
    FailDamagedPicture("the PDF has no end");
  GError* error = nullptr;
  const Owned<GBytes, g_bytes_unref> data(g_bytes_new_static(bytes.data(), bytes.size()));
  const Owned<PopplerDocument, g_object_unref> document(
      poppler_document_new_from_bytes(data.get(), nullptr, &error));
  if (!document) FailWith(error);
  const int pages = poppler_document_get_n_pages(document.get());
  CheckPage(pages, options);
  const Owned<PopplerPage, g_object_unref> page(
      poppler_document_get_page(document.get(), options.page - 1));
  if (!page) FailWith(nullptr);
  const Owned<char, g_free> text(poppler_page_get_text(page.get()));
  if (text && std::string_view(text.get()).size() > kMaxCaptionBytes) return {.pages = pages};
  cv::Size2d size;
  poppler_page_get_size(page.get(), &size.width, &size.height);
  DecodedPicture picture =
      Render(size, 72, options, [&](cairo_t* cairo) { poppler_page_render(page.get(), cairo); });
  picture.pages = pages;
  return picture;
}

}  // namespace ostraca
