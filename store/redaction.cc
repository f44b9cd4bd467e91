// The part of archive.h that hides find locations and server paths.

#include <algorithm>
#include <cmath>

#include "store/archive.h"

namespace ostraca {
namespace {

// Distances from the origin, in multiples of the object's size, that indicate map coordinates.
constexpr double kMaxBoxSizes = 50;
constexpr double kMaxSurfaceSizes = 200;  // A small sherd on a large tray comes to about 150.

Redaction ChooseRedaction(const Record& record, const Archive& archive) {
  const GeometryStats& box = record.findings.contents.value();
  const cv::Vec3d size = cv::Vec3d(box.max.data()) - cv::Vec3d(box.min.data());
  const cv::Vec3d middle = cv::Vec3d(box.min.data()) + size / 2;
  // Horizontal and vertical are tested apart, since degrees come with heights in metres.
  const double horizontal_size = std::max(size[0], size[1]);
  if (std::hypot(middle[0], middle[1]) > kMaxBoxSizes * horizontal_size ||
      std::abs(middle[2]) > kMaxBoxSizes * cv::norm(size))
    return {.origin = {middle[0], middle[1], middle[2]}};

  // One outlier can stretch the box from the map position to the origin. The surface's centre and
  // size are robust to a few, so use those, and hide everything if they are unavailable.
  constexpr Redaction kHideAll{.hides_box = true, .hides_surface = true};
  if (!archive.HasValid(record, Artefact::kShape)) return kHideAll;
  const Normalization surface = archive.features().LoadPyramid(record.serial).FromFile();
  const auto is_far = [&](const cv::Vec3d& point) {
    return cv::norm(point) * surface.scale > kMaxSurfaceSizes;
  };
  if (is_far(surface.centre))
    return {{surface.centre[0], surface.centre[1], surface.centre[2]}, true};
  // With many points at a no-data value, the surface itself spans from there to the map position.
  const auto ends_at_no_data = [&](std::size_t axis) {
    return box.min.at(axis) == 0 || box.max.at(axis) == 0 || box.min.at(axis) == -9999;
  };
  if (horizontal_size > 1e5 && ends_at_no_data(0) && ends_at_no_data(1)) return kHideAll;
  return {.hides_box = is_far(size)};
}

}  // namespace

void Archive::Redact(Record& record) const {
  record.current.source.clear();
  for (Version& version : record.earlier) {
    version.source.clear();
    version.place.reset();  // Nothing says what frame it is in.
  }
  ScanMetadata& findings = record.findings;
  // A depth image has pixel coordinates, and a record on hold is never shown.
  if (!findings.contents || findings.mm_per_px || record.held) return;
  GeometryStats& box = *findings.contents;
  const Redaction& redaction = record.redaction = ChooseRedaction(record, *this);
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
