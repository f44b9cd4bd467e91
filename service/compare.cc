#include "service/compare.h"

#include <fmt/format.h>

#include <opencv2/core.hpp>
#include <tuple>
#include <utility>

#include "io/png.h"
#include "render/raster_panel.h"
#include "service/comparison.h"
#include "service/figures.h"
#include "service/made_with.h"
#include "service/marked_region.h"
#include "service/regions.h"

namespace ostraca {
namespace {

// One end of a comparison. The features are loaded only for a file.
struct End {
  LoadedObject loaded;
  std::optional<SavedRegion> saved;
  const Compared* given = nullptr;

  [[nodiscard]] bool IsRegion() const { return saved || !given->at.empty(); }
  [[nodiscard]] bool IsWholeSherd() const {
    return !IsRegion() && loaded.record.findings.kind == Kind::kSherd;
  }
  // Decisions are on saved regions and on whole stored objects. Anything else has 0.
  [[nodiscard]] std::uint64_t Key() const {
    return saved ? saved->key : IsRegion() ? 0 : loaded.record.key;
  }
};

End Resolve(const Compared& given, const Context& context) {
  Validate(SimilarRequest{{.settings = given.settings}, given.at, given.radius});
  const Archive& archive = context.archive();
  if (!given.file) {
    const std::optional<SavedRegion> saved = RegionNamed(archive, given.name);
    return {
        {saved ? archive.Get(saved->object) : Lookup(archive, given.name, Collection::kObjects)},
        saved,
        &given};
  }
  if (!given.at.empty())
    Fail(ErrorKind::kUsage, "add {} before marking a region of it", given.name);
  std::vector<LoadedObject> parts =
      LoadFile(context.Extractors(), {given.name, given.file, given.settings}, Collection::kObjects,
               context.task(), ExtractionMode::kEverything);
  if (parts.size() > 1) std::ignore = OnePattern(parts, given.name);  // It refuses a tray.
  return {std::move(parts.front()), std::nullopt, &given};
}

LoadedObject LoadSherd(End end, const Context& context) {
  return end.given->file ? std::move(end.loaded)
                         : LoadStored(context, {FullName(end.loaded.record)}, Collection::kObjects);
}

LoadedSurface LoadSurface(End end, const Context& context) {
  const Record& record = end.loaded.record;
  if (std::optional<SurfaceFeatures>& shape = end.loaded.features.extracted.shape)
    return {record, {{shape->header, std::move(shape->tiles)}}, shape->keypoints, shape->patches};
  const FeatureStore store = context.archive().features();
  LoadedSurface surface{record,
                        {LoadPyramid(context, record)},
                        store.LoadKeypoints(record.serial),
                        store.LoadDescriptors(record.serial, DescriptorType::kPatches)};
  if (!end.IsRegion()) return surface;
  const SimilarQuery query =
      ResolveExample({end.given->name, end.given->at, end.given->radius}, context).query;
  // Marked vertices have a pyramid of their own, so the ball around them stands for them.
  const LocalFrame& support = query.marked.front().support;
  surface.part.region =
      query.sides.front().balls.empty()
          ? SelectRegionInBalls(surface.part.pyramid, {{support.frame.origin, support.radius}})
          : query.sides.front();
  return surface;
}

Figure MakeFigure(const Comparison& comparison) {
  const auto& [result, sides, units_per_px, mm_per_unit, map_caption, colour_range] = comparison;
  Figure figure{.title = fmt::format("{} and {}. {}", result.first, result.second,
                                     DescribeStanding(result.decisions, result.verdict)),
                .columns = 3,
                .colour_range = colour_range};
  for (const auto& [first, second, map] : sides) {
    figure.panels.push_back(MakeRasterPanel(first, units_per_px, mm_per_unit));
    figure.panels.back().caption = {result.first};
    // Without both true sizes, it is shown as large as the first, with a bar in its own units.
    figure.panels.push_back(
        MakeRasterPanel(second, units_per_px * result.size_ratio.value_or(result.scale.value_or(1)),
                        result.size_ratio ? mm_per_unit : std::nullopt));
    figure.panels.back().caption = {
        result.second, result.size_ratio
                           ? fmt::format("Turned to fit; {:.3f} of the size", *result.size_ratio)
                           : "Turned and scaled to fit"};
    figure.panels.push_back(MakeRasterPanel(map, units_per_px, mm_per_unit));
    figure.panels.back().caption = {"Where they meet", map_caption};
  }
  SizeUnknownPanels(figure.panels);
  return figure;
}

void AddPictures(const CompareRequest& request, Comparison& comparison) {
  CompareResult& result = comparison.result;
  const std::optional<double> mm = comparison.mm_per_unit;
  for (const auto& [first, second, map] : comparison.sides) {
    if (request.views)
      result.views.push_back({EncodePng(first), EncodePng(second), EncodePng(map),
                              comparison.units_per_px,
                              mm ? std::optional(*mm * comparison.units_per_px) : std::nullopt});
  }
  if (comparison.sides.empty()) return;
  const auto save = [&](const PageOptions& page) {
    return SaveFigure(
        MakeFigure(comparison), result.made_with, page,
        fmt::format("{}-{}-comparison", NamePart(result.first), NamePart(result.second)));
  };
  if (request.pictures)
    result.pictures.insert(result.pictures.begin(), save({FigureFormat::kPng, 180, 360}));
  if (request.figure) result.pictures.push_back(save(request.figure->page));
}

}  // namespace

CompareResult Compare(const Context& context, const CompareRequest& request) {
  End first = Resolve(request.first, context);
  End second = Resolve(request.second, context);
  const std::pair keys(first.Key(), second.Key());
  Comparison comparison =
      first.IsWholeSherd() && second.IsWholeSherd()
          ? CompareSherds(LoadSherd(std::move(first), context),
                          LoadSherd(std::move(second), context), request, context)
          : CompareReliefs(LoadSurface(std::move(first), context),
                           LoadSurface(std::move(second), context), request, context.task());
  CompareResult& result = comparison.result;
  if (keys.first != 0 && keys.second != 0)
    result.decisions = DecidedOn(context.archive(), keys.first, keys.second);
  result.notices = SplitRemedies(result.warnings);
  result.made_with = DescribeRun(context.archive(), request);
  AddPictures(request, comparison);
  return std::move(result);
}

}  // namespace ostraca
