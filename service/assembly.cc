#include "service/assembly.h"

#include <algorithm>

#include "base/parallel.h"
#include "service/search.h"

namespace ostraca {
namespace {

std::vector<Assembly::Member> ListMembers(const Archive& archive,
                                          const SavedReconstruction& saved) {
  std::vector<Assembly::Member> members;
  std::set<std::uint64_t> seen;
  for (const SavedStroke& stroke : saved.strokes) {
    const std::optional<Record> sherd = archive.Find(stroke.sherd);
    if (sherd && sherd->findings.kind == Kind::kSherd &&
        sherd->current.original.Fingerprint() == stroke.version && seen.insert(stroke.sherd).second)
      members.push_back({*sherd, stroke.region});
  }
  return members;
}

}  // namespace

Assembly::Assembly(const Context& context, std::vector<Member> members)
    : members_(std::move(members)) {
  const Context quiet = context.With({.is_cancelled = context.task().is_cancelled});
  ParallelFor(context.task(), "reading", members_.size(), [&](std::size_t i) {
    Member& member = members_[i];
    Features features =
        LoadQuery(quiet, {.subject = {FullName(member.record)}, .region = member.region},
                  Kind::kDesign)
            .features;
    if (features.pattern.value().local_features.keypoints.empty()) return;
    member.sherd = std::make_unique<MosaicSherd>(std::move(features.pattern).value(),
                                                 features.extracted.segmentation);
  });
}

Assembly::Assembly(const Context& context, const SavedReconstruction& saved)
    : Assembly(context, ListMembers(context.archive(), saved)) {
  size_ = {saved.size_px[0], saved.size_px[1]};
  std::map<int, Mosaic> pieces;
  for (const SavedStroke& stroke : saved.strokes) {
    const auto member =
        std::ranges::find(members_, stroke.sherd, [](const Member& it) { return it.record.key; });
    if (member == members_.end() || !member->sherd) continue;
    const cv::Point2f centre = ReportingOrigin(member->record.findings);

    pieces[stroke.piece].PlaceRoughly(
        *member->sherd, ToSim2(stroke.pose, centre),
        centre + cv::Point2f(cv::Point2d(stroke.anchor_mm[0], stroke.anchor_mm[1])));
  }
  for (auto& [number, piece] : pieces) {
    for (int round = 0; round < 3; ++round) piece.Refine();
    pieces_.push_back(std::move(piece));
  }
}

void Assembly::Build(const std::map<std::size_t, std::size_t>& moved, const TaskContext& task) {
  std::vector<const MosaicSherd*> sherds;
  for (const Member& member : members_) {
    if (member.sherd) sherds.push_back(member.sherd.get());
  }
  pieces_ = Reconstruct(sherds, task);
  if (pieces_.empty()) return;
  for (const auto& [index, rank] : moved) {
    const Member& member = members_.at(index);
    if (!member.sherd ||
        !PlaceElsewhere(pieces_.at(FindPiece(member).value_or(0)), *member.sherd, rank))
      Fail(ErrorKind::kUsage, "{} has fewer than {} other poses in this mosaic", member.record.id,
           rank);
  }
  LayOut(pieces_);
  size_ = MeasureMosaic(ListStrokes(pieces_));
}

std::optional<std::size_t> Assembly::FindPiece(const Member& member) const {
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    if (std::ranges::count(pieces_[i].strokes(), member.sherd.get(), &Stroke::sherd) > 0) return i;
  }
  return std::nullopt;
}

SavedReconstruction Assembly::ToSaved() const {
  SavedReconstruction saved{.size_px = {size_.width, size_.height}};
  for (const Member& member : members_) {
    const std::optional<std::size_t> piece = FindPiece(member);
    if (!piece) continue;
    const ScanMetadata& findings = member.record.findings;
    const auto add = [&](const Stroke& stroke) {
      const cv::Point2d anchor_mm = stroke.anchor_mm - ReportingOrigin(findings);
      saved.strokes.push_back(
          {member.record.key,
           member.record.current.original.Fingerprint(),
           static_cast<int>(*piece) + 1,
           ToPlacement({Linearize(stroke.warp, stroke.anchor_mm)}, findings, {}),
           {anchor_mm.x, anchor_mm.y},
           member.region});
    };
    const Stroke& main = pieces_[*piece].MainStroke(*member.sherd);
    add(main);
    for (const Stroke& stroke : pieces_[*piece].strokes()) {
      if (stroke.sherd == main.sherd && &stroke != &main) add(stroke);
    }
  }
  return saved;
}

}  // namespace ostraca
