#include <algorithm>
#include <cmath>
#include <functional>

#include "base/statistics.h"
#include "features/surface/resample.h"
#include "features/surface/surface_features.h"
#include "io/table.h"
#include "synthetic/relief.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

using Height = std::function<double(double, double)>;

// z = height(x, y) from -10 to 10, on a jittered grid whose cells grow from corner to corner.
RawSurface Graph(const Height& height, std::uint32_t side, double noise = 0) {
  Random random(1);
  RawSurface surface;
  const auto along = [&](std::uint32_t i) {
    const double fraction = (i + random.Uniform(-0.3, 0.3)) / (side - 1);
    return 10 * fraction * (1 + fraction) - 10;
  };
  for (std::uint32_t i = 0; i < side * side; ++i) {
    const double x = along(i % side);
    const double y = along(i / side);
    surface.AddPoint({x, y, height(x, y) + random.Normal(noise)});
    if (i % side == 0 || i < side) continue;
    surface.faces.insert(surface.faces.end(),
                         {{i - side - 1, i - side, i}, {i - side - 1, i, i - 1}});
  }
  return surface;
}

// The median over the middle of the graph, in the file's units.
Curvature MedianCurvature(const RawSurface& surface) {
  const Resampled resampled = Resample(surface, 10, {Face::kPlusZ, cv::Vec3f(0, 0, 1)});
  const float spacing = LevelSpacing(resampled.level);
  const Surfels& surfels = resampled.surfels;
  const std::vector<Curvature> all =
      EstimateCurvatures(surfels, Neighbourhoods(surfels, spacing), spacing);
  std::vector<float> max;
  std::vector<float> min;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const FilePoint at = resampled.normalization.ToFile(surfels[i].at);
    if (std::hypot(at[0], at[1]) > 2.5) continue;
    max.push_back(all[i].max * static_cast<float>(resampled.normalization.scale));
    min.push_back(all[i].min * static_cast<float>(resampled.normalization.scale));
  }
  return {Quantile(max, 0.5), Quantile(min, 0.5)};
}

RawSurface Lamp(double scale = 1) {
  return Moved(SimulateRelief({BaseShape::kLamp, {{1}, {2}}, 8000}, 1).surface,
               cv::Matx33d::eye() * scale);
}

}  // namespace

TEST_CASE("curvature is that of a sphere, a cylinder and a saddle, however they were sampled") {
  struct Known {
    Height height;
    Curvature curvature;
    double shape_index;
  };
  for (const Known& known : std::vector<Known>{
           {[](double x, double y) { return std::sqrt(400 - x * x - y * y); }, {0.05F, 0.05F}, 0},
           {[](double x, double y) { return -std::sqrt(400 - x * x - y * y); },
            {-0.05F, -0.05F},
            1},
           {[](double x, double /*y*/) { return std::sqrt(400 - x * x); }, {0.05F, 0}, 0.25},
           {[](double x, double y) { return 0.05 * x * y; }, {0.05F, -0.05F}, 0.5}}) {
    RawSurface cloud = Graph(known.height, 120);
    cloud.faces.clear();
    for (const RawSurface& surface : {Graph(known.height, 120), Graph(known.height, 16),
                                      Graph(known.height, 120, 0.01), cloud}) {
      INFO(known.shape_index, " with ", surface.faces.size(), " faces");
      const Curvature found = MedianCurvature(surface);
      CHECK(std::abs(found.max - known.curvature.max) < 0.005);
      CHECK(std::abs(found.min - known.curvature.min) < 0.005);
      CHECK(std::abs(found.ShapeIndex() - known.shape_index) < 0.03);
    }
  }
}

TEST_CASE("Willmore energy is nothing on a sphere, and free of scale") {
  CHECK(Curvature{2, 2}.WillmoreEnergy(5) == 0);
  CHECK(Curvature{2, 0}.WillmoreEnergy(3) == doctest::Approx(3));
  CHECK(Curvature{0.2F, 0}.WillmoreEnergy(300) == doctest::Approx(3));
}

TEST_CASE("a boss and a pit on a plane are salient, and are segments of their own") {
  const auto height = [](double x, double y) {
    return 0.5 * (std::exp(-(std::pow(x - 4, 2) + y * y) / 2) -
                  std::exp(-(std::pow(x + 4, 2) + y * y) / 2));
  };
  Resampled resampled = Resample(Graph(height, 150), 9, {});
  const std::vector<Segment> segments = AnalyzeSurfels(resampled.surfels, resampled.level);
  const auto from = [&](const cv::Vec3f& at, double x) {
    const FilePoint place = resampled.normalization.ToFile(at);
    return std::hypot(place[0] - x, place[1]);
  };
  for (const auto& [x, bin] : {std::pair(4.0, 0), {-4.0, kSpectrumBins - 1}}) {
    const double place = x;
    CHECK(std::ranges::count_if(resampled.surfels, [&](const Surfel& it) {
            return it.is_salient && from(it.at, place) < 0.5;
          }) == 1);
    const Segment own =
        std::ranges::min(segments, {}, [&](const Segment& it) { return from(it.centre, place); });
    CHECK(from(own.centre, place) < 0.3);
    CHECK(std::abs(std::ranges::max_element(own.spectrum.val) - own.spectrum.val - bin) <= 2);
  }
  CHECK(std::ranges::none_of(resampled.surfels, [&](const Surfel& it) {
    return it.is_salient && std::min(from(it.at, 4), from(it.at, -4)) > 4;
  }));
}

TEST_CASE("normals look outwards in every form of a closed object") {
  RawSurface lamp = Lamp();
  Random random(1);
  SUBCASE("as it is") {}
  SUBCASE("wound inwards") {
    for (Triangle& face : lamp.faces) std::swap(face[0], face[1]);
  }
  SUBCASE("wound at random") {
    for (Triangle& face : lamp.faces) std::swap(face[0], face[random.Chance(0.5) ? 0 : 1]);
  }
  SUBCASE("as a cloud") { lamp.faces.clear(); }
  SUBCASE("with holes, a fin and a far speck") {
    std::erase_if(lamp.faces, [&](const Triangle&) { return random.Chance(0.01); });
    lamp.AddPoint({9e5, 0, 0});
    lamp.faces.push_back(
        {lamp.faces[0][0], lamp.faces[0][1], static_cast<std::uint32_t>(lamp.points.size() - 1)});
  }
  const Resampled resampled = Resample(lamp, 7, {});
  const auto outwards = std::ranges::count_if(resampled.surfels, [&](const Surfel& it) {
    return cv::Vec3d(resampled.normalization.ToFile(it.at).data()).mul({1, 1, 4}).dot(it.normal) >
           0;
  });
  CHECK(100 * outwards > 98 * std::ssize(resampled.surfels));
  CHECK(resampled.normalization.scale ==
        doctest::Approx(Resample(Lamp(), 7, {}).normalization.scale).epsilon(0.1).scale(0));
}

TEST_CASE("a shape keeps to its budget, and is indexed on all sides") {
  const SurfaceFeatures shape = ExtractSurfaceFeatures(Lamp(), Budget::OfSherd());
  CHECK(shape.patches.codes.rows == Budget::OfSherd().patches);
  CHECK(shape.spectra.codes.rows == Budget::OfSherd().spectra);
  int upwards = 0;
  int downwards = 0;
  for (int row = 0; row < shape.patches.codes.rows; ++row) {
    upwards += UnpackKeypoint(shape.keypoints, row).frame.z[2] > 0.8F ? 1 : 0;
    downwards += UnpackKeypoint(shape.keypoints, row).frame.z[2] < -0.8F ? 1 : 0;
  }
  CHECK(std::min(upwards, downwards) > 30);
  const Budget relief = Budget::OfRelief(100'000'000);
  CHECK((relief.patches + relief.spectra) * (PatchNetwork::kSize + 8) < 8U << 20U);
}

TEST_CASE("points in a line make no surface") {
  RawSurface line;
  for (int i = 0; i < 500; ++i) line.AddPoint({1.0 * i, 0, 0});
  for (std::uint32_t i = 2; i < 500; ++i) line.faces.push_back({i - 2, i - 1, i});
  CHECK_REFUSED(ExtractSurfaceFeatures(line, Budget::OfSherd()), "make no surface");
}

TEST_CASE("a lamp or a carved panel is one relief, even at a sherd's size") {
  const RawSurface slab =
      SimulateRelief({BaseShape::kSlab, {{1}, {2}, {3}, {4}, {5}, {6}}}, 1).surface;
  for (const RawSurface& surface :
       {Lamp(), Lamp(0.7), Lamp(0.45), slab, Moved(slab, cv::Matx33d::eye() * 0.25)}) {
    const std::vector<ExtractedObject> parts = ExtractSurface(surface);
    REQUIRE(parts.size() == 1);
    CHECK(parts[0].findings.kind == Kind::kRelief);
  }
}

TEST_CASE("a list of vertices is read as people save it") {
  for (const char* text : {"3 10 0", "3\r\n10\r\n0\r\n", "\xEF\xBB\xBFvertex\n3\n\n10 # a note\n0",
                           "[3, 10, 0]", "\"3\";\"10\";\"0\"", "3.0\n1e1\n0"}) {
    CHECK(ReadVertexList(AsBytes(text)) == std::vector<std::uint64_t>{3, 10, 0});
  }
  CHECK_REFUSED(ReadVertexList(AsBytes("3 0.25 0.5 0.75")), "no coordinates");
  CHECK_REFUSED(ReadVertexList(AsBytes("3\n-1")), "line 2");
  CHECK_REFUSED(ReadVertexList(AsBytes("vertex\n")), "lists no vertices");
}

}  // namespace ostraca
