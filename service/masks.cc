#include "service/masks.h"

#include <opencv2/imgproc.hpp>

#include "base/text.h"
#include "io/png.h"
#include "service/pattern_pictures.h"

namespace ostraca {
namespace {

Record LookUpSherd(const Archive& archive, std::string name) {
  if (const auto record = archive.Find(Collection::kObjects, name)) return *record;
  if (name.ends_with("-mask")) name.resize(name.size() - 5);
  if (const auto record = archive.Find(Collection::kObjects, name)) return *record;
  std::vector<Record> records = archive.List(Collection::kObjects);
  std::erase_if(records,
                [&](const Record& record) { return NamePart(record.id) != NormalText(name); });
  if (records.size() == 1) return records.front();
  return Lookup(archive, name, Collection::kObjects);
}

// A depth image that was not unrolled maps to its height map by a translation and a scale.
cv::Mat1b FromDepthImage(const cv::Mat1b& mask, const ExtractedObject& part) {
  const ScanMetadata& found = part.findings;
  const double mm_per_px = found.mm_per_px.value();
  const auto shift = [&](std::size_t axis) {
    return found.face.value().centre.at(axis) +
           (kHeightMapMmPerPx / 2 - found.origin_mm.at(axis)) / mm_per_px - 0.5;
  };
  const double step = kHeightMapMmPerPx / mm_per_px;
  cv::Mat1b moved;
  cv::warpAffine(mask, moved, cv::Matx23d(step, 0, shift(0), 0, step, shift(1)),
                 part.segmentation.curves.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
  return moved;
}

}  // namespace

MaskedSherd ReadMask(const Context& context, const NamedBytes& mask) {
  const Record record = LookUpSherd(context.archive(), mask.name);
  const ExtractedObject part = LoadPart(context, record);
  const ScanMetadata& found = part.findings;
  if (found.kind != Kind::kSherd)
    Fail(ErrorKind::kBadInput, "is of {}, which is not a sherd", record.id);
  cv::Mat1b pixels = DecodeGreyPng(mask.bytes);
  const cv::Size own = part.segmentation.curves.size();
  if (pixels.size() != own) {
    const FilePoint& corner = found.contents.value().max;
    if (found.face.value().unrolled ||
        pixels.size() != cv::Size(cvRound(corner[0]), cvRound(corner[1]))) {
      Fail(ErrorKind::kBadInput,
           "has {} x {} pixels, but the mask that `ostraca segment {}` writes has {} x {}",
           pixels.cols, pixels.rows, record.id, own.width, own.height);
    }
    pixels = FromDepthImage(pixels, part);
  }
  // Some programs write 1 for white.
  double white = 0;
  cv::minMaxLoc(pixels, nullptr, &white);
  return {record.id, part.segmentation,
          cv::Mat1b((pixels > white / 2) & part.segmentation.height_map.mask)};
}

}  // namespace ostraca
