// The operations that search for flat patterns: identify and find.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "base/parallel.h"
#include "matching/pattern/describe.h"
#include "query/pattern/search.h"
#include "service/curation/catalog.h"
#include "service/curation/decisions.h"
#include "service/search/pictures.h"
#include "service/search/scoping.h"
#include "service/service.h"
#include "service/subject.h"
#include "service/validation.h"

namespace ostraca {
namespace {

void KeepRegion(const std::vector<std::array<double, 2>>& region, Features& features) {
  if (region.size() < 3) Fail(ErrorKind::kUsage, "a region is three or more corners");
  std::vector<std::vector<cv::Point>> polygon(1);
  for (const auto& [x, y] : region) {
    polygon[0].push_back(
        PixelAt(OriginOf(features.part.findings) + cv::Point2f(cv::Point2d(x, y))));
  }
  CurveSegmentation& tracing = features.part.tracing;
  cv::Mat1b inside(tracing.curves.size(), 0);
  cv::fillPoly(inside, polygon, 255);
  for (cv::Mat1b* mask : {&tracing.relief.mask, &tracing.curves, &tracing.skeleton})
    *mask &= inside;
  if (!tracing.lines.empty()) tracing.lines.setTo(0, ~inside);
  features.pattern = Describe(features.part);
}

Placement PlacementOf(const FreeFormDeformation& warp, const ScanMetadata& sherd,
                      const ScanMetadata& under) {
  const cv::Point2f centre = warp(OriginOf(sherd)) - OriginOf(under);
  const double turn_deg = warp.pose.RotationRad() * 180 / std::numbers::pi;
  return {Rounded(centre.x), Rounded(centre.y), Rounded(std::fmod(turn_deg + 360, 360)),
          Rounded(warp.pose.Scale()), warp.mirror_width_mm.has_value()};
}

Match MatchOf(const Hit& hit, const Record& found, const ScanMetadata& sherd,
              const ScanMetadata& under) {
  Match match{.score = Rounded(hit.score),
              .verdict = hit.chance_hits ? VerdictOf(*hit.chance_hits) : Verdict::kUncertain,
              .chamfer_mm = Rounded(hit.chamfer_mm),
              .overlap_mm2 = std::round(hit.overlap_mm2),
              .pose = PlacementOf(hit.warp, sherd, under)};
  if (hit.chance_hits) match.chance_hits = Rounded(*hit.chance_hits);
  if (hit.agreement) match.agreement = Rounded(*hit.agreement);
  if (hit.second) match.second_pose = PlacementOf(*hit.second, sherd, under);
  (found.collection == Collection::kDesigns ? match.design : match.object) = found.id;
  return match;
}

std::vector<std::string> Warnings(const Archive& archive, Kind among, const LoadedObject& query,
                                  const std::vector<Failure>& left_out) {
  std::vector<std::string> warnings;
  if (query.record.key == 0) warnings = query.record.findings.warnings;
  if (query.record.current.source_changed)
    warnings.push_back(fmt::format("{}: {}", query.record.id, kSourceChanged));
  const char* const if_none = among == Kind::kDesign
                                  ? "the archive has no designs; add some with `ostraca design add`"
                                  : "the archive has no sherds; add some with `ostraca add`";
  std::ranges::move(CoverageWarnings(archive, {among}, Artefact::kPattern, left_out, if_none),
                    std::back_inserter(warnings));
  if (cv::countNonZero(query.features.part.tracing.curves) == 0) {
    warnings.push_back(fmt::format("{} shows no ridges to search with", query.record.id));
  }
  return warnings;
}

}  // namespace

SearchResult Service::Identify(const SearchRequest& request) const {
  return SearchAmong(Collection::kDesigns, request, job_);
}

SearchResult Service::Find(const SearchRequest& request) const {
  return SearchAmong(Collection::kObjects, request, job_);
}

SearchResult Service::SearchAmong(Collection among, const SearchRequest& request,
                                  const TaskContext& job) const {
  Validate(request);
  job.Report("reading", 0, 0);
  const auto only =
      among == Collection::kDesigns ? std::optional(Collection::kObjects) : std::nullopt;
  LoadedObject query = OnePattern(Load(request.subject, only), request.subject.name);
  if (!request.region.empty()) KeepRegion(request.region, query.features);
  const Kind kind = among == Collection::kDesigns ? Kind::kDesign : Kind::kSherd;
  const Scope scope{KeysInScope(*this, among, request.among, request.where), query.record.key};

  const std::vector<Failure> left_out = RequireCoverage(*this, {kind}, Artefact::kPattern, scope);
  const ExtractedObject& asked = query.features.part;
  const std::vector<Hit> hits = Search(archive_, query.features.pattern.value(), asked.tracing,
                                       kind, scope, request.options, job);
  SearchResult result{.query = query.record.id,
                      .warnings = Warnings(archive_, kind, query, left_out),
                      .failed = left_out};
  const bool asked_is_under = asked.findings.kind == Kind::kDesign;
  const std::vector<std::string> columns = VisibleColumns(*this);
  for (const Hit& hit : hits) {
    const Record found = archive_.Get(hit.found.key);
    result.hits.push_back(asked_is_under ? MatchOf(hit, found, found.findings, asked.findings)
                                         : MatchOf(hit, found, asked.findings, found.findings));
    if (found.current.source_changed)
      result.warnings.push_back(fmt::format("{}: {}", found.id, kSourceChanged));
    result.hits.back().decisions = DecidedOn(archive_, query.record.key, found.key);
    result.hits.back().catalog = VisibleFields(archive_, found.key, columns);
  }
  if (request.laid) {
    ParallelFor(job, "drawing", hits.size(), [&](std::size_t i) {
      const auto& [serial, key] = hits[i].found;
      result.hits[i].laid =
          asked_is_under
              ? WarpOverlay(archive_.features().LoadSkeleton(serial), asked, hits[i].warp)
              : WarpOverlay(asked.tracing, LoadPart(*this, archive_.Get(key)), hits[i].warp);
    });
  }
  if (!request.where.empty() && InScope(archive_, kind, Artefact::kPattern, scope).empty())
    result.warnings.push_back(fmt::format("no {} in the catalogue meets --where", NameOf(kind)));
  // A sherd has one design, so none is surer than one that scores above it.
  for (std::size_t i = 1; among == Collection::kDesigns && i < result.hits.size(); ++i) {
    result.hits[i].verdict = std::max(result.hits[i].verdict, result.hits[i - 1].verdict);
  }
  // What people have rejected keeps its place, and is no longer claimed.
  const auto is_rejected = [](const Match& hit) {
    return std::ranges::any_of(hit.decisions, [](const DecisionView& it) {
      return it.ruling == DecisionStatus::kRejected && it.relation == Relation::kDesign;
    });
  };
  for (Match& hit : result.hits) hit.verdict = is_rejected(hit) ? Verdict::kNone : hit.verdict;
  const auto best = std::ranges::find_if_not(result.hits, is_rejected);
  result.verdict = best == result.hits.end() ? Verdict::kNone : best->verdict;
  if (!request.pictures) return result;

  std::vector<Bytes> tiles(hits.size());
  result.pictures.resize(hits.size());
  ParallelFor(job, "drawing", hits.size(), [&](std::size_t i) {
    const CurveSegmentation found = archive_.features().LoadTracing(hits[i].found.serial);
    const Overlay overlay = asked_is_under ? OverlayOf(found, asked.tracing, hits[i].warp)
                                           : OverlayOf(asked.tracing, found, hits[i].warp);
    HitPictures pictures = PicturesOfHit(result.query, i + 1, result.hits[i], overlay);
    result.pictures[i] = std::move(pictures.file);
    tiles[i] = std::move(pictures.tile);
  });
  result.pictures.push_back(ContactSheet({result.query, asked}, std::move(tiles)));
  return result;
}

}  // namespace ostraca
