#include "service/pattern_pictures.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/text.h"
#include "io/png.h"
#include "render/layout.h"
#include "render/shading.h"

namespace ostraca {
namespace {

Bytes SheetTile(const cv::Mat3b& picture, const std::vector<std::string>& lines) {
  constexpr double kSidePx = 380;
  const double factor = std::min(1.0, kSidePx / std::max(picture.cols, picture.rows));
  cv::Mat3b small;
  cv::resize(picture, small, {}, factor, factor, cv::INTER_AREA);
  return EncodePng(Captioned(small, lines, kRenderMmPerPx / factor));
}

NamedBytes CaptionedFile(const NamedObject& object, std::string_view what,
                         const cv::Mat3b& picture) {
  std::optional<double> mm_per_px;
  if (object.extracted.findings.kind != Kind::kRelief) mm_per_px = kRenderMmPerPx;
  return {fmt::format("{}-{}.png", NamePart(object.name), what),
          EncodePng(Captioned(picture, {object.name}, mm_per_px))};
}

}  // namespace

std::string NamePart(const std::string& id) {
  constexpr std::size_t kLongestBytes = 90;
  std::string name = WithoutControls(id.substr(id.size() - std::min(id.size(), kLongestBytes)));
  std::ranges::replace_if(
      name,
      [](char c) { return std::string_view("/\\:*?\"<>|").find(c) != std::string_view::npos; },
      '_');
  if (name.starts_with('.') || name.starts_with('-')) name.front() = '_';
  return name;
}

NamedBytes DrawHeightMap(const NamedObject& object) {
  return CaptionedFile(object, "relief", Shaded(object.extracted.segmentation.height_map));
}

NamedBytes DrawCurves(const NamedObject& object) {
  return CaptionedFile(object, "curves", RenderCurves(object.extracted.segmentation));
}

std::vector<NamedBytes> DrawObject(const NamedObject& object) {
  if (object.extracted.findings.kind == Kind::kRelief) return {DrawHeightMap(object)};
  return {DrawHeightMap(object), DrawCurves(object)};
}

NamedBytes DrawMask(const NamedObject& object) {
  return {NamePart(object.name) + "-mask.png", EncodePng(object.extracted.segmentation.curves)};
}

NamedBytes DrawTray(const std::string& name, const std::vector<NamedObject>& sherds) {
  return {NamePart(name) + "-tray.png",
          EncodePng(RenderTray(sherds, MmPerUnit(sherds.at(0).extracted.findings)))};
}

HitPictures DrawHit(const std::string& query, std::size_t rank, const Match& match,
                    const Overlay& overlay) {
  const std::string found = match.design + match.object;
  const std::string figures = fmt::format("score {:.2f} ({}), Chamfer {:.2f} mm", match.score,
                                          NameOf(match.verdict), match.chamfer_mm);
  const std::string pose = fmt::format("overlap {:.0f} mm², scale {:.2f}{}", match.overlap_mm2,
                                       match.pose.scale, match.pose.mirrored ? ", mirrored" : "");
  cv::Mat3b both;
  cv::hconcat(
      std::vector{overlay.curves, cv::Mat3b(overlay.curves.rows, 16, kPaper), overlay.sherd}, both);
  const std::vector<std::string> lines{fmt::format("{} and {}", query, found),
                                       figures + ", " + pose,
                                       "The sherd's curves: blue on a ridge, orange off one"};
  return {{fmt::format("{}-{:02}-{}.png", NamePart(query), rank, NamePart(found)),
           EncodePng(Captioned(both, lines, kRenderMmPerPx))},
          SheetTile(overlay.curves, {fmt::format("{}. {}", rank, found), figures})};
}

NamedBytes ContactSheet(const NamedObject& query, std::vector<Bytes> tiles) {
  const CurveSegmentation& segmentation = query.extracted.segmentation;
  const bool is_design = query.extracted.findings.kind == Kind::kDesign;
  tiles.insert(tiles.begin(),
               SheetTile(is_design ? RenderCurves(segmentation) : Shaded(segmentation.height_map),
                         {query.name, "searched for"}));
  const int columns = std::max(4, cvCeil(std::sqrt(tiles.size())));
  return {NamePart(query.name) + "-sheet.png", TilePngs(tiles, columns)};
}

}  // namespace ostraca
