#include "render/figure_painter.h"

#include <fmt/core.h>
#include <pango/pangocairo.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <span>

#include "base/error.h"
#include "base/owned.h"
#include "base/text.h"
#include "render/diverging.h"
#include "render/layout.h"

namespace ostraca {
namespace {

constexpr double kMarginMm = 2;
constexpr double kGapMm = 4;
constexpr double kMmPerPt = 25.4 / 72;

struct TextStyle {
  double pt = 7;
  bool is_bold = false;
};

void SetColour(cairo_t* cairo, const cv::Vec3b& colour) {
  cairo_set_source_rgb(cairo, colour[0] / 255.0, colour[1] / 255.0, colour[2] / 255.0);
}

// A paragraph of plain text, which is wrapped so that no id is cut short.
class Paragraph {
 public:
  Paragraph(cairo_t* cairo, const std::string& text, TextStyle style, double width_mm)
      : cairo_(cairo), layout_(pango_cairo_create_layout(cairo)) {
    // Without hinting, the lines break alike in every format.
    const Owned<cairo_font_options_t, cairo_font_options_destroy> options(
        cairo_font_options_create());
    cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
    PangoContext* const context = pango_layout_get_context(layout_.get());
    pango_cairo_context_set_font_options(context, options.get());
    pango_context_set_round_glyph_positions(context, 0);
    pango_context_set_matrix(context, nullptr);
    const Owned<PangoFontDescription, pango_font_description_free> font(
        pango_font_description_from_string(style.is_bold ? "Sans Bold" : "Sans"));
    pango_font_description_set_absolute_size(font.get(),
                                             style.pt * kMmPerPt / kUnitMm * PANGO_SCALE);
    pango_layout_set_font_description(layout_.get(), font.get());
    pango_layout_set_width(layout_.get(), pango_units_from_double(width_mm / kUnitMm));
    pango_layout_set_wrap(layout_.get(), PANGO_WRAP_WORD_CHAR);
    const Owned<PangoAttrList, pango_attr_list_unref> attributes(pango_attr_list_new());
    pango_attr_list_insert(attributes.get(), pango_attr_insert_hyphens_new(0));
    pango_layout_set_attributes(layout_.get(), attributes.get());
    pango_layout_set_text(layout_.get(), Printable(text).c_str(), -1);
  }

  [[nodiscard]] cv::Size2d SizeMm() const {
    cv::Size size;
    pango_layout_get_size(layout_.get(), &size.width, &size.height);
    return cv::Size2d(size) * (kUnitMm / PANGO_SCALE);
  }

  void Paint(cv::Point2d corner) const {
    cairo_save(cairo_);
    SetColour(cairo_, kInk);
    cairo_translate(cairo_, corner.x, corner.y);
    cairo_scale(cairo_, kUnitMm, kUnitMm);
    cairo_move_to(cairo_, 0, 0);
    pango_cairo_show_layout(cairo_, layout_.get());
    cairo_restore(cairo_);
  }

 private:
  static constexpr double kUnitMm = 0.05;  // Pango rounds a font's metrics to whole units.

  cairo_t* cairo_;
  Owned<PangoLayout, g_object_unref> layout_;
};

// Returns the y below it.
double Write(cairo_t* cairo, const std::string& text, TextStyle style, cv::Point2d corner,
             double width_mm) {
  if (text.empty()) return corner.y;
  const Paragraph paragraph(cairo, text, style, width_mm);
  paragraph.Paint(corner);
  return corner.y + paragraph.SizeMm().height;
}

void FillRectangle(cairo_t* cairo, const cv::Rect2d& box, const cv::Vec3b& colour) {
  SetColour(cairo, colour);
  cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
  cairo_fill(cairo);
}

// Paints one panel's layers, whose coordinates it maps to the page.
struct LayerPainter {
  cairo_t* cairo;
  cv::Point2d origin;
  double scale;

  [[nodiscard]] cv::Point2d ToPage(const FlatPoint& at) const {
    return origin + cv::Point2d(at[0], at[1]) * scale;
  }

  void Trace(const Polygons& rings) const {
    cairo_new_path(cairo);
    for (const std::vector<FlatPoint>& ring : rings) {
      cairo_new_sub_path(cairo);
      for (const FlatPoint& corner : ring) cairo_line_to(cairo, ToPage(corner).x, ToPage(corner).y);
      cairo_close_path(cairo);
    }
  }

  void operator()(const ShapeLayer& shape) const {
    Trace(shape.rings);
    if (shape.fill) {
      SetColour(cairo, *shape.fill);
      cairo_fill_preserve(cairo);
    }
    if (!shape.line) return;
    const double dash_mm = 4 * shape.line_mm;
    cairo_set_dash(cairo, &dash_mm, shape.is_dashed ? 1 : 0, 0);
    cairo_set_line_width(cairo, shape.line_mm);
    SetColour(cairo, *shape.line);
    cairo_stroke(cairo);
  }

  void operator()(const RasterLayer& raster) const {
    if (raster.pixels.empty()) return;
    if (!raster.clip.empty()) {
      Trace(raster.clip);
      cairo_clip(cairo);
    }
    const Owned<cairo_surface_t, cairo_surface_destroy> image(
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, raster.pixels.cols, raster.pixels.rows));
    cv::cvtColor(raster.pixels,
                 cv::Mat4b(raster.pixels.rows, raster.pixels.cols,
                           reinterpret_cast<cv::Vec4b*>(cairo_image_surface_get_data(image.get()))),
                 cv::COLOR_RGB2BGRA);
    cairo_surface_mark_dirty(image.get());
    const cv::Point2d corner = ToPage({raster.box.x, raster.box.y});
    cairo_translate(cairo, corner.x, corner.y);
    cairo_scale(cairo, scale * raster.box.width / raster.pixels.cols,
                scale * raster.box.height / raster.pixels.rows);
    cairo_set_source_surface(cairo, image.get(), 0, 0);
    cairo_paint(cairo);
  }

  void operator()(const LabelLayer& label) const {
    const Paragraph text(cairo, label.text, {6, true}, 30);
    const cv::Rect2d box(ToPage(label.centre) - cv::Point2d(text.SizeMm()) / 2, text.SizeMm());
    FillRectangle(cairo, box - cv::Point2d(0.3, 0) + cv::Size2d(0.6, 0), kPaper);
    text.Paint(box.tl());
  }
};

// `cell` is the panel's place on the page. Returns the y below its caption.
double PaintPanel(cairo_t* cairo, const Panel& panel, const cv::Rect2d& cell, double scale,
                  bool only_measures) {
  const LayerPainter painter{
      cairo, cv::Point2d(cell.x, cell.br().y - panel.box.height * scale) - panel.box.tl() * scale,
      scale};
  for (const PanelLayer& layer : panel.layers) {
    if (only_measures) break;
    cairo_save(cairo);
    std::visit(painter, layer);
    cairo_restore(cairo);
    cairo_new_path(cairo);
  }
  const double units_per_mm = panel.file_units_per_mm.value_or(1) / scale;
  const double length = RoundLengthDown(units_per_mm * cell.width / 2.5);
  const cv::Rect2d bar(cell.x, cell.br().y + 2, length / units_per_mm, 0.7);
  FillRectangle(cairo, bar, {0, 0, 0});
  double y =
      Write(cairo, fmt::format("{:g} {}", length, panel.file_units_per_mm ? "file units" : "mm"),
            {6}, {bar.br().x + 1, bar.y - 0.9}, cell.width - bar.width) +
      0.5;
  for (const std::string& line : panel.caption)
    y = Write(cairo, line, {7, &line == panel.caption.data()}, {cell.x, y}, cell.width);
  return y;
}

double PaintColourBar(cairo_t* cairo, const std::string& range, cv::Point2d corner) {
  constexpr double kWidthMm = 46;
  cv::Mat3b colours(1, 101);
  for (int i = 0; i < colours.cols; ++i)
    colours(i) = DivergingColour(static_cast<float>(i - 50) / 50);
  cairo_save(cairo);
  LayerPainter{cairo, corner, 1}(RasterLayer{cv::repeat(colours, 8, 1), {0, 0, kWidthMm, 2.5}});
  cairo_restore(cairo);
  double bottom = 0;
  for (double place = 0; const std::string& label : {"−" + range, std::string("0"), "+" + range}) {
    const Paragraph text(cairo, label, {6}, kWidthMm);
    text.Paint(corner + cv::Point2d(place * (kWidthMm - text.SizeMm().width), 3));
    bottom = corner.y + 3 + text.SizeMm().height;
    place += 0.5;
  }
  return bottom;
}

struct PanelGrid {
  std::size_t columns;
  double cell_mm;
  double scale;
};

PanelGrid ChooseGrid(const Figure& figure, const PageOptions& page) {
  constexpr double kTallest = 1.25;  // A panel's height over its cell's width.
  cv::Size2d largest(1e-9, 1e-9);
  for (const Panel& panel : figure.panels)
    largest = {std::max(largest.width, panel.box.width),
               std::max(largest.height, panel.box.height)};
  for (std::size_t columns = std::clamp<std::size_t>(figure.panels.size(), 1, figure.columns);
       columns > 0; --columns) {
    const double cell_mm =
        (page.width_mm - 2 * kMarginMm + kGapMm) / static_cast<double>(columns) - kGapMm;
    if (!page.scale)
      return {columns, cell_mm, cell_mm / std::max(largest.width, largest.height / kTallest)};
    if (largest.width * *page.scale <= cell_mm) return {columns, cell_mm, *page.scale};
  }
  Fail(ErrorKind::kUsage,
       "at that scale the figure must be {:.0f} mm wide; give a greater width or a smaller scale",
       std::ceil(largest.width * page.scale.value_or(1) + 2 * kMarginMm));
}

}  // namespace

double PaintFigure(cairo_t* cairo, const Figure& figure, const PageOptions& page,
                   bool only_measures) {
  const auto [columns, cell_mm, scale] = ChooseGrid(figure, page);
  const double width_mm = page.width_mm - 2 * kMarginMm;
  cairo_set_fill_rule(cairo, CAIRO_FILL_RULE_EVEN_ODD);
  cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
  double y = Write(cairo, figure.title, {9, true}, {kMarginMm, kMarginMm}, width_mm);
  for (std::span rest(figure.panels); !rest.empty();) {
    const std::span row = rest.first(std::min(columns, rest.size()));
    rest = rest.subspan(row.size());
    cv::Rect2d cell(kMarginMm, y + (y > kMarginMm ? kGapMm : 0), cell_mm, 0);
    for (const Panel& panel : row) cell.height = std::max(cell.height, panel.box.height * scale);
    for (const Panel& panel : row) {
      y = std::max(y, PaintPanel(cairo, panel, cell, scale, only_measures));
      cell.x += cell_mm + kGapMm;
    }
  }
  if (!figure.colour_range.empty())
    y = PaintColourBar(cairo, figure.colour_range, {kMarginMm, y + kGapMm});
  if (!figure.legend.empty()) y = Write(cairo, figure.legend, {}, {kMarginMm, y + 3}, width_mm);
  if (!figure.credit.empty()) y = Write(cairo, figure.credit, {5}, {kMarginMm, y + 1}, width_mm);
  return y + kMarginMm;
}

}  // namespace ostraca
