#include "service/pattern_figures.h"

#include <fmt/format.h>

#include "base/parallel.h"
#include "matching/pattern/moving_image.h"
#include "render/pattern_panels.h"
#include "service/figures.h"

namespace ostraca {
namespace {

constexpr const char* kCurvesLegend =
    "The sherd's curves are blue where they lie on a ridge, orange where they do not, and brown "
    "where nothing is known.";

std::string IdOf(const Match& match) { return match.design + match.object; }

std::string TitleOf(const Record& record) {
  return (record.findings.kind == Kind::kDesign ? "Design " : "") + record.id;
}

std::string StandingOf(const Match& match) {
  return DescribeStanding(match.decisions, match.verdict) +
         (match.confirmed_elsewhere ? ", but at another pose" : "");
}

// A hit with both of its ends loaded.
struct LoadedPair {
  std::string moving_title;
  std::string fixed_title;
  ExtractedObject moving;
  ExtractedObject fixed;
  FreeFormDeformation warp;

  [[nodiscard]] Panel ShowCurves(std::vector<std::string> caption) const {
    Panel panel = MakeGroundPanel(fixed);
    LayCurves(WarpOverlay(moving.segmentation, fixed, warp), panel);
    panel.caption = std::move(caption);
    return panel;
  }
};

Panel WithCaption(Panel panel, std::vector<std::string> caption) {
  panel.caption = std::move(caption);
  return panel;
}

class HitDrawer {
 public:
  HitDrawer(const Context& context, const SearchRequest& request, const LoadedObject& query,
            const std::vector<Hit>& hits, const std::vector<Match>& matches)
      : context_(context), request_(request), query_(query), hits_(hits), matches_(matches) {}

  [[nodiscard]] LoadedPair Load(std::size_t index) const {
    const Record record = context_.archive().Get(hits_[index].found.key);
    const std::pair own(TitleOf(query_.record), query_.features.extracted);
    const std::pair found(TitleOf(record), LoadPart(context_, record));
    const auto [moving, fixed] = Orient(query_.features.pattern.value(), own, found);
    return {moving.first, fixed.first, moving.second, fixed.second, hits_[index].match.warp};
  }

  [[nodiscard]] Panel ShowQuery() const {
    if (request_.region.empty())
      return WithCaption(MakePatternPanel(query_.features.extracted),
                         {TitleOf(query_.record), "Searched for"});
    // The query itself has been cut to its region.
    const ExtractedObject whole =
        query_.record.key == 0
            ? query_.features.extracted
            : LoadStored(context_, request_.subject, query_.record.collection).features.extracted;
    return WithCaption(MakePatternPanel(whole, request_.region),
                       {TitleOf(query_.record), "The outlined part was searched for"});
  }

  [[nodiscard]] Panel ShowHit(std::size_t index) const {
    const Match& match = matches_[index];
    return Load(index).ShowCurves(
        {fmt::format("{}{}{}", match.beyond_top ? "" : fmt::format("{}. ", match.rank),
                     match.design.empty() ? "" : "Design ", IdOf(match)),
         StandingOf(match),
         fmt::format("Score {:.2f}{}", match.score, match.pose.mirrored ? ", mirrored" : "")});
  }

  [[nodiscard]] Figure MakeRanking() const {
    Figure figure{.title = "Hits for " + TitleOf(query_.record), .legend = kCurvesLegend};
    figure.panels.resize(1 + std::min(hits_.size(), kMaxHitsInFigure));
    ParallelFor(context_.task(), "drawing", figure.panels.size(),
                [&](std::size_t i) { figure.panels[i] = i == 0 ? ShowQuery() : ShowHit(i - 1); });
    if (hits_.size() > kMaxHitsInFigure)
      figure.title += fmt::format(": the first {} of {}", kMaxHitsInFigure, hits_.size());
    return figure;
  }

  // `shows_both` adds each of the two by itself.
  [[nodiscard]] Figure MakePair(std::size_t index, bool shows_both) const {
    const Match& match = matches_[index];
    const LoadedPair pair = Load(index);
    Figure figure{
        .title =
            fmt::format("{} and {}. {}", pair.moving_title, pair.fixed_title, StandingOf(match)),
        .columns = 2,
        .legend = fmt::format(
            "Score {:.2f}; {:.0f} mm² overlap; curves {:.2f} mm apart; size {:.0f}%{}. {}",
            match.score, match.overlap_mm2, match.chamfer_mm, 100 * match.pose.scale,
            match.pose.mirrored ? ", mirrored" : "", kCurvesLegend)};
    if (shows_both)
      figure.panels = {WithCaption(MakePatternPanel(pair.moving), {pair.moving_title}),
                       WithCaption(MakePatternPanel(pair.fixed), {pair.fixed_title})};
    Panel& laid =
        figure.panels.emplace_back(WithCaption(MakeGroundPanel(pair.fixed), {"In place"}));
    LayRelief(pair.moving.segmentation.height_map, pair.warp, pair.fixed.findings, laid);
    figure.panels.push_back(pair.ShowCurves({"Agreement"}));
    return figure;
  }

  [[nodiscard]] Figure MakeInPlace() const {
    const ExtractedObject& design = query_.features.extracted;
    Panel reliefs =
        WithCaption(MakeGroundPanel(design), {"The sherds in place", "The surest lie on top"});
    Panel outlines = WithCaption(MakeGroundPanel(design),
                                 {"Their outlines", "Solid if confirmed, dashed if only proposed"});
    std::vector<std::pair<HeightMap, FreeFormDeformation>> laid;
    std::array<std::vector<std::string>, 2> listed;  // Proposed, and confirmed.
    for (std::size_t i = 0; i < hits_.size(); ++i) {
      context_.task().ThrowIfCancelled();
      const bool is_confirmed =
          IsConfirmed(matches_[i].decisions) && !matches_[i].confirmed_elsewhere;
      if (!is_confirmed && matches_[i].verdict != Verdict::kMatch) continue;
      auto [relief, warp] =
          laid.emplace_back(Load(i).moving.segmentation.height_map, hits_[i].match.warp);
      warp.pose.translation_mm -= ReportingOrigin(design.findings);
      LayOutline(TraceContours(relief.mask, warp), laid.size(), !is_confirmed, outlines);
      listed.at(is_confirmed ? 1 : 0)
          .push_back(fmt::format("({}) {}", laid.size(), matches_[i].object));
    }
    std::ranges::reverse(laid);
    for (const auto& [relief, warp] : laid) LayRelief(relief, warp, design.findings, reliefs);
    const auto list = [](const std::vector<std::string>& ids) {
      return ids.empty() ? "none" : fmt::format("{}", fmt::join(ids, ", "));
    };
    return {
        .title = TitleOf(query_.record) + " with its sherds",
        .panels = {reliefs, outlines},
        .legend = fmt::format("Confirmed: {}. Proposed: {}.", list(listed[1]), list(listed[0]))};
  }

 private:
  const Context& context_;
  const SearchRequest& request_;
  const LoadedObject& query_;
  const std::vector<Hit>& hits_;
  const std::vector<Match>& matches_;
};

void AddPictures(const HitDrawer& drawer, const TaskContext& task, SearchResult& result) {
  std::vector<Bytes> tiles(result.hits.size() + 1);
  tiles[0] = DrawTile(drawer.ShowQuery());
  result.pictures.resize(result.hits.size());
  ParallelFor(task, "drawing", result.hits.size(), [&](std::size_t i) {
    result.pictures[i] = SaveFigure(
        drawer.MakePair(i, false), result.made_with, kPicturePage,
        fmt::format("{}-{:02}-{}", NamePart(result.query), i + 1, NamePart(IdOf(result.hits[i]))));
    tiles[i + 1] = DrawTile(drawer.ShowHit(i));
  });
  result.pictures.push_back(DrawSheet(result.query, tiles));
}

NamedBytes DrawFigure(const HitDrawer& drawer, const FigureRequest& request,
                      const SearchResult& result) {
  const auto save = [&](const Figure& figure, const std::string& what) {
    return SaveFigure(figure, result.made_with, request.page,
                      fmt::format("{}-{}", NamePart(result.query), NamePart(what)));
  };
  if (request.layout == FigureLayout::kHits) return save(drawer.MakeRanking(), "hits");
  if (request.layout == FigureLayout::kInPlace) return save(drawer.MakeInPlace(), "sherds");
  std::vector<std::string> ids(result.hits.size());
  std::ranges::transform(result.hits, ids.begin(), IdOf);
  const std::size_t index = ChooseHit(request, ids);
  return save(drawer.MakePair(index, true), ids[index]);
}

}  // namespace

void DrawHits(const Context& context, const SearchRequest& request, const LoadedObject& query,
              const std::vector<Hit>& hits, SearchResult& result) {
  const HitDrawer drawer(context, request, query, hits, result.hits);
  if (request.laid) {
    ParallelFor(context.task(), "drawing", hits.size(), [&](std::size_t i) {
      const auto& [serial, key] = hits[i].found;
      const ExtractedObject& own = query.features.extracted;
      result.hits[i].laid =
          IsMoving(query.features.pattern.value())
              ? WarpOverlay(own.segmentation, LoadPart(context, context.archive().Get(key)),
                            hits[i].match.warp)
              : WarpOverlay(context.archive().features().LoadSkeleton(serial), own,
                            hits[i].match.warp);
    });
  }
  if (request.pictures) AddPictures(drawer, context.task(), result);
  if (request.figure) result.pictures.push_back(DrawFigure(drawer, *request.figure, result));
}

}  // namespace ostraca
