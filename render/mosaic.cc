#include "render/mosaic.h"

#include <fmt/format.h>
#include <potracelib.h>

#include <array>
#include <climits>
#include <opencv2/imgproc.hpp>

#include "base/error.h"
#include "base/owned.h"
#include "geometry/image_filters.h"
#include "render/layout.h"
#include "render/shading.h"

namespace ostraca {
namespace {

constexpr int kUnknownGrey = 230;

cv::Mat1b Smoothed(const cv::Mat1b& mask) {
  return cv::Mat1b(Upsample(Blur(MaskToWeights(mask), 0.8)) > 0.5);
}

// The data of an SVG path, in pixels.
std::string TracePath(const cv::Mat1b& mask) {
  constexpr int kBits = sizeof(potrace_word) * CHAR_BIT;
  const int words_per_row = (mask.cols + kBits - 1) / kBits;
  std::vector<potrace_word> words(static_cast<std::size_t>(words_per_row * mask.rows));
  std::vector<cv::Point> pixels;
  cv::findNonZero(mask, pixels);
  for (const auto& [x, y] : pixels) {
    const int word = y * words_per_row + x / kBits;
    words[static_cast<std::size_t>(word)] |= potrace_word{1}
                                             << static_cast<unsigned>(kBits - 1 - x % kBits);
  }
  const potrace_bitmap_t bitmap{mask.cols, mask.rows, words_per_row, words.data()};
  const Owned<potrace_param_t, potrace_param_free> options(potrace_param_default());
  options->opttolerance = 0.8;
  const Owned<potrace_state_t, potrace_state_free> traced(potrace_trace(options.get(), &bitmap));
  if (!traced || traced->status != POTRACE_STATUS_OK)
    Fail(ErrorKind::kInternal, "cannot trace the drawing");
  std::string data;
  for (const potrace_path_t* path = traced->plist; path != nullptr; path = path->next) {
    const potrace_curve_t& curve = path->curve;
    const auto point = [&](int segment, int index) {
      return fmt::format("{:.1f} {:.1f} ", curve.c[segment][index].x, curve.c[segment][index].y);
    };
    data += "M" + point(curve.n - 1, 2);
    for (int i = 0; i < curve.n; ++i)
      data +=
          (curve.tag[i] == POTRACE_CURVETO ? "C" + point(i, 0) : "L") + point(i, 1) + point(i, 2);
    data += "Z\n";
  }
  return data;
}

}  // namespace

cv::Mat1b RenderDrawing(const cv::Mat1b& ridges, const cv::Mat1b& known) {
  const cv::Mat1b ink = Smoothed(ridges);
  cv::Mat1b drawing(ink.size(), kUnknownGrey);
  return drawing.setTo(255, Smoothed(known)).setTo(0, ink);
}

std::string TraceDrawing(const cv::Mat1b& ridges, const cv::Mat1b& known) {
  const cv::Mat1b ink = Smoothed(ridges);
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="{0}mm" height="{1}mm" viewBox="0 0 {0} {1}">
<rect id="unknown" width="{0}" height="{1}" fill="#{2:x}{2:x}{2:x}"/>
<g transform="scale({3})" fill-rule="evenodd">
<path id="known" fill="#fff" d="{4}"/>
<path id="ridges" d="{5}"/>
</g>
</svg>
)svg",
      ink.cols * kRenderMmPerPx, ink.rows * kRenderMmPerPx, kUnknownGrey, kRenderMmPerPx,
      TracePath(Smoothed(known)), TracePath(ink));
}

cv::Mat3b RenderSupport(const cv::Mat1b& support, const cv::Mat1b& ridges) {
  const std::array<cv::Vec3b, 4> colours{
      {{253, 231, 140}, {134, 206, 150}, {70, 160, 185}, {70, 105, 180}}};
  const cv::Mat1b ink = Smoothed(ridges);
  cv::Mat3b image(ink.size(), kPaper);
  for (int count = 1; const cv::Vec3b& colour : colours) {
    image.setTo(colour, Smoothed(cv::Mat1b(support >= count)));
    const cv::Point corner(8 + 64 * (count - 1), image.rows - 28);
    cv::rectangle(image, cv::Rect(corner, cv::Size(20, 20)), colour, cv::FILLED);
    DrawText(image, fmt::format("{}{}", count, count == std::ssize(colours) ? "+ sherds" : ""),
             corner + cv::Point(24, 0), 16);
    ++count;
  }
  Tint(image, cv::Mat1f(MaskToWeights(ink) * 0.25), kInk);
  return image;
}

cv::Mat3b RenderOutlines(const cv::Mat1b& drawing, const std::vector<NamedOutline>& sherds) {
  cv::Mat3b image;
  cv::cvtColor(drawing * 0.3 + 178, image, cv::COLOR_GRAY2RGB);
  for (std::size_t i = 0; const auto& [name, outline] : sherds) {
    const cv::Vec3b colour = DistinctColour(i++);
    cv::Point top(0, image.rows);
    for (const std::vector<FlatPoint>& ring : outline) {
      std::vector<cv::Point> corners;
      for (const auto& [x, y] : ring) {
        const cv::Point corner = corners.emplace_back(cv::Point2d(x, y) / kRenderMmPerPx);
        if (corner.y < top.y && cv::Rect({}, image.size()).contains(corner)) top = corner;
      }
      cv::polylines(image, corners, true, colour, 2, cv::LINE_AA);
    }
    if (top.y >= image.rows - 24) continue;
    cv::circle(image, top, 5, colour, cv::FILLED, cv::LINE_AA);
    DrawText(image, name, top, 16);
  }
  return image;
}

}  // namespace ostraca
