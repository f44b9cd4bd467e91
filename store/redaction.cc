#include "store/redaction.h"

#include <algorithm>
#include <cmath>

namespace ostraca {
namespace {

// No scanner holds an object so many times its own size from the origin. Map coordinates do.
constexpr double kFarInBoxes = 50;
constexpr double kFarInSurfaces = 200;  // A small sherd on a large tray comes to about 150.

Redaction ChooseRedaction(const Record& record, const Archive& archive) {
  const GeometryStats& box = record.findings.contents.value();
  const cv::Vec3d size = cv::Vec3d(box.max.data()) - cv::Vec3d(box.min.data());
  const cv::Vec3d middle = cv::Vec3d(box.min.data()) + size / 2;
  // Across and up are judged apart, since longitude and latitude come with heights in metres.
  const double across = std::max(size[0], size[1]);
  if (std::hypot(middle[0], middle[1]) > kFarInBoxes * across ||
      std::abs(middle[2]) > kFarInBoxes * cv::norm(size))
    return {.origin = {middle[0], middle[1], middle[2]}};

  // One stray point stretches the box from the map to the origin. The surface's own centre and size
  // are robust against a few, and without them nothing can be told.
  constexpr Redaction kHideAll{.hides_box = true, .hides_surface = true};
  if (!archive.HasValid(record, Artefact::kShape)) return kHideAll;
  const Normalization surface = archive.features().LoadPyramid(record.serial).FromFile();
  const auto is_far = [&](const cv::Vec3d& point) {
    return cv::norm(point) * surface.scale > kFarInSurfaces;
  };
  if (is_far(surface.centre))
    return {{surface.centre[0], surface.centre[1], surface.centre[2]}, true};
  // With many missing points at a no-data value, the surface itself reaches from there to the map.
  const auto ends_at_no_data = [&](std::size_t axis) {
    return box.min.at(axis) == 0 || box.max.at(axis) == 0 || box.min.at(axis) == -9999;
  };
  if (across > 1e5 && ends_at_no_data(0) && ends_at_no_data(1)) return kHideAll;
  return {.hides_box = is_far(size)};
}

}  // namespace

void Redact(Record& record, const Archive& archive) {
  record.current.source.clear();
  for (Version& version : record.earlier) {
    version.source.clear();
    version.place.reset();  // Nothing says what frame it is in.
  }
  ScanMetadata& findings = record.findings;
  // A depth image counts in pixels, and what is on hold is shown to nobody.
  if (!findings.contents || findings.mm_per_px || record.held) return;
  GeometryStats& box = *findings.contents;
  const Redaction& redaction = record.redaction = ChooseRedaction(record, archive);
  if (redaction.hides_surface) {
    box.min = box.max = {};
    findings.face.reset();
    findings.warnings.clear();
    record.current.place.reset();
    return;
  }
  box.min = redaction.hides_box ? FilePoint() : redaction.Shift(box.min);
  box.max = redaction.hides_box ? FilePoint() : redaction.Shift(box.max);
  if (findings.face) findings.face->centre = redaction.Shift(findings.face->centre);
  if (!record.current.place) return;
  for (FilePoint& corner : record.current.place->outline) corner = redaction.Shift(corner);
}

}  // namespace ostraca
