#include "indexer/scan_options.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace ostraca {
namespace {

bool MayBeOfKind(const ScanMetadata& found, StatedKind kind) {
  if (kind == StatedKind::kRubbing) return found.is_rubbing;
  return NameOf(kind) == NameOf(found.kind);
}

}  // namespace

bool AgreesWithRecord(const ScanOptions& stated, const Record& record) {
  const ScanMetadata& found = record.findings;
  const auto agrees = [&]<class T>(std::optional<T> ScanOptions::* member,
                                   const std::optional<T>& used = {}) {
    const std::optional<T>& value = stated.*member;
    return !value || value == used || value == record.current.settings.*member ||
           value == record.current.added_with.*member;
  };
  // A depth image is seen from +z unless it was inverted.
  const bool is_face_used =
      stated.face == found.side ||
      (stated.face == Face::kPlusZ && found.mm_per_px && found.polarity != Polarity::kDark);
  return agrees(&ScanOptions::units, found.units) &&
         (is_face_used || agrees(&ScanOptions::face, {Face::kAuto})) &&
         (agrees(&ScanOptions::kind) || MayBeOfKind(found, stated.kind.value_or(StatedKind()))) &&
         agrees(&ScanOptions::mm_per_px, found.mm_per_px) && agrees(&ScanOptions::mm_per_level) &&
         agrees(&ScanOptions::polarity, found.polarity) &&
         agrees(&ScanOptions::approximate_scale, {found.approximate_scale}) &&
         agrees(&ScanOptions::mm_per_unit, {MmPerUnit(found)}) && agrees(&ScanOptions::length_mm) &&
         agrees(&ScanOptions::columns) && agrees(&ScanOptions::page);
}

ScanOptions ApplyChanges(ScanOptions settings, const ScanOptions& changes) {
  if (changes.units || changes.mm_per_unit || changes.mm_per_px || changes.length_mm) {
    settings.units.reset();
    settings.mm_per_unit = settings.mm_per_px = settings.length_mm = std::nullopt;
  }
  settings.WithFields([&](auto&... old) {
    changes.WithFields([&](const auto&... change) { ((old = change ? change : old), ...); });
  });
  return settings;
}

void RequireHonoured(const ScanOptions& stated, const std::vector<Features>& extracted) {
  const auto is_relief = [](const Features& it) {
    return it.extracted.findings.kind == Kind::kRelief;
  };
  const ScanMetadata& first = extracted.front().extracted.findings;
  if ((stated.kind == StatedKind::kSherd || stated.kind == StatedKind::kRubbing) &&
      std::ranges::all_of(extracted, is_relief)) {
    Fail(ErrorKind::kBadInput, "cannot be a sherd: {}",
         ForUnstoredFile(first.warnings.back()).substr(kTakenForRelief.size()));
  }
  const std::optional<cv::Vec3f> axis = AxisDirection(stated.face.value_or(Face::kAuto));
  if (axis && first.face && first.side &&
      std::abs(axis->dot(cv::Vec3d(first.face->normal.data()))) < 0.1) {
    Fail(ErrorKind::kBadInput, "shows its edge along {}, and a face along {}; {}",
         NameOf(*stated.face), NameOf(*first.side), Remedy::kGiveFace);
  }
}

}  // namespace ostraca
