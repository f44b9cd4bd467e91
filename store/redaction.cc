#include "store/redaction.h"

#include <algorithm>
#include <cmath>

namespace ostraca {
namespace {

// No scanner holds an object this many times its own size from the origin. Map coordinates do.
constexpr double kFarInSizes = 50;

Redaction ChooseRedaction(const GeometryStats& box) {
  const cv::Vec3d size = cv::Vec3d(box.max.data()) - cv::Vec3d(box.min.data());
  const cv::Vec3d middle = cv::Vec3d(box.min.data()) + size / 2;
  // Across and up are judged apart, since longitude and latitude come with heights in metres.
  const double across = std::max(size[0], size[1]);
  if (std::hypot(middle[0], middle[1]) > kFarInSizes * across ||
      std::abs(middle[2]) > kFarInSizes * cv::norm(size))
    return {.origin = {middle[0], middle[1], middle[2]}};
  // With missing points written as 0 0 0, the size of the box is the position.
  const auto ends_at_zero = [&](std::size_t axis) {
    return box.min.at(axis) == 0 || box.max.at(axis) == 0;
  };
  return {.hides_surface = across > 1e5 && ends_at_zero(0) && ends_at_zero(1)};
}

}  // namespace

void Redact(Record& record) {
  record.current.source.clear();
  for (Version& version : record.earlier) {
    version.source.clear();
    version.place.reset();  // Nothing says what frame it is in.
  }
  ScanMetadata& findings = record.findings;
  if (!findings.contents) return;
  GeometryStats& box = *findings.contents;
  const Redaction& redaction = record.redaction = ChooseRedaction(box);
  if (redaction.hides_surface) {
    box.min = box.max = {};
    findings.face.reset();
    findings.warnings.clear();
    record.current.place.reset();
    return;
  }
  box.min = redaction.Shift(box.min);
  box.max = redaction.Shift(box.max);
  if (findings.face) findings.face->centre = redaction.Shift(findings.face->centre);
  if (!record.current.place) return;
  for (FilePoint& corner : record.current.place->outline) corner = redaction.Shift(corner);
}

}  // namespace ostraca
