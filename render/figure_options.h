#pragma once

#include <array>
#include <optional>

#include "base/fields.h"

namespace ostraca {

enum class FigureFormat { kPdf, kSvg, kPng };
constexpr auto EnumNames(FigureFormat /*tag*/) { return std::array{"pdf", "svg", "png"}; }

struct PageOptions {
  FigureFormat format = FigureFormat::kPdf;
  double width_mm = 180;  // The two columns of a journal's page.
  int dpi = 600;          // Of a PNG file.
  // The printed size over the true size. By default the panels fill the width.
  std::optional<double> scale;
  OSTRACA_FIELDS(format, width_mm, dpi, scale)
};

}  // namespace ostraca
