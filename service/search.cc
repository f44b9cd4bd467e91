#include "service/search.h"

#include <algorithm>
#include <iterator>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <span>

#include "features/pattern/describe.h"
#include "matching/pattern/chamfer.h"
#include "matching/pattern/matcher.h"
#include "matching/pattern/moving_image.h"
#include "query/pattern/search.h"
#include "service/catalog.h"
#include "service/confirmed_pose.h"
#include "service/coverage.h"
#include "service/made_with.h"
#include "service/objects.h"
#include "service/pattern_figures.h"
#include "store/curation/reconstructions.h"

namespace ostraca {
namespace {

void KeepRegion(const std::vector<std::array<double, 2>>& region, Features& features) {
  if (region.size() < 3) Fail(ErrorKind::kUsage, "a region is three or more corners");
  std::vector<std::vector<cv::Point>> polygon(1);
  for (const auto& [x, y] : region) {
    polygon[0].push_back(
        MmToPixel(ReportingOrigin(features.extracted.findings) + cv::Point2f(cv::Point2d(x, y))));
  }
  CurveSegmentation& segmentation = features.extracted.segmentation;
  cv::Mat1b inside(segmentation.curves.size(), 0);
  cv::fillPoly(inside, polygon, 255);
  for (cv::Mat1b* mask :
       {&segmentation.height_map.mask, &segmentation.curves, &segmentation.skeleton})
    *mask &= inside;
  if (!segmentation.restored.empty()) segmentation.restored.setTo(0, ~inside);
  features.pattern = Describe(features.extracted);
}

Match DescribeHit(const Hit& hit, const LoadedObject& query, const Record& found) {
  const auto [moving, fixed] =
      Orient(query.features.pattern.value(), query.record.findings, found.findings);
  Match match{.score = Rounded(hit.score),
              .verdict = hit.e_value ? ClassifyEValue(*hit.e_value) : Verdict::kUncertain,
              .chamfer_mm = Rounded(hit.chamfer_mm),
              .overlap_mm2 = std::round(hit.overlap_mm2),
              .pose = ToPlacement(hit.match.warp, moving, fixed)};
  if (hit.match.side_in_doubt) match.verdict = std::max(match.verdict, Verdict::kUncertain);
  if (hit.e_value) {
    match.chance_hits = Rounded(*hit.e_value);
    match.agreement = Rounded(hit.match.mean_ncc);
  }
  if (hit.match.second_impression)
    match.second_pose = ToPlacement(*hit.match.second_impression, moving, fixed);
  (found.collection == Collection::kDesigns ? match.design : match.object) = found.id;
  return match;
}

std::string DescribeDoubt(const Record& record) {
  return fmt::format("{}: its decorated side is in doubt, so it is no match; {}", record.id,
                     Remedy::kSetSide);
}

std::vector<std::string> Warnings(const Archive& archive, Kind among, const LoadedObject& query,
                                  const std::vector<Failure>& left_out) {
  std::vector<std::string> warnings;
  if (query.record.key == 0) warnings = query.record.findings.warnings;
  if (query.record.key != 0 && query.record.findings.side_in_doubt)
    warnings.push_back(DescribeDoubt(query.record));
  if (query.record.current.source_changed)
    warnings.push_back(fmt::format("{}: {}", query.record.id, kSourceChanged));
  const std::string if_none =
      fmt::format("the archive has no {}s; {}", NameOf(among),
                  among == Kind::kDesign ? Remedy::kAddDrawings : Remedy::kAddScans);
  std::ranges::move(CoverageWarnings(archive, {among}, Artefact::kPattern, left_out, if_none),
                    std::back_inserter(warnings));
  if (cv::countNonZero(query.features.extracted.segmentation.curves) == 0)
    warnings.push_back(fmt::format("{} shows no ridges to search with", query.record.id));
  if (const Finish finish = query.features.pattern.value().finish; !IsEvidence(finish))
    warnings.push_back(fmt::format("{} looks {}, and a regular finish is no evidence of a design",
                                   query.record.id, NameOf(finish)));
  return warnings;
}

bool IsRuledOut(const Match& match) { return match.is_own_sherd || IsRejected(match.decisions); }

// E-values are calibrated for sherds, so two drawings are a match only if they show one design.
void JudgeDrawings(const Archive& archive, Pattern query, const std::vector<Hit>& hits,
                   std::vector<Match>& matches) {
  query.is_drawing = true;
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const bool is_twin = hits[i].match.log_odds > 0 && !IsRuledOut(matches[i]) &&
                         AreOneDesign(query, archive.features().LoadPattern(hits[i].found.serial));
    matches[i].verdict =
        is_twin ? Verdict::kMatch : std::max(matches[i].verdict, Verdict::kUncertain);
    matches[i].chance_hits.reset();
  }
}

std::vector<Hit> Rank(const Context& context, const PatternQuery& query, const Scope& scope,
                      SearchOptions options, bool wants_all) {
  const auto is_likely = [&](const Hit& it) {
    return (it.e_value && ClassifyEValue(*it.e_value) != Verdict::kNone) ||
           FindRuling(context.archive(), query.stored.key, it.found.key).has_value();
  };
  for (;; options.top = std::min(4 * options.top, kMaxLikelyHits)) {
    std::vector<Hit> hits = Search(context.archive(), query, scope, options, context.task());
    const std::span last = std::span(hits).last(std::min<std::size_t>(hits.size(), 3));
    if (!wants_all || hits.size() < options.top || options.top >= kMaxLikelyHits ||
        std::ranges::none_of(last, is_likely))
      return hits;
  }
}

// The keys of what must be listed, however it ranks.
std::set<std::uint64_t> ListRequired(const Archive& archive, const SearchRequest& request,
                                     const Record& query, Collection among, bool wants_confirmed) {
  std::set<std::uint64_t> keys;
  for (const std::uint64_t key : ListLinkedKeys(archive, query.key)) {
    if (wants_confirmed && FindRuling(archive, query.key, key) == true) keys.insert(key);
  }
  if (request.figure && !request.figure->hit.empty())
    keys.insert(Lookup(archive, request.figure->hit, among).key);
  return keys;
}

void AppendRequired(const Context& context, const PatternQuery& query, const Scope& scope,
                    SearchOptions options, std::set<std::uint64_t> keys, std::vector<Hit>& hits) {
  std::erase_if(keys, [&](std::uint64_t key) { return !scope.Contains(key); });
  for (const Hit& hit : hits) keys.erase(hit.found.key);
  if (keys.empty()) return;
  options.top = keys.size();
  const std::optional<double> least = hits.empty() ? std::nullopt : hits.back().e_value;
  for (Hit& hit : Search(context.archive(), query, {keys}, options, context.task())) {
    // A search among these few would overrate them.
    hit.e_value = std::max(hit.e_value, least);
    hits.push_back(std::move(hit));
  }
}

// Moves a hit to the pose at which it was confirmed, unless the user is trying other poses.
void ApplyConfirmedPose(const Context& context, const SearchRequest& request,
                        const LoadedObject& query, Hit& hit, Match& match) {
  if (match.decisions.empty()) return;
  const Pattern& pattern = query.features.pattern.value();
  const Record record = context.archive().Get(hit.found.key);
  const OrientedPair records = Orient(pattern, query.record, record);
  const std::optional<Placement> pose =
      FindConfirmedPose(context.archive(), records.moving, records.fixed);
  if (!pose || IsSamePose(*pose, match.pose)) return;
  match.confirmed_elsewhere = !request.region.empty() || request.options.mirror ||
                              request.options.rank != PatternReranker::kFit;
  if (match.confirmed_elsewhere) return;
  const LoadedObject found = LoadStored(context, {FullName(record)}, record.collection);
  const OrientedPair pair = Orient(pattern, query, found);
  MoveToPose(*pose, pair.moving, pair.fixed, hit.match);
  const ChamferFit fit = MeasureChamfer(pair.moving.features.extracted.segmentation,
                                        pair.fixed.features.extracted.segmentation, hit.match.warp);
  match.chamfer_mm = Rounded(fit.distance_mm);
  match.overlap_mm2 = std::round(fit.overlap_mm2);
  match.agreement = Rounded(hit.match.mean_ncc);
  match.pose = *pose;
  match.second_pose.reset();
}

SearchResult SearchAmong(const Context& context, Collection among, const SearchRequest& request) {
  const Archive& archive = context.archive();

  context.task().Report("reading", 0, 0);
  const Kind kind = among == Collection::kDesigns ? Kind::kDesign : Kind::kSherd;
  const LoadedObject query = LoadQuery(context, request, kind);
  const Scope scope{KeysInScope(context, among, request.among, request.where), query.record.key};
  const std::vector<Failure> left_out = RequireCoverage(context, {kind}, Artefact::kPattern, scope);

  const bool lays_all = request.figure && request.figure->layout == FigureLayout::kInPlace;
  if (lays_all && IsMoving(query.features.pattern.value()))
    Fail(ErrorKind::kUsage, "only a design's sherds can be drawn in place");
  const bool wants_all = request.all || lays_all;

  const PatternQuery pattern = MakePatternQuery(archive, query, kind, !request.region.empty());
  std::vector<Hit> hits =
      Rank(context, pattern, scope, request.options, wants_all && kind == Kind::kSherd);
  const std::size_t ranked = hits.size();
  AppendRequired(context, pattern, scope, request.options,
                 ListRequired(archive, request, query.record, among,
                              wants_all || (kind == Kind::kDesign && !request.designs)),
                 hits);
  SearchResult result{.query = query.record.id,
                      .hits = JudgeHits(archive, query, hits),
                      .warnings = Warnings(archive, kind, query, left_out),
                      .failed = left_out,
                      .made_with = DescribeRun(archive, request)};
  if (request.designs) JudgeDrawings(archive, query.features.pattern.value(), hits, result.hits);
  const auto best = std::ranges::find_if_not(result.hits, IsRuledOut);
  result.verdict = best == result.hits.end() ? Verdict::kNone : best->verdict;
  const std::vector<std::string> columns = VisibleColumns(context);
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const Record found = archive.Get(hits[i].found.key);
    if (found.current.source_changed)
      result.warnings.push_back(fmt::format("{}: {}", found.id, kSourceChanged));
    if (found.findings.side_in_doubt && result.hits[i].verdict != Verdict::kNone)
      result.warnings.push_back(DescribeDoubt(found));
    result.hits[i].catalog = VisibleFields(archive, found.key, columns);
    result.hits[i].beyond_top = i >= ranked;
    ApplyConfirmedPose(context, request, query, hits[i], result.hits[i]);
  }
  if (!request.where.empty() && SelectInScope(archive, kind, Artefact::kPattern, scope).empty())
    result.warnings.push_back(
        fmt::format("no {} in the catalogue meets the filters", NameOf(kind)));
  result.notices = SplitRemedies(result.warnings);
  DrawHits(context, request, query, hits, result);
  return result;
}

}  // namespace

LoadedObject LoadQuery(const Context& context, const SearchRequest& request, Kind among) {
  std::optional<Collection> only;
  if (among == Kind::kDesign) only = request.designs ? Collection::kDesigns : Collection::kObjects;
  LoadedObject query =
      OnePattern(LoadObjects(context, request.subject, only), request.subject.name);
  if (!request.region.empty()) KeepRegion(request.region, query.features);
  // One of two drawings has to move, as a sherd does.
  if (request.designs) query.features.pattern.value().is_drawing = false;
  return query;
}

PatternQuery MakePatternQuery(const Archive& archive, const LoadedObject& query, Kind among,
                              bool is_part) {
  // The graph has no edges between designs.
  if (query.record.collection == Collection::kDesigns && among == Kind::kDesign)
    return {
        query.features.pattern.value(), query.features.extracted.segmentation, among, {}, is_part};
  const bool is_current =
      query.record.key != 0 && archive.HasValid(query.record, Artefact::kPattern);
  return {query.features.pattern.value(),
          query.features.extracted.segmentation,
          among,
          {is_current ? query.record.serial : 0, query.record.key},
          is_part};
}

Placement ToPlacement(const FreeFormDeformation& warp, const ScanMetadata& moving,
                      const ScanMetadata& fixed) {
  const cv::Point2f centre = warp(ReportingOrigin(moving)) - ReportingOrigin(fixed);
  const double rotation_deg = warp.pose.RotationRad() * 180 / std::numbers::pi;
  return {Rounded(centre.x), Rounded(centre.y), Rounded(std::fmod(rotation_deg + 360, 360)),
          Rounded(warp.pose.Scale()), warp.mirror_width_mm.has_value()};
}

std::vector<Match> JudgeHits(const Archive& archive, const LoadedObject& query,
                             const std::vector<Hit>& hits) {
  std::vector<Match> matches;
  for (const Hit& hit : hits) {
    const Record found = archive.Get(hit.found.key);
    Match match = DescribeHit(hit, query, found);
    match.rank = matches.size() + 1;
    match.decisions = DecidedOn(archive, query.record.key, found.key);
    const auto [sherd, design] = found.collection == Collection::kDesigns
                                     ? std::pair(query.record.key, found.key)
                                     : std::pair(found.key, query.record.key);
    match.is_own_sherd = std::ranges::count(ListBuiltFrom(archive, sherd), design) > 0;
    // A sherd has one design, so no design is surer than one that scores above it.
    if (found.collection == Collection::kDesigns && !matches.empty())
      match.verdict = std::max(match.verdict, matches.back().verdict);
    matches.push_back(std::move(match));
  }
  // A hit that is ruled out keeps its rank, and is no longer claimed.
  for (Match& match : matches) match.verdict = IsRuledOut(match) ? Verdict::kNone : match.verdict;
  return matches;
}

SearchResult Identify(const Context& context, const SearchRequest& request) {
  if (request.designs) Fail(ErrorKind::kUsage, "`designs` is an option of `find`");
  return SearchAmong(context, Collection::kDesigns, request);
}

SearchResult FindSherds(const Context& context, const SearchRequest& request) {
  return SearchAmong(context, request.designs ? Collection::kDesigns : Collection::kObjects,
                     request);
}

}  // namespace ostraca
