#include "service/surface_pictures.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/parallel.h"
#include "base/random.h"
#include "features/surface/mean_normal.h"
#include "features/surface/normal_map.h"
#include "io/png.h"
#include "render/layout.h"
#include "render/raster_panel.h"
#include "render/splat_renderer.h"
#include "service/figures.h"

namespace ostraca {
namespace {

const cv::Vec3b kUnmarked{190, 196, 204};

std::optional<double> MmPerPx(const SplatRenderer& renderer, const SurfelPyramid& pyramid,
                              const ScanMetadata& findings) {
  if (!KnownMmPerUnit(findings)) return std::nullopt;
  return MmPerUnit(findings) / (pyramid.header().scale * renderer.px_per_unit());
}

SplatRenderer MakeRenderer(const HitView& view, int side_px = 330) {
  constexpr float kPxPerRadius = 24;
  const QueryRegion& region = *view.region;
  const LocalFrame& support = view.support;
  const int own_level = region.LevelFor(kPxPerRadius);
  const NormalMap footprint =
      RenderNormalMap(SurfelBall::Of(region.Marked(own_level)), LevelSpacing(own_level),
                      region.support, kPxPerRadius, region.extent + 0.2F);
  const float extent = 1.25F * region.extent;
  const int level =
      view.pyramid.LevelFor(3 * extent * support.radius / static_cast<float>(side_px));
  Surfels surfels =
      view.pyramid.Within(level, support.frame.origin, 1.75F * extent * support.radius);
  const cv::Vec3f up = view.up ? cv::Vec3f(cv::Vec3d(view.up->data())) : region.support.frame.y;
  const float rotation_rad =
      std::atan2(-up.dot(region.support.frame.x), up.dot(region.support.frame.y));
  return {surfels,
          LevelSpacing(level),
          support.Rotated(rotation_rad),
          extent,
          side_px,
          [&](const Surfel& surfel) {
            const cv::Vec3f at = support.ToLocal(surfel.at);
            return footprint.Sample(at[0], at[1])[kMask] > 0.5F ? kClay : kUnmarked;
          }};
}

Panel MakePanel(const HitView& view, const SplatRenderer& renderer) {
  const cv::Mat3b pixels = renderer.Shaded();
  Panel panel = MakeRasterPanel(pixels, 1 / (view.pyramid.header().scale * renderer.px_per_unit()),
                                KnownMmPerUnit(view.findings));
  panel.caption = view.caption;
  return panel;
}

cv::Vec3b ColourOfSegment(const Surfel& surfel) {
  Random random(surfel.segment);
  return cv::Vec3i{random.Between(110, 250), random.Between(110, 250), random.Between(110, 250)};
}

// Caps are red, saddles green and cups blue.
void DrawSalientPoints(const Surfels& surfels, const SplatRenderer& renderer,
                       const cv::Vec3f& facing, cv::Mat3b& picture) {
  for (const Surfel& surfel : surfels) {
    if (!surfel.is_salient || surfel.normal.dot(facing) <= 0) continue;
    const double cup = 2 * surfel.shape_index - 1;
    const cv::Scalar colour(230 * std::max(0.0, -cup), 170 * (1 - std::abs(cup)),
                            230 * std::max(0.0, cup));
    if (const auto pixel = renderer.FindVisiblePixel(surfel.at))
      cv::circle(picture, *pixel, 2, colour, cv::FILLED, cv::LINE_AA);
  }
}

}  // namespace

PlacePicture DrawThumbnail(const HitView& view) {
  const SplatRenderer renderer = MakeRenderer(view);
  return {EncodePng(renderer.Shaded()), 1 / (view.pyramid.header().scale * renderer.px_per_unit()),
          MmPerPx(renderer, view.pyramid, view.findings)};
}

std::vector<NamedBytes> DrawSimilarHits(const std::string& query, const std::vector<HitView>& views,
                                        const TaskContext& task) {
  std::vector<NamedBytes> files(views.size());
  std::vector<Bytes> tiles(views.size());
  ParallelFor(task, "drawing", views.size(), [&](std::size_t i) {
    const HitView& view = views[i];
    const SplatRenderer renderer = MakeRenderer(view);
    files[i] = {view.name + ".ply", renderer.ToPly(view.pyramid.FromFile())};
    tiles[i] = DrawTile(MakePanel(view, renderer));
  });
  files.push_back(DrawSheet(query, tiles));
  return files;
}

NamedBytes DrawSimilarFigure(const SimilarResult& result, std::vector<HitView> views,
                             const FigureRequest& request, const TaskContext& task) {
  const bool is_pair = request.layout == FigureLayout::kPair;
  if (is_pair) {
    std::vector<std::string> ids(result.hits.size());
    std::ranges::transform(result.hits, ids.begin(), &SimilarHit::object);
    views = {views.front(), views.at(1 + ChooseHit(request, ids))};
  }
  Figure figure{.title = "Places like the one marked on " + result.query,
                .legend =
                    "Each is turned as the query is, and a mirrored one is shown in a mirror. The "
                    "marked part is in colour."};
  figure.panels.resize(std::min(views.size(), 1 + kMaxHitsInFigure));
  ParallelFor(task, "drawing", figure.panels.size(), [&](std::size_t i) {
    figure.panels[i] = MakePanel(views[i], MakeRenderer(views[i], is_pair ? 1000 : 500));
  });
  if (SizeUnknownPanels(figure.panels))
    figure.legend +=
        " Where a bar is in file units, the true size is unknown, and the panel is not to scale.";
  return SaveFigure(figure, result.made_with, request.page, NamePart(result.query) + "-alike");
}

std::vector<NamedBytes> DrawAnalysis(const std::string& id, const SurfelPyramid& pyramid,
                                     const ScanMetadata& findings) {
  constexpr int kSidePx = 720;
  const int level = pyramid.LevelFor(0.008F);
  const Surfels analysed = pyramid.All(level);
  const int fine_level = pyramid.LevelFor(0.002F);
  const Surfels fine = pyramid.All(fine_level);
  const Axes axes = PrincipalAxes(CopyPositions(analysed));
  const cv::Vec3f middle = axes.mean;
  float radius = 0;
  for (const Surfel& surfel : analysed)
    radius = std::max(radius, std::sqrt(SquaredNorm(surfel.at - middle)));
  std::vector<Bytes> points;
  std::vector<Bytes> segments;
  for (int side = 5; side >= 0; --side) {
    const cv::Vec3f facing = cv::Vec3d(axes.rows.row(side / 2).val) * (side % 2 == 0 ? 1 : -1);
    if (ProjectedArea(analysed, facing) < 0.08F) continue;
    const LocalFrame support{Frame::Facing(middle, facing), radius};
    const SplatRenderer plain(fine, LevelSpacing(fine_level), support, 1, kSidePx,
                              [](const Surfel& /*any*/) { return kClay; });
    const SplatRenderer parted(analysed, LevelSpacing(level), support, 1, kSidePx, ColourOfSegment);
    cv::Mat3b picture = plain.Shaded();
    DrawSalientPoints(analysed, parted, facing, picture);
    const std::optional<double> mm_per_px = MmPerPx(plain, pyramid, findings);
    points.push_back(EncodePng(
        Captioned(picture, {id, "salient points: caps red, saddles green, cups blue"}, mm_per_px)));
    segments.push_back(EncodePng(Captioned(parted.Shaded(), {id, "segments"}, mm_per_px)));
  }
  return {{NamePart(id) + "-salient.png", TilePngs(points, 2)},
          {NamePart(id) + "-segments.png", TilePngs(segments, 2)}};
}

}  // namespace ostraca
