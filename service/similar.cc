#include "service/similar.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "base/parallel.h"
#include "service/catalog.h"
#include "service/confirmed_places.h"
#include "service/coverage.h"
#include "service/figures.h"
#include "service/made_with.h"
#include "service/marked_region.h"
#include "service/regions.h"
#include "service/surface_pictures.h"
#include "service/validation.h"
#include "store/curation/regions.h"

namespace ostraca {
namespace {

SimilarHit DescribeHit(const SurfaceCandidate& candidate, const QueryRegion& region,
                       const Record& query, const Record& found, const SurfelPyramid& pyramid) {
  const LocalFrame& support = candidate.support;
  const auto axes = [](const Frame& frame) {
    cv::Matx33d rows;
    for (int i = 0; i < 3; ++i) {
      for (int row = 0; const cv::Vec3f& axis : {frame.x, frame.y, frame.z})
        rows(row++, i) = axis[i];
    }
    return rows;
  };
  const double radius = support.radius / pyramid.header().scale;
  const double scale = radius / (region.support.radius / region.pyramid.header().scale);
  const cv::Matx33d linear = axes(support.frame).t() * axes(region.support.frame) * scale;
  const FilePoint centre =
      pyramid.FromFile().ToFile(support.FromLocal(region.support.ToLocal(region.middle)));
  const cv::Vec3d shift =
      cv::Vec3d(centre.data()) -
      linear * cv::Vec3d(region.pyramid.FromFile().ToFile(region.middle).data());
  SimilarHit hit{.object = found.id,
                 .kind = found.findings.kind,
                 .center = centre,
                 .radius = radius,
                 .normal = {support.frame.z[0], support.frame.z[1], support.frame.z[2]},
                 .score = Rounded(std::max(0.0F, candidate.score)),
                 .mirrored = support.IsMirrored(),
                 .scale = scale,
                 .residual = candidate.residual * radius,
                 .fusion = Rounded(candidate.fusion.value_or(0)),
                 .size_ratio = TrueSizeRatio(scale, query.findings, found.findings)};
  if (const auto mm = KnownMmPerUnit(found.findings)) hit.radius_mm = radius * *mm;
  if (candidate.e_value) {
    hit.chance_hits = Rounded(*candidate.e_value);
    hit.verdict = ClassifyEValue(*candidate.e_value);
  }
  hit.transform = ToTransform(linear, shift);
  return hit;
}

MarkedPlace DescribeRegion(const QueryRegion& region) {
  const cv::Vec3f& normal = region.support.frame.z;
  return {region.pyramid.FromFile().ToFile(region.middle),
          region.support.radius / region.pyramid.header().scale,
          {normal[0], normal[1], normal[2]}};
}

// With the regions that people have ruled on as its examples, the latest first.
SimilarRequest WithDecisions(const SavedRegion& region, SimilarRequest request,
                             const Archive& archive) {
  std::vector<DecisionView> decisions = DecidedOn(archive, region.key);
  std::ranges::sort(decisions, std::greater(), &DecisionView::number);
  std::set<std::string> seen;
  for (const DecisionView& it : decisions) {
    const std::string& other = it.first == kRegionPrefix + region.name ? it.second : it.first;
    const bool is_confirmed = it.ruling == DecisionStatus::kConfirmed;
    // Two regions that are not from one mould may still show one subject.
    if (it.needs_review || !(is_confirmed || it.relation == Relation::kDesign)) continue;
    std::vector<Example>& examples = is_confirmed ? request.like : request.unlike;
    if (examples.size() < kMaxExamples && seen.insert(other).second) examples.push_back({other});
  }
  return request;
}

void AddExamples(const SimilarRequest& request, const Context& context, SimilarQuery& query) {
  for (const auto& [examples, regions] :
       {std::pair(&request.like, &query.like), {&request.unlike, &query.unlike}}) {
    for (const Example& example : *examples) {
      const SimilarQuery own = ResolveExample(example, context).query;
      regions->push_back(own.sides.front());
      query.marked.push_back(own.marked.front());
    }
  }
}

// Narrows the scope to the kind, and to the objects whose size can be told. Returns how many of
// those there are whose size cannot.
std::size_t ApplyFilters(const SimilarRequest& request, const Archive& archive, Scope& scope,
                         SimilarQuery& query) {
  const bool by_size = request.min_radius_mm || request.max_radius_mm;
  if (!by_size && !request.only) return 0;
  if (by_size) query.radii.emplace();
  std::set<std::uint64_t> keys;
  std::size_t unknown = 0;
  for (const Kind kind : {Kind::kRelief, Kind::kSherd}) {
    if (request.only.value_or(kind) != kind) continue;
    for (const LiveObject& object : archive.ListLive(kind, Artefact::kShape)) {
      if (!scope.Contains(object.key)) continue;
      if (by_size) {
        const std::optional<double> mm = KnownMmPerUnit(archive.Get(object.key).findings);
        unknown += mm ? 0 : 1;
        if (!mm) continue;
        (*query.radii)[object.key] =
            cv::Vec2d(request.min_radius_mm.value_or(0), request.max_radius_mm.value_or(1e30)) /
            *mm;
      }
      keys.insert(object.key);
    }
  }
  scope.only = std::move(keys);
  return unknown;
}

std::vector<std::string> CaptionOf(const SimilarHit& hit) {
  return {hit.beyond_top ? hit.object : fmt::format("{}. {}", hit.rank, hit.object),
          DescribeStanding(hit.decisions, hit.verdict),
          (hit.beyond_top ? "Not among the best" : fmt::format("Score {:.2f}", hit.score)) +
              (hit.mirrored ? ", shown in a mirror" : "")};
}

std::vector<DecisionView> DecidedAt(const SimilarHit& hit, std::uint64_t object,
                                    const SavedRegion& query, const Archive& archive) {
  std::vector<DecisionView> all;
  for (const std::uint64_t key : ListLinkedKeys(archive, query.key)) {
    const std::optional<SavedRegion> other = FindRegion(archive, key);
    if (other && other->object == object && IsAt(*other, hit.center, hit.radius))
      std::ranges::move(DecidedOn(archive, query.key, key), std::back_inserter(all));
  }
  return all;
}

}  // namespace

void Validate(const SimilarRequest& request) {
  Validate(request.subject.settings);

  if (request.at.empty() == (request.radius > 0))
    Fail(ErrorKind::kUsage, "--at and --radius go together");
  if (!request.at.empty() && !request.vertices.empty())
    Fail(ErrorKind::kUsage, "give --at or --vertices, not both");
  if (request.only == Kind::kDesign)
    Fail(ErrorKind::kUsage, "only reliefs and sherds have surfaces to search");
  if (request.min_radius_mm.value_or(0) > request.max_radius_mm.value_or(HUGE_VAL))
    Fail(ErrorKind::kUsage, "the least radius must not exceed the greatest");
  if (request.figure && request.figure->layout == FigureLayout::kInPlace)
    Fail(ErrorKind::kUsage, "only a design's sherds can be drawn in place");
}

SimilarResult FindSimilar(const Context& context, const SimilarRequest& request) {
  const Archive& archive = context.archive();
  Validate(request);
  const std::optional<SavedRegion> saved =
      request.subject.file ? std::nullopt : RegionNamed(archive, request.subject.name);
  if (request.decided && !saved)
    Fail(ErrorKind::kUsage, "only a saved region has decisions to search with");
  auto [record, query] =
      ResolveQuery(saved ? WithSavedRegion(*saved, request, archive) : request, context);
  if (query.sides.empty()) {
    const std::string warning = fmt::format(
        "{} is featureless there: it shows no relief to search with; "
        "mark a decorated region, or a larger one",
        record.id);
    return {.query = record.id,
            .featureless = true,
            .warnings = {warning},
            .notices = {{warning}},
            .made_with = DescribeRun(archive, request)};
  }
  AddExamples(request.decided ? WithDecisions(*saved, request, archive) : request, context, query);
  Scope scope{KeysInScope(context, Collection::kObjects, request.within, request.where),
              request.others ? record.key : 0};
  const std::vector kinds =
      request.only ? std::vector{*request.only} : std::vector{Kind::kRelief, Kind::kSherd};
  const std::vector<Failure> left_out = RequireCoverage(context, kinds, Artefact::kShape, scope);
  const std::size_t without_units = ApplyFilters(request, archive, scope, query);
  std::vector<SurfaceCandidate> hits =
      SearchSimilar(archive, query, scope, request.options, context.task());
  const std::size_t ranked = hits.size();
  if (saved && !request.decided) ShowConfirmedPlaces(context, *saved, query, scope, hits);
  SimilarResult result{
      .query = record.id,
      .warnings = CoverageWarnings(
          archive, kinds, Artefact::kShape, left_out,
          fmt::format("the archive has no scans to search; {}", Remedy::kAddScans)),
      .failed = left_out,
      .made_with = DescribeRun(archive, request)};
  if (without_units > 0)
    result.warnings.push_back(
        fmt::format("reliefs whose units nobody has stated were left out: {}", without_units));
  result.notices = SplitRemedies(result.warnings);
  // An example is in the pose of the first side, so its hits are too.
  const auto side_of = [&sides = query.sides](const SurfaceCandidate& it) -> const QueryRegion& {
    return sides[it.side < sides.size() ? it.side : 0];
  };
  const QueryRegion& shown = hits.empty() ? query.sides.front() : side_of(hits.front());
  result.marked = DescribeRegion(shown);
  std::vector<HitView> views{{NamePart(record.id) + "-marked",
                              {record.id, "Searched for"},
                              &shown,
                              shown.pyramid,
                              shown.support,
                              record.findings,
                              request.up}};
  const std::vector<std::string> columns = VisibleColumns(context);
  for (const SurfaceCandidate& candidate : hits) {
    const Record found = archive.Get(candidate.found.key);
    if (found.redaction.hides_surface) continue;
    const SurfelPyramid pyramid = LoadPyramid(context, found);
    const QueryRegion& side = side_of(candidate);
    SimilarHit& hit =
        result.hits.emplace_back(DescribeHit(candidate, side, record, found, pyramid));
    if (saved) hit.decisions = DecidedAt(hit, found.key, *saved, archive);
    hit.rank = result.hits.size();
    hit.beyond_top = &candidate >= hits.data() + ranked;
    hit.catalog = VisibleFields(archive, found.key, columns);
    if (IsRejected(hit.decisions)) hit.verdict = Verdict::kNone;
    if (!hit.beyond_top) result.verdict = std::min(result.verdict, hit.verdict);
    views.push_back(
        {fmt::format("{}-{:02}-{}", NamePart(record.id), result.hits.size(), NamePart(found.id)),
         CaptionOf(hit), &side, pyramid, candidate.support, found.findings, request.up});
  }
  if (request.thumbnails) {
    ParallelFor(context.task(), "drawing", views.size(), [&](std::size_t i) {
      (i == 0 ? result.marked->thumbnail : result.hits[i - 1].thumbnail) = DrawThumbnail(views[i]);
    });
  }
  if (request.pictures) result.pictures = DrawSimilarHits(record.id, views, context.task());
  if (request.figure)
    result.pictures.push_back(DrawSimilarFigure(result, views, *request.figure, context.task()));
  return result;
}

}  // namespace ostraca
