#include <fmt/format.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "geometry/image_filters.h"
#include "matching/pattern/matcher.h"
#include "matching/pattern/shared_marks.h"
#include "query/pattern/search.h"
#include "render/diverging.h"
#include "render/layout.h"
#include "render/shading.h"
#include "service/comparison.h"
#include "service/confirmed_pose.h"
#include "service/search.h"

namespace ostraca {
namespace {

// The best design of either sherd that is not ruled out, unless it is no better than chance.
std::optional<Record> ChooseDesign(const LoadedObject& a, const LoadedObject& b,
                                   const Context& context) {
  const Archive& archive = context.archive();
  std::vector<Match> all;
  for (const LoadedObject* sherd : {&a, &b}) {
    const std::vector<Hit> hits = Search(archive, MakePatternQuery(archive, *sherd, Kind::kDesign),
                                         {}, {.top = 3}, context.task());
    std::ranges::move(JudgeHits(archive, *sherd, hits), std::back_inserter(all));
  }
  const auto is_confirmed = [](const Match& it) { return IsConfirmed(it.decisions); };
  std::erase_if(all,
                [&](const Match& it) { return it.verdict == Verdict::kNone && !is_confirmed(it); });
  if (all.empty()) return std::nullopt;
  const auto best = std::ranges::max_element(
      all, {}, [&](const Match& it) { return std::pair(is_confirmed(it), it.score); });
  return archive.Find(Collection::kDesigns, best->design);
}

std::optional<Residual> ResidualOf(const LoadedObject& sherd, const LoadedObject& design) {
  const std::optional<PairMatch> match =
      Matcher(sherd.features.pattern.value(), {}).Match(design.features.pattern.value());
  if (!match) return std::nullopt;
  return SubtractDrawing(sherd.features.extracted.segmentation.height_map,
                         design.features.extracted.segmentation, match->warp);
}

// The first sherd, tinted by what both have in the drawing's grooves, with a frame round each mark.
cv::Mat3b DrawShared(cv::Mat3b picture, const cv::Mat1b& overlap, const cv::Mat1f& shared,
                     const std::vector<SharedMark>& marks) {
  Tint(picture, cv::Mat1f(0.8 - 0.45 * Upsample(overlap)), kPaper);
  Tint(picture, Upsample(cv::max(cv::min(shared / 1.5, 1), 0)), DivergingColour(1));
  for (int number = 1; const SharedMark& mark : marks) {
    const cv::Point2f aside = cv::Point2f(mark.from.y - mark.to.y, mark.to.x - mark.from.x) * 0.1;
    std::vector<cv::Point> corners;
    for (const cv::Point2f corner :
         {mark.from - aside, mark.to - aside, mark.to + aside, mark.from + aside})
      corners.emplace_back(corner / kRenderMmPerPx);
    cv::polylines(picture, corners, true, kInk, 1, cv::LINE_AA);
    DrawText(picture, std::to_string(number++), corners.front(), 15);
  }
  return picture;
}

}  // namespace

Comparison CompareSherds(const LoadedObject& a, const LoadedObject& b,
                         const CompareRequest& request, const Context& context) {
  CompareResult result{a.record.id, b.record.id};
  std::optional<PairMatch> match =
      Matcher(a.features.pattern.value(), {}).Match(b.features.pattern.value());
  if (match) result.score = Rounded(ToScore(match->log_odds));
  if (match && IsEvidence(match->finish))
    result.verdict = ClassifyEValue(EValue(match->log_odds, SearchKind::kFindSherd, 1));
  if (result.verdict == Verdict::kNone) {
    result.warnings.push_back(
        fmt::format("{} and {} do not match: they show no part of a design in common", result.first,
                    result.second));
    return {result};
  }
  const std::optional<Placement> confirmed =
      FindConfirmedPose(context.archive(), a.record, b.record);
  if (confirmed &&
      !IsSamePose(*confirmed, ToPlacement(match->warp, a.record.findings, b.record.findings)))
    MoveToPose(*confirmed, a, b, *match);
  if (match->side_in_doubt) result.verdict = Verdict::kUncertain;
  const HeightMap& own = a.features.extracted.segmentation.height_map;
  const HeightMap& theirs = b.features.extracted.segmentation.height_map;
  const auto pull = [&](const cv::Mat1f& image) {
    return PullBack(image, match->warp, own.mask.size());
  };
  const HeightMap other{pull(theirs.height), cv::Mat1b(pull(MaskToWeights(theirs.mask)) > 0.99)};
  const cv::Mat1b overlap(own.mask & other.mask);
  result.pose = ToPlacement(match->warp, a.record.findings, b.record.findings);
  result.size_ratio = result.pose->scale;
  const double smaller_mm2 =
      std::min(own.AreaMm2(), theirs.AreaMm2() / std::pow(result.pose->scale, 2));
  result.overlap = Rounded(std::min(1.0, HeightMap{{}, overlap}.AreaMm2() / smaller_mm2));

  cv::Mat1f shared(own.mask.size(), 0.0F);
  std::vector<SharedMark> marks;
  if (const std::optional<Record> record = ChooseDesign(a, b, context)) {
    const LoadedObject design = LoadStored(context, {FullName(*record)}, Collection::kDesigns);
    const std::optional<Residual> first = ResidualOf(a, design);
    const std::optional<Residual> second = ResidualOf(b, design);
    if (first && second) {
      const Residual pulled{pull(second->height), pull(second->weights)};
      result.design = record->id;
      marks = FindSharedMarks(*first, pulled);
      shared = cv::Mat1f(cv::min(cv::Mat(first->height.mul(first->weights)),
                                 cv::Mat(pulled.height.mul(pulled.weights))));
    }
  }
  if (!result.design)
    result.warnings.emplace_back(
        "their design is not among the drawings, so a crack cannot be told from its lines");
  const auto reported = [&](cv::Point2f at) {
    at -= ReportingOrigin(a.record.findings);
    return std::array{Rounded(at.x), Rounded(at.y)};
  };
  for (const SharedMark& mark : marks)
    result.marks.push_back({reported(mark.from), reported(mark.to), Rounded(mark.score)});
  if (!request.WantsPictures()) return {result};
  return {result,
          {{Shaded(own), Shaded(other), DrawShared(Shaded(own), overlap, shared, marks)}},
          kRenderMmPerPx,
          1,
          result.design ? "Red: raised on both, and not in drawing " + *result.design : ""};
}

}  // namespace ostraca
