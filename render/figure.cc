#include "render/figure.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <opencv2/imgproc.hpp>

#include "base/error.h"
#include "base/owned.h"
#include "base/text.h"
#include "geometry/limits.h"
#include "io/png.h"
#include "render/figure_painter.h"

namespace ostraca {
namespace {

using CairoSurface = Owned<cairo_surface_t, cairo_surface_destroy>;

constexpr double kMmPerInch = 25.4;
constexpr double kPtPerMm = 72 / kMmPerInch;

// Returns the figure's height.
double PaintOn(const CairoSurface& surface, double units_per_mm, const Figure& figure,
               const PageOptions& page, bool only_measures = false) {
  const Owned<cairo_t, cairo_destroy> cairo(cairo_create(surface.get()));
  cairo_scale(cairo.get(), units_per_mm, units_per_mm);
  const double height_mm = PaintFigure(cairo.get(), figure, page, only_measures);
  if (const cairo_status_t status = cairo_status(cairo.get()); status != CAIRO_STATUS_SUCCESS)
    Fail(ErrorKind::kInternal, "cannot draw the figure: {}", cairo_status_to_string(status));
  return height_mm;
}

cairo_status_t AppendTo(void* file, const unsigned char* data, unsigned size) {
  std::copy_n(data, size, std::back_inserter(*static_cast<Bytes*>(file)));
  return CAIRO_STATUS_SUCCESS;
}

Bytes EncodePdf(const Figure& figure, const PageOptions& page, double height_mm) {
  Bytes file;
  const CairoSurface surface(cairo_pdf_surface_create_for_stream(
      AppendTo, &file, page.width_mm * kPtPerMm, height_mm * kPtPerMm));
  for (const auto& [key, text] : {std::pair(CAIRO_PDF_METADATA_TITLE, figure.title),
                                  {CAIRO_PDF_METADATA_CREATOR, figure.credit},
                                  {CAIRO_PDF_METADATA_SUBJECT, figure.description}})
    cairo_pdf_surface_set_metadata(surface.get(), key, Printable(text).c_str());
  PaintOn(surface, kPtPerMm, figure, page);
  cairo_surface_finish(surface.get());
  return file;
}

Bytes EncodeSvg(const Figure& figure, const PageOptions& page, double height_mm) {
  Bytes file;
  const CairoSurface surface(cairo_svg_surface_create_for_stream(
      AppendTo, &file, page.width_mm * kPtPerMm, height_mm * kPtPerMm));
  cairo_svg_surface_set_document_unit(surface.get(), CAIRO_SVG_UNIT_PT);
  PaintOn(surface, kPtPerMm, figure, page);
  cairo_surface_finish(surface.get());
  // Cairo writes no metadata into SVG.
  std::string text(AsText(file));
  return ToBytes(text.insert(text.find('>', text.find("<svg")) + 1,
                             fmt::format("\n<title>{}</title>\n<desc>{}</desc>",
                                         EscapeXml(figure.title), EscapeXml(figure.description))));
}

Bytes EncodeRaster(const Figure& figure, const PageOptions& page, double height_mm) {
  constexpr int kLongestSidePx = 32'767;  // Cairo's limit.
  const double px_per_mm = page.dpi / kMmPerInch;
  const cv::Size2d size = cv::Size2d(page.width_mm, height_mm) * px_per_mm;
  if (size.area() > kMaxPixels || std::max(size.width, size.height) > kLongestSidePx)
    Fail(ErrorKind::kUsage,
         "the figure would have {:.0f} x {:.0f} pixels; give a lower resolution, or choose PDF or "
         "SVG",
         size.width, size.height);
  cv::Mat4b pixels(cv::Size(size), cv::Vec4b::all(255));
  const CairoSurface surface(cairo_image_surface_create_for_data(
      pixels.data, CAIRO_FORMAT_RGB24, pixels.cols, pixels.rows, static_cast<int>(pixels.step1())));
  PaintOn(surface, px_per_mm, figure, page);
  cairo_surface_finish(surface.get());
  cv::Mat3b rgb;
  cv::cvtColor(pixels, rgb, cv::COLOR_BGRA2RGB);
  return EncodeScaledPng(rgb, 1 / px_per_mm,
                         {{"Title", Printable(figure.title)}, {"Description", figure.description}});
}

}  // namespace

Bytes EncodeFigure(const Figure& figure, const PageOptions& page) {
  const double height_mm = PaintOn(CairoSurface(cairo_image_surface_create(CAIRO_FORMAT_A8, 0, 0)),
                                   1, figure, page, true);
  if (page.format == FigureFormat::kPdf) return EncodePdf(figure, page, height_mm);
  if (page.format == FigureFormat::kSvg) return EncodeSvg(figure, page, height_mm);
  return EncodeRaster(figure, page, height_mm);
}

}  // namespace ostraca
