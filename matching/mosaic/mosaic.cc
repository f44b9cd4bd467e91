#include "matching/mosaic/mosaic.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "matching/mosaic/membership.h"
#include "matching/mosaic/pose_graph.h"
#include "matching/pattern/match_quality.h"
#include "matching/pattern/refinement.h"

namespace ostraca {
namespace {

// Until it has been weighed, all of the sherd may belong to it.
Stroke MakeStroke(const MosaicSherd& sherd, FreeFormDeformation warp, cv::Point2f anchor_mm) {
  if (warp.displacements_mm.empty()) {
    warp.node_spacing_mm = MovingImage::kNodeSpacingMm;
    warp.displacements_mm = cv::Mat2f(sherd.moving.nodes, cv::Vec2f());
  }
  Stroke stroke{.sherd = &sherd,
                .warp = warp,
                .membership = cv::Mat1f(cv::Size(sherd.moving.size_mm), 0.7F),
                .anchor_mm = anchor_mm};
  Project(stroke);
  return stroke;
}

cv::Point2f Middle(const MosaicSherd& sherd) { return cv::Point2f(sherd.moving.size_mm) / 2; }

// All that the sherd could reach, whichever part of it the stroke turns out to cover.
cv::Rect Reach(const Stroke& stroke) {
  constexpr int kGridPx = 8;
  const cv::Size2f size = stroke.sherd->moving.size_mm;
  cv::Rect box = stroke.box;
  for (const cv::Point2f corner :
       {cv::Point2f(), {size.width, 0}, {0, size.height}, cv::Point2f(size)}) {
    const cv::Point2f node = cv::Point2f(MmToPixel(stroke.warp.pose(corner))) / kGridPx;
    box |= cv::Rect(cvFloor(node.x) * kGridPx, cvFloor(node.y) * kGridPx, kGridPx, kGridPx);
  }
  return box;
}

}  // namespace

Mosaic::Mosaic(const MosaicSherd& a, const MosaicSherd& b, const PairMatch& b_on_a)
    : strokes_{MakeStroke(a, {}, Middle(a)), MakeStroke(b, b_on_a.warp, Middle(b))} {
  Reweigh();
}

std::vector<const MosaicSherd*> Mosaic::Sherds() const {
  std::vector<const MosaicSherd*> sherds;
  for (const Stroke& stroke : strokes_) {
    if (std::ranges::count(sherds, stroke.sherd) == 0) sherds.push_back(stroke.sherd);
  }
  return sherds;
}

const Stroke& Mosaic::MainStroke(const MosaicSherd& sherd) const {
  return *std::ranges::max_element(
      strokes_, {}, [&](const Stroke& it) { return it.sherd == &sherd ? it.InlierAreaMm2() : -1; });
}

Mosaic::Target Mosaic::Describe(const MosaicSherd* without) const {
  const Blend blend = BlendStrokes(strokes_, without);
  return {DescribeBlend(blend), blend.OriginMm()};
}

void Mosaic::Place(const MosaicSherd& sherd, const PairMatch& match, const Target& target) {
  auto place = std::ranges::find(strokes_, &sherd, &Stroke::sherd) - strokes_.begin();
  Remove(sherd);
  for (const auto& warp : {std::optional(match.warp), match.second_impression}) {
    if (!warp) continue;
    Update(*strokes_.insert(strokes_.begin() + place++,
                            MakeStroke(sherd, Shifted(*warp, target.origin_mm), Middle(sherd))),
           false);
  }
  // The first was weighed before the second claimed its part.
  if (match.second_impression) Update(strokes_[static_cast<std::size_t>(place - 2)], false);
}

void Mosaic::PlaceRoughly(const MosaicSherd& sherd, const Sim2& pose, cv::Point2f anchor_mm) {
  strokes_.push_back(MakeStroke(sherd, {pose}, anchor_mm));
}

void Mosaic::Remove(const MosaicSherd& sherd) {
  std::erase_if(strokes_, [&](const Stroke& it) { return it.sherd == &sherd; });
}

void Mosaic::Move(const Sim2& motion) {
  for (Stroke& stroke : strokes_) {
    stroke.warp.pose = motion * stroke.warp.pose;
    Project(stroke);
  }
}

void Mosaic::Reweigh() {
  for (Stroke& stroke : strokes_) Update(stroke, false);
}

void Mosaic::Refine() {
  for (Stroke& stroke : strokes_) Update(stroke, true);
}

void Mosaic::Adjust() {
  OptimizePoses(strokes_);
  for (Stroke& stroke : strokes_) Project(stroke);
  Refine();
}

void Mosaic::Update(Stroke& stroke, bool refines) {
  const MovingImage& moving = stroke.sherd->moving;
  const Blend others = BlendStrokes(strokes_, stroke.sherd, Reach(stroke));
  const PhaseField field = ComputePhaseField(others);
  const FreeFormDeformation warp = Shifted(stroke.warp, -others.OriginMm());
  MatchQuality quality = ScoreAlignment(moving, field, warp);
  if (refines) {
    const FreeFormDeformation refined =
        RefineDeformation(moving, field, {Linearize(warp, stroke.anchor_mm), stroke.anchor_mm})
            .warp;
    // It starts afresh from the anchor, and may go astray further out.
    if (MatchQuality better = ScoreAlignment(moving, field, refined);
        better.raw_score > 0.95F * quality.raw_score) {
      quality = better;
      stroke.warp = Shifted(refined, others.OriginMm());
    }
  }
  EstimateMembership(others, quality.ncc, stroke);
  // Each part of a sherd shows one stroke.
  for (const Stroke& other : strokes_) {
    if (other.sherd != stroke.sherd || &other == &stroke || other.inliers.empty()) continue;
    stroke.membership = cv::Mat1f(
        stroke.membership.mul(stroke.membership / (stroke.membership + other.membership + 1e-3)));
    stroke.membership.setTo(0, other.inliers & ~stroke.inliers);
  }
  Project(stroke);
}

}  // namespace ostraca
