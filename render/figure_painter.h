#pragma once

#include <cairo.h>

#include "render/figure.h"

namespace ostraca {

// Lays the figure out and paints it, on a context whose unit is the page's millimetre. Returns its
// height. With `only_measures`, the panels' layers are passed over.
double PaintFigure(cairo_t* cairo, const Figure& figure, const PageOptions& page,
                   bool only_measures);

}  // namespace ostraca
