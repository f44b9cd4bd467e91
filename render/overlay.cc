#include "render/overlay.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "geometry/cloud.h"
#include "render/layout.h"
#include "render/shading.h"
#include "render/vector_overlay.h"

namespace ostraca {
namespace {

constexpr auto kPxPerMm = static_cast<float>(1 / kPictureMmPerPx);

// Draws the sherd's shaded relief with each of its pattern coordinates at `place(at_mm)` pixels.
void DrawAt(const HeightMap& relief, const auto& place, cv::Mat3b& picture) {
  const std::vector<cv::Point2f> from{{0, 0}, {kPxPerMm, 0}, {0, kPxPerMm}};
  const std::vector<cv::Point2f> to{place({0, 0}), place({1, 0}), place({0, 1})};
  const cv::Mat transform = cv::getAffineTransform(from, to);
  cv::Mat3b shaded;
  cv::Mat1f cover;
  cv::warpAffine(Shaded(relief), shaded, transform, picture.size());
  cv::warpAffine(Enlarged(relief.mask), cover, transform, picture.size());
  shaded.copyTo(picture, cover > 0.9);
}

}  // namespace

Overlay OverlayOf(const CurveSegmentation& sherd, const CurveSegmentation& under,
                  const FreeFormDeformation& under_from_sherd) {
  const auto land = [&](cv::Point pixel) { return under_from_sherd(CentreMm(pixel)) * kPxPerMm; };
  const cv::Mat1f known = Enlarged(under.relief.mask);
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(sherd.relief.mask, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_NONE);
  cv::Rect box({}, known.size());
  for (std::vector<cv::Point>& outline : outlines) {
    std::ranges::transform(outline, outline.begin(), land);
    box |= cv::boundingRect(outline);
  }

  cv::Mat3b picture(box.size(), kPaper);
  cv::Mat3b within = picture(cv::Rect(-box.tl(), known.size()));
  Paint(within, known, {243, 241, 237});
  Paint(within, Enlarged(under.curves), {178, 176, 172});
  Overlay overlay{picture, picture.clone()};
  const FreeFormDeformation unbent{.pose = under_from_sherd.pose,
                                   .mirror_width_mm = under_from_sherd.mirror_width_mm};
  DrawAt(
      sherd.relief, [&](cv::Point2f at) { return unbent(at) * kPxPerMm - cv::Point2f(box.tl()); },
      overlay.sherd);

  cv::drawContours(picture, outlines, -1, kInk, 1, cv::LINE_AA, {}, INT_MAX, -box.tl());
  const auto [on_ridge, off_ridge, unknown] = AgreementOf(sherd, under, under_from_sherd);
  std::vector<cv::Point> pixels;
  cv::findNonZero(sherd.skeleton, pixels);
  for (const cv::Point pixel : pixels) {
    const cv::Vec3b colour = on_ridge(pixel) != 0    ? cv::Vec3b(0, 94, 184)
                             : off_ridge(pixel) != 0 ? cv::Vec3b(230, 110, 0)
                                                     : cv::Vec3b(160, 135, 110);
    cv::circle(picture, cv::Point(land(pixel)) - box.tl(), 2, colour, cv::FILLED, cv::LINE_AA);
  }
  return overlay;
}

cv::Mat3b TrayPicture(const std::vector<NamedPart>& sherds, double mm_per_unit) {
  constexpr double kLongestPx = 1600;
  const TrayPlace& first = sherds.at(0).part.place.value();
  const Normalization normalization{cv::Vec3d(first.outline.at(0).data()), mm_per_unit};
  const Frame tray = Frame::Facing({}, cv::Vec3d(first.normal.data()));
  const auto flat_mm = [&](const FilePoint& point) {
    const cv::Vec3f local = tray.ToLocal(normalization.ToCloud(point));
    return cv::Point2f(local[0], -local[1]);
  };
  std::vector<cv::Point2f> corners;
  for (const NamedPart& sherd : sherds) {
    std::ranges::transform(sherd.part.place.value().outline, std::back_inserter(corners), flat_mm);
  }
  const cv::Rect2f box = cv::boundingRect(corners);
  const double px_per_mm = std::min<double>(kPxPerMm, kLongestPx / std::max(box.width, box.height));
  const auto to_pixel = [&](cv::Point2f at_mm) {
    return (at_mm - box.tl()) * px_per_mm + cv::Point2f(30, 30);
  };

  cv::Mat3b picture(cv::Size(cv::Point(to_pixel(box.br()))) + cv::Size(30, 30), kPaper);
  for (const auto& [name, part] : sherds) {
    if (const std::optional<FoundFace>& face = part.findings.face) {
      const cv::Point2f origin_mm = OriginOf(part.findings);
      DrawAt(
          part.tracing.relief,
          [&](cv::Point2f at) { return to_pixel(flat_mm(face->centre) + at - origin_mm); },
          picture);
    }
  }
  for (const auto& [name, part] : sherds) {
    std::vector<cv::Point> outline;
    for (const FilePoint& corner : part.place.value().outline)
      outline.emplace_back(to_pixel(flat_mm(corner)));
    cv::polylines(picture, outline, true, kInk, 1, cv::LINE_AA);
    const cv::Rect around = cv::boundingRect(outline);
    const cv::Rect label(around.x, around.y + around.height / 2 - 14, around.width, 28);
    cv::Mat3b strip = picture(label & cv::Rect({}, picture.size()));
    Paint(strip, cv::Mat1f(strip.size(), 0.75F), kPaper);
    DrawText(strip, name, {6, 2}, 20);
  }
  return Captioned(picture, {}, 1 / px_per_mm);
}

}  // namespace ostraca
