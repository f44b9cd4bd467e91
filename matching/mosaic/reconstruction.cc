#include "matching/mosaic/reconstruction.h"

#include <algorithm>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "base/parallel.h"
#include "matching/pattern/match_quality.h"
#include "matching/pattern/refinement.h"

namespace ostraca {
namespace {

using Sherds = std::vector<const MosaicSherd*>;

struct Fit {
  const MosaicSherd* sherd;
  PairMatch match;
  const MosaicSherd* fixed = nullptr;  // If it is to a sherd rather than to a mosaic.
};

// Best first. Those that cannot be aligned come last.
std::vector<Fit> FitAll(std::vector<Fit> fits, const Pattern* target, const TaskContext& task) {
  ParallelFor({.threads = task.threads, .is_cancelled = task.is_cancelled}, "", fits.size(),
              [&](std::size_t i) {
                Fit& fit = fits[i];
                fit.match =
                    fit.sherd->matcher.Match(target != nullptr ? *target : fit.fixed->pattern)
                        .value_or(PairMatch{-HUGE_VALF});
              });
  std::ranges::stable_sort(fits, std::greater(), [](const Fit& it) { return it.match.log_odds; });
  return fits;
}

std::vector<Fit> FitPairs(const Sherds& sherds, const TaskContext& task,
                          const ReconstructionOptions& options) {
  std::vector<Fit> pairs;
  for (std::size_t a = 0; a < sherds.size(); ++a) {
    for (std::size_t b = a + 1; b < std::min(sherds.size(), a + 1 + options.max_partners); ++b)
      pairs.push_back({sherds[b], {}, sherds[a]});
  }
  return FitAll(std::move(pairs), nullptr, task);
}

// Adds those of `left` that fit, and takes them off it.
void Grow(Mosaic& mosaic, Sherds& left, const TaskContext& task,
          const ReconstructionOptions& options) {
  for (std::size_t adjusted_at = mosaic.Sherds().size(); !left.empty();) {
    const Mosaic::Target target = mosaic.Describe();
    std::vector<Fit> fits;
    for (const MosaicSherd* sherd : left) fits.push_back({sherd});
    fits = FitAll(std::move(fits), &target.pattern, task);
    if (fits.front().match.log_odds < options.min_log_odds) return;
    const std::size_t size = mosaic.Sherds().size();
    for (std::size_t i = 0;
         i < fits.size() &&
         (i == 0 || (i < size / 2 && fits[i].match.log_odds > options.sure_log_odds));
         ++i) {
      mosaic.Place(*fits[i].sherd, fits[i].match, target);
      std::erase(left, fits[i].sherd);
    }
    if (2 * mosaic.Sherds().size() >= 3 * adjusted_at) {
      mosaic.Adjust();
      adjusted_at = mosaic.Sherds().size();
    } else {
      mosaic.Reweigh();
    }
  }
}

// An early sherd was placed on little. It may now fit better elsewhere, as on the other of two like
// motifs, or show a second stroke, or turn out not to fit at all.
void PlaceAgain(Mosaic& mosaic, Sherds& left, const TaskContext& task,
                const ReconstructionOptions& options) {
  constexpr std::size_t kMaxSherds = 24;
  Sherds sherds = mosaic.Sherds();
  if (sherds.size() < 3) return;
  sherds.resize(std::min(sherds.size(), kMaxSherds));
  for (const MosaicSherd* sherd : sherds) {
    task.ThrowIfCancelled();
    const Mosaic::Target target = mosaic.Describe(sherd);
    const std::optional<PairMatch> match = sherd->matcher.Match(target.pattern);
    if (match && match->log_odds >= options.min_log_odds) {
      mosaic.Place(*sherd, *match, target);
    } else if ((!match || match->log_odds < options.min_kept_log_odds) &&
               mosaic.Sherds().size() > 2) {
      mosaic.Remove(*sherd);
      left.push_back(sherd);
    }
  }
}

// Two pieces may overlap by more than any one of their sherds does.
bool Join(Mosaic& mosaic, const Mosaic& other, const ReconstructionOptions& options) {
  const Mosaic::Target target = mosaic.Describe();
  Mosaic::Target moving = other.Describe();

  moving.pattern.is_drawing = false;
  const std::optional<PairMatch> match = Matcher(moving.pattern, {}).Match(target.pattern);
  if (!match || match->log_odds < options.min_join_log_odds) return false;
  for (const Stroke& stroke : other.strokes()) {
    const auto onto_target = [&](cv::Point2f at) {
      return match->warp(stroke.warp(at) - moving.origin_mm) + target.origin_mm;
    };
    mosaic.PlaceRoughly(*stroke.sherd, Linearize(onto_target, stroke.anchor_mm), stroke.anchor_mm);
  }
  mosaic.Refine();
  mosaic.Adjust();
  return true;
}

}  // namespace

std::vector<Mosaic> Reconstruct(std::span<const MosaicSherd* const> sherds, const TaskContext& task,
                                const ReconstructionOptions& options) {
  Sherds left(sherds.begin(), sherds.end());
  std::vector<Mosaic> pieces;
  for (const auto& [sherd, match, fixed] : FitPairs(left, task, options)) {
    task.Report("reconstructing", sherds.size() - left.size(), sherds.size());
    if (match.log_odds <
        (pieces.empty() ? options.min_first_seed_log_odds : options.min_seed_log_odds))
      break;
    if (std::ranges::count(left, sherd) + std::ranges::count(left, fixed) < 2) continue;
    std::erase(left, sherd);
    std::erase(left, fixed);
    Mosaic piece(*fixed, *sherd, match);
    Grow(piece, left, task, options);
    if (std::ranges::none_of(pieces,
                             [&](Mosaic& earlier) { return Join(earlier, piece, options); }))
      pieces.push_back(std::move(piece));
  }
  for (Mosaic& piece : pieces) {
    if (options.is_draft) break;
    PlaceAgain(piece, left, task, options);
    piece.Adjust();
    Grow(piece, left, task, options);
    piece.Refine();
  }
  std::ranges::stable_sort(pieces, std::greater(),
                           [](const Mosaic& it) { return it.Sherds().size(); });
  return pieces;
}

bool PlaceElsewhere(Mosaic& mosaic, const MosaicSherd& sherd, std::size_t rank) {
  constexpr std::size_t kMaxHypotheses = 32;
  const Mosaic::Target target = mosaic.Describe(&sherd);
  const PhaseField& field = target.pattern.field;
  std::vector<std::pair<float, FreeFormDeformation>> poses;
  for (const PoseHypothesis& hypothesis :
       SelectDistinct(GenerateHypotheses(sherd.moving, target.pattern), kMaxHypotheses)) {
    const FreeFormDeformation warp = RefineDeformation(sherd.moving, field, hypothesis).warp;
    poses.emplace_back(ScoreAlignment(sherd.moving, field, warp).raw_score, warp);
  }
  std::ranges::stable_sort(poses, std::greater(), [](const auto& it) { return it.first; });
  std::vector<FreeFormDeformation> seen;
  if (std::ranges::count(mosaic.Sherds(), &sherd) > 0)
    seen.push_back(Shifted(mosaic.MainStroke(sherd).warp, -target.origin_mm));
  for (const auto& pose : poses) {
    const auto is_same = [&](const FreeFormDeformation& other) {
      constexpr float kMaxSameMm = 3;
      const cv::Point2f size = sherd.moving.size_mm;
      return cv::norm(other(size / 3) - pose.second(size / 3)) < kMaxSameMm &&
             cv::norm(other(2 * size / 3) - pose.second(2 * size / 3)) < kMaxSameMm;
    };
    if (std::ranges::any_of(seen, is_same)) continue;
    seen.push_back(pose.second);
    if (--rank > 0) continue;
    mosaic.Place(sherd, {.warp = pose.second}, target);
    mosaic.Reweigh();
    return true;
  }
  return false;
}

std::vector<Stroke> ListStrokes(std::span<const Mosaic> pieces) {
  std::vector<Stroke> strokes;
  for (const Mosaic& piece : pieces)
    strokes.insert(strokes.end(), piece.strokes().begin(), piece.strokes().end());
  return strokes;
}

void LayOut(std::span<Mosaic> pieces) {
  // Wide enough that a drawing of them all is taken to be unknown between them.
  constexpr float kGapMm = 16;
  constexpr float kRowWidthMm = 400;
  float left_mm = kGapMm / 2;
  float top_mm = kGapMm / 2;
  float bottom_mm = 0;
  for (Mosaic& piece : pieces) {
    // Sherds shrink by different amounts, so the piece takes their mean size.
    float scales = 0;
    for (const Stroke& stroke : piece.strokes()) scales += stroke.warp.pose.Scale();
    piece.Move({cv::Vec2f(static_cast<float>(piece.strokes().size()) / scales, 0)});
    const Blend blend = BlendStrokes(piece.strokes());
    std::vector<cv::Point> pixels;
    cv::findNonZero(blend.ridges.mask, pixels);
    if (pixels.empty()) continue;
    const cv::RotatedRect box = cv::minAreaRect(pixels);
    const bool is_wide = box.size.width > box.size.height;
    const cv::Size2f size_mm = (is_wide ? cv::Size2f(box.size.height, box.size.width) : box.size) *
                               static_cast<float>(kHeightMapMmPerPx);
    const float turn_rad = (box.angle + (is_wide ? 90.0F : 0.0F)) * std::numbers::pi_v<float> / 180;
    if (left_mm > kGapMm && left_mm + size_mm.width > kRowWidthMm) {
      left_mm = kGapMm / 2;
      top_mm = bottom_mm + kGapMm;
    }
    bottom_mm = std::max(bottom_mm, top_mm + size_mm.height);
    piece.Move(Sim2::FromCorrespondence(box.center * kHeightMapMmPerPx + blend.OriginMm(),
                                        {left_mm + size_mm.width / 2, top_mm + size_mm.height / 2},
                                        -turn_rad, 1));
    left_mm += size_mm.width + kGapMm;
  }
}

}  // namespace ostraca
