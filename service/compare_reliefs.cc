#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/parallel.h"
#include "features/surface/best_view.h"
#include "features/surface/mean_normal.h"
#include "geometry/triangulate.h"
#include "io/writers.h"
#include "matching/surface/deviation.h"
#include "query/surface/casts.h"
#include "render/diverging.h"
#include "render/layout.h"
#include "render/splat_renderer.h"
#include "service/comparison.h"
#include "service/figures.h"

namespace ostraca {
namespace {

constexpr int kViewPx = 800;

Transform ToFileTransform(const Sim3& pose, const Normalization& from, const Normalization& to) {
  const cv::Matx33d linear = cv::Matx33d(pose.linear) * (from.scale / to.scale);
  const cv::Vec3d shift = cv::Vec3d(to.ToFile(pose.translation).data()) - linear * from.centre;
  return ToTransform(linear, shift);
}

// The front, and then the other sides that show much.
std::vector<LocalFrame> ChooseViews(const SurfacePart& part) {
  if (part.region)
    return {{part.region->support.frame, 1.1F * part.region->extent * part.region->support.radius}};
  const LocalFrame front = BestView(part.pyramid, std::nullopt);
  const Surfels coarse = part.At(part.pyramid.LevelFor(0.016F));
  const auto& [origin, x, y, z] = front.frame;
  float radius = 0;
  std::vector<LocalFrame> views;
  for (const Frame& side :
       {front.frame, Frame{origin, -x, y, -z}, Frame{origin, -z, y, x}, Frame{origin, z, y, -x},
        Frame{origin, x, -z, y}, Frame{origin, x, z, -y}}) {
    if (views.empty() || ProjectedArea(coarse, side.z) > 0.08F) views.push_back({side});
  }
  for (const Surfel& surfel : coarse)
    radius = std::max(radius,
                      static_cast<float>(cv::norm(front.frame.ToLocal(surfel.at), cv::NORM_INF)));
  for (LocalFrame& view : views) view.radius = 1.05F * radius;
  return views;
}

// What the pictures and the mesh are drawn from.
struct Scene {
  const SurfacePart& a;
  const SurfacePart& b;
  Sim3 pose;
  const DeviationMap& map;
  const std::vector<SurfaceDifference>& differences;
  float range;

  [[nodiscard]] cv::Vec3b Colour(std::size_t surfel) const {
    return DivergingColour(map.heights[surfel] / range);
  }
};

AlignedPictures DrawView(const Scene& scene, const LocalFrame& view) {
  const auto shade = [](const SurfelPyramid& pyramid, const LocalFrame& frame) {
    const int level = pyramid.LevelFor(2.5F * frame.radius / kViewPx);
    return SplatRenderer(pyramid.Within(level, frame.frame.origin, 1.8F * frame.radius),
                         LevelSpacing(level), frame, 1, kViewPx,
                         [](const Surfel& /*any*/) { return kClay; })
        .Shaded();
  };
  const Surfels& surfels = scene.map.surfels;
  const SplatRenderer renderer(
      surfels, LevelSpacing(scene.map.level), view, 1, kViewPx, [&](const Surfel& it) {
        return scene.Colour(static_cast<std::size_t>(&it - surfels.data()));
      });
  cv::Mat3b map = renderer.Coloured();
  for (int number = 0; const SurfaceDifference& it : scene.differences) {
    ++number;
    const Surfel& nearest = *std::ranges::min_element(
        surfels, {}, [&](const Surfel& s) { return SquaredNorm(s.at - it.centre); });
    const std::optional<cv::Point> pixel = renderer.FindVisiblePixel(nearest.at);
    if (!pixel) continue;
    const int radius = cvRound(1.6F * it.radius * renderer.px_per_unit()) + 5;
    cv::circle(map, *pixel, radius, kInk, number == 1 ? 2 : 1, cv::LINE_AA);
    DrawText(map, std::to_string(number), *pixel + cv::Point(radius + 2, -9), 15);
  }
  return {shade(scene.a.pyramid, view), shade(scene.b.pyramid, scene.pose.Moved(view)), map};
}

Bytes EncodeMap(const Scene& scene, const TaskContext& task) {
  RawSurface mesh{.faces = Triangulate(scene.map.surfels, LevelSpacing(scene.map.level), task)};
  std::vector<cv::Vec3b> colours;
  for (const Surfel& surfel : scene.map.surfels) {
    mesh.points.push_back(scene.a.pyramid.FromFile().ToFile(surfel.at));
    colours.push_back(scene.Colour(colours.size()));
  }
  return EncodeColouredPly(mesh, colours);
}

Comparison Illustrate(const Scene& scene, const ScanMetadata& findings,
                      const CompareRequest& request, const TaskContext& task,
                      CompareResult result) {
  const std::vector<LocalFrame> views = ChooseViews(scene.a);
  std::vector<AlignedPictures> rows(views.size());
  ParallelFor(task, "drawing", views.size(),
              [&](std::size_t i) { rows[i] = DrawView(scene, views[i]); });
  const double units_per_px = 2 * views.front().radius / (kViewPx * scene.a.pyramid.header().scale);
  const std::optional<double> mm = KnownMmPerUnit(findings);
  const std::string range =
      fmt::format("{:.2g} {}", result.map_range.value() * mm.value_or(1), mm ? "mm" : "file units");

  if (request.pictures) {
    result.pictures.push_back(
        {fmt::format("{}-{}-deviation.ply", NamePart(result.first), NamePart(result.second)),
         EncodeMap(scene, task)});
  }
  return {result,
          rows,
          units_per_px,
          mm,
          fmt::format("Red where {} is higher; grey where it is missing", result.second),
          range};
}

}  // namespace

Comparison CompareReliefs(const LoadedSurface& a, const LoadedSurface& b,
                          const CompareRequest& request, const TaskContext& task) {
  const CastMatch match = CompareSurfaces(a.part, b.part, b.keypoints, b.patches, task);
  CompareResult result{a.record.id, b.record.id, match.verdict, Rounded(match.score),
                       Rounded(match.overlap)};
  if (match.verdict == Verdict::kNone) {
    result.warnings.push_back(fmt::format(
        "{} and {} do not match: no pose makes their carving agree", result.first, result.second));
    return {result};
  }
  DenseIcp icp(a.part, b.part.pyramid);
  task.Report("registering", 0, 0);
  const WearModel wear = icp.ModelWear(match.pose);
  const Sim3 pose = icp.Refine(match.pose, wear);
  const DeviationMap map = MeasureDeviations(a.part, icp, pose, task);
  const std::vector<SurfaceDifference> differences = FindDifferences(map, wear, task);

  const Normalization file = a.part.pyramid.FromFile();
  result.scale = pose.Scale() * file.scale / b.part.pyramid.header().scale;
  result.size_ratio = TrueSizeRatio(*result.scale, a.record.findings, b.record.findings);
  result.transform = ToFileTransform(pose, file, b.part.pyramid.FromFile());
  result.mirrored = cv::determinant(pose.linear) < 0;
  result.deviation = map.noise / file.scale;
  for (const SurfaceDifference& it : differences)
    result.differences.push_back(
        {file.ToFile(it.centre), it.radius / file.scale, it.depth / file.scale});
  for (const Record* record : {&a.record, &b.record}) {
    if (!KnownMmPerUnit(record->findings))
      result.warnings.push_back(
          fmt::format("the units of {} are not stated, so there is no true size ratio; {}",
                      record->id, Remedy::kSetOptions));
  }
  const float range =
      std::max({8 * map.noise, 0.3F * LevelSpacing(map.level),
                differences.empty() ? 0 : 0.5F * std::abs(differences.front().depth)});
  result.map_range = range / file.scale;
  if (!request.WantsPictures()) return {result};
  return Illustrate({a.part, b.part, pose, map, differences, range}, a.record.findings, request,
                    task, result);
}

}  // namespace ostraca
