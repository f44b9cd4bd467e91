#include "service/pattern_pictures.h"

#include "io/png.h"
#include "render/layout.h"
#include "render/shading.h"

namespace ostraca {
namespace {

NamedBytes CaptionedFile(const NamedObject& object, std::string_view what,
                         const cv::Mat3b& picture) {
  std::optional<double> mm_per_px;
  if (object.extracted.findings.kind != Kind::kRelief) mm_per_px = kRenderMmPerPx;
  return {fmt::format("{}-{}.png", NamePart(object.name), what),
          EncodePng(Captioned(picture, {object.name}, mm_per_px))};
}

}  // namespace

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

}  // namespace ostraca
