#include "render/tray.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "geometry/point_cloud.h"
#include "render/layout.h"
#include "render/shading.h"

namespace ostraca {
namespace {

constexpr auto kPxPerMm = static_cast<float>(1 / kRenderMmPerPx);

// Draws a shaded height map under `to_pixel`, an affine map from pattern coordinates to pixels.
void DrawHeightMap(const HeightMap& map, const auto& to_pixel, cv::Mat3b& image) {
  const std::vector<cv::Point2f> from{{0, 0}, {kPxPerMm, 0}, {0, kPxPerMm}};
  const std::vector<cv::Point2f> to{to_pixel({0, 0}), to_pixel({1, 0}), to_pixel({0, 1})};
  const cv::Mat transform = cv::getAffineTransform(from, to);
  cv::Mat3b shaded;
  cv::Mat1f alpha;
  cv::warpAffine(Shaded(map), shaded, transform, image.size());
  cv::warpAffine(Upsample(map.mask), alpha, transform, image.size());
  shaded.copyTo(image, alpha > 0.9);
}

}  // namespace

cv::Mat3b RenderTray(const std::vector<NamedObject>& sherds, double mm_per_unit) {
  constexpr double kMaxSidePx = 1600;
  const TrayPlace& first = sherds.at(0).extracted.place.value();
  const Normalization normalization{cv::Vec3d(first.outline.at(0).data()), mm_per_unit};
  const Frame tray = Frame::Facing({}, cv::Vec3d(first.normal.data()));
  const auto flat_mm = [&](const FilePoint& point) {
    const cv::Vec3f local = tray.ToLocal(normalization.ToCloud(point));
    return cv::Point2f(local[0], -local[1]);
  };
  std::vector<cv::Point2f> corners;
  for (const NamedObject& sherd : sherds) {
    const TrayPlace& place = sherd.extracted.place.value();
    std::ranges::transform(place.outline, std::back_inserter(corners), flat_mm);
  }
  const cv::Rect2f box = cv::boundingRect(corners);
  const double px_per_mm = std::min<double>(kPxPerMm, kMaxSidePx / std::max(box.width, box.height));
  const auto to_pixel = [&](cv::Point2f at_mm) {
    return (at_mm - box.tl()) * px_per_mm + cv::Point2f(30, 30);
  };

  cv::Mat3b image(cv::Size(cv::Point(to_pixel(box.br()))) + cv::Size(30, 30), kPaper);
  for (const auto& [name, object] : sherds) {
    if (const std::optional<FoundFace>& face = object.findings.face) {
      const cv::Point2f origin_mm = ReportingOrigin(object.findings);
      DrawHeightMap(
          object.segmentation.height_map,
          [&](cv::Point2f at) { return to_pixel(flat_mm(face->centre) + at - origin_mm); }, image);
    }
  }
  for (const auto& [name, object] : sherds) {
    std::vector<cv::Point> outline;
    for (const FilePoint& corner : object.place.value().outline)
      outline.emplace_back(to_pixel(flat_mm(corner)));
    cv::polylines(image, outline, true, kInk, 1, cv::LINE_AA);
    const cv::Rect bounds = cv::boundingRect(outline);
    const cv::Rect label(bounds.x, bounds.y + bounds.height / 2 - 14, bounds.width, 28);
    cv::Mat3b strip = image(label & cv::Rect({}, image.size()));
    Tint(strip, cv::Mat1f(strip.size(), 0.75F), kPaper);
    DrawText(strip, name, {6, 2}, 20);
  }
  return Captioned(image, {}, 1 / px_per_mm);
}

}  // namespace ostraca
