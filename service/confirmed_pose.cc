#include "service/confirmed_pose.h"

#include "matching/pattern/matcher.h"
#include "service/search.h"

namespace ostraca {
namespace {

Placement Invert(const Placement& pose) {
  const cv::Point2f centre = ToSim2(pose).Inverse().translation_mm;
  return {Rounded(pose.mirrored ? -centre.x : centre.x), Rounded(centre.y),
          pose.mirrored ? pose.turn_deg : std::fmod(360 - pose.turn_deg, 360),
          Rounded(1 / pose.scale), pose.mirrored};
}

}  // namespace

std::optional<Placement> FindConfirmedPose(const Archive& archive, const Record& moving,
                                           const Record& fixed) {
  std::optional<Placement> latest;
  for (const DecisionView& it : DecidedOn(archive, moving.key, fixed.key)) {
    if (it.ruling == DecisionStatus::kConfirmed && it.pose && !it.needs_review)
      latest = it.first == FullName(moving) ? *it.pose : Invert(*it.pose);
  }
  return latest;
}

bool IsSamePose(const Placement& a, const Placement& b) {
  constexpr double kMaxShiftMm = 4;  // Less than from one ridge to the next.
  constexpr double kMaxTurnDeg = 10;
  return a.mirrored == b.mirrored && std::hypot(a.x_mm - b.x_mm, a.y_mm - b.y_mm) < kMaxShiftMm &&
         std::abs(std::remainder(a.turn_deg - b.turn_deg, 360)) < kMaxTurnDeg;
}

void MoveToPose(const Placement& pose, const LoadedObject& moving, const LoadedObject& fixed,
                PairMatch& match) {
  const Pattern& pattern = moving.features.pattern.value();
  FreeFormDeformation rigid;
  if (pose.mirrored) rigid.mirror_width_mm = pattern.field.SizeMm().width;
  const cv::Point2f centre = rigid(ReportingOrigin(moving.record.findings));
  rigid.pose = Sim2{.translation_mm = ReportingOrigin(fixed.record.findings)} * ToSim2(pose) *
               Sim2{.translation_mm = -centre};
  const PairMatch near = MatchNear(pattern, fixed.features.pattern.value(), rigid, centre);
  const bool has_stayed =
      IsSamePose(pose, ToPlacement(near.warp, moving.record.findings, fixed.record.findings));
  match.warp = has_stayed ? near.warp : rigid;
  match.mean_ncc = near.mean_ncc;
  match.second_impression.reset();
}

}  // namespace ostraca
