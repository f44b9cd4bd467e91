#include <opencv2/imgproc.hpp>

#include "geometry/image_filters.h"
#include "io/writers.h"
#include "tests/support/awkward.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

ExtractedObject Read(const RawSurface& surface, const ScanOptions& options = {}) {
  return ExtractOne({"a.ply", EncodePly(surface)}, options);
}

GriddedSherd WornSherd(std::uint64_t seed) {
  return GriddedSherd(
      SimulateSherd(SimulateDesign(seed), seed,
                    {.face = {.min_area_mm2 = 900, .max_area_mm2 = 1600, .depth = 0.6}})
          .surface);
}

RawSurface WoundInwards(RawSurface mesh) {
  for (Triangle& face : mesh.faces) std::swap(face[0], face[1]);
  return mesh;
}

// An open plate with raised rosettes, facing +z.
RawSurface Plate() {
  const GriddedSherd grid = WornSherd(1);
  cv::Mat1b figures(grid.mask.size(), 0);
  for (int i = 0; i < 9; ++i)
    cv::ellipse(figures, {45 + 65 * (i % 3), 45 + 65 * (i / 3)}, {30, 16}, 40 * i, 0, 360, 255,
                cv::FILLED);
  cv::Mat1f height;
  cv::sqrt(DistanceFromEdge(figures), height);
  return grid.Mesh(height, cv::Mat1b(figures.size(), 255));
}

// The mean normal of the surface that `similar` would search.
cv::Vec3d SearchedSide(const SourceFile& file, ScanOptions options = {}) {
  options.kind = StatedKind::kRelief;
  const SurfaceFeatures shape =
      Extract({.file = file, .settings = options, .mode = ExtractionMode::kSurface})
          .at(0)
          .shape.value();
  cv::Vec3d sum;
  for (const Surfel& surfel : SurfelPyramid(shape.header, shape.tiles).All(shape.header.finest + 2))
    sum += cv::Vec3d(surfel.normal * surfel.area);
  return cv::normalize(sum);
}

}  // namespace

TEST_CASE("a sherd's face is the same with any back, and in any surroundings") {
  Random random(1);
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    const GriddedSherd sherd = WornSherd(seed);
    const ExtractedObject alone = Read(sherd.Mesh());
    const cv::Matx33d face_up(1, 0, 0, 0, 0, 1, 0, -1, 0);
    for (const auto& [what, scene] : std::vector<std::pair<std::string, RawSurface>>{
             {"rilled", WithRilledBack(sherd)},
             {"filled", WithFilledBack(sherd)},
             {"filled and wound inwards", WoundInwards(WithFilledBack(sherd))},
             {"turntable", Moved(OnTurntable(sherd), face_up)},
             {"cloth", OnCloth(sherd, random)},
             {"scale bar", BesideScaleBar(sherd)}}) {
      INFO(what, " ", seed);
      const ExtractedObject found = Read(scene);
      REQUIRE(found.findings.kind == Kind::kSherd);
      CHECK(found.findings.side == Face::kPlusZ);
      CHECK_FALSE(found.findings.side_in_doubt);
      CHECK(Likeness(alone, found) > 0.8);
      CHECK(found.findings.warnings.size() == (what == "scale bar" ? 1 : 0));
    }
  }
}

TEST_CASE("a sherd is found again at its stored place, on cloth at any tilt") {
  Random random(2);
  const SourceFile file{"a.ply",
                        EncodePly(Moved(OnCloth(WornSherd(5), random), RandomRotation(random)))};
  const ExtractedObject found = ExtractOne(file);
  const ExtractedObject again = Extract({.file = file, .split = false, .place = found.place}).at(0);
  CHECK(Likeness(found, again) > 0.99);
}

TEST_CASE("any scale can be stated, also by the length of a sherd on a turntable") {
  const GriddedSherd sherd = WornSherd(2);
  const double length_mm = MeasureDiameter(SampleSurface(sherd.Mesh(), {}, 1e3F));
  const double area_mm2 = Read(sherd.Mesh()).findings.extent.value().area_mm2;
  const auto scaled = [](const RawSurface& surface, double factor) {
    return Moved(surface, cv::Matx33d::eye() * factor);
  };
  for (const ExtractedObject& found :
       {Read(scaled(sherd.Mesh(), 1000), {.units = Units::kUm}),
        Read(scaled(sherd.Mesh(), 1 / 37.0), {.mm_per_unit = 37}),
        Read(scaled(sherd.Mesh(), 1 / 37.0), {.length_mm = length_mm}),
        Read(scaled(OnTurntable(sherd), 1 / 37.0), {.length_mm = length_mm})}) {
    CHECK(found.findings.scale_basis == ScaleSource::kStated);
    CHECK(found.findings.extent.value().area_mm2 == doctest::Approx(area_mm2).epsilon(0.08));
  }
  CHECK_HAS(Read(scaled(sherd.Mesh(), 1000)).findings.warnings.back(), "in micrometres");
  CHECK_REFUSED(Read(SimulatedTray(2, true), {.length_mm = 100}), "shows 2 objects");
}

TEST_CASE("a large sherd in centimetres, or one with rounded coordinates, brings a warning") {
  const RawSurface large =
      SimulateSherd(
          SimulateDesign(3), 3,
          {.face = {.wear = 0.2, .min_area_mm2 = 22'000, .max_area_mm2 = 22'000, .coverage = 1}})
          .surface;
  CHECK_HAS(Read(Moved(large, cv::Matx33d::eye() * 0.1)).findings.warnings.at(0), "in centimetres");
  RawSurface rounded = WornSherd(1).Mesh();
  for (FilePoint& point : rounded.points) point[2] = std::round(2 * point[2]) / 2;
  CHECK_HAS(Read(rounded).findings.warnings.at(0), "too coarse");
}

TEST_CASE("an open relief is searched on its carved side, however it is wound") {
  const cv::Matx33d tilt(0, 0, 1, 1, 0, 0, 0, 1, 0);  // It then faces +x.
  const RawSurface plate = Moved(Plate(), tilt);
  const SourceFile inwards{"a.ply", EncodePly(WoundInwards(plate))};
  CHECK(SearchedSide({"a.ply", EncodePly(plate)})[0] > 0.9);
  CHECK(SearchedSide(inwards)[0] > 0.9);
  CHECK(SearchedSide(inwards, {.face = Face::kMinusX})[0] < -0.9);
  CHECK(ExtractOne(inwards, {.kind = StatedKind::kRelief}).findings.side_in_doubt);
  CHECK_FALSE(Read(plate, {.kind = StatedKind::kRelief}).findings.side_in_doubt);
}

TEST_CASE("a cloud's normals settle a side that its shape leaves open") {
  for (const int sign : {1, -1}) {
    std::string text;
    for (int y = 0; y < 150; ++y) {
      for (int x = 0; x < 150; ++x)
        text += fmt::format("{} {} {:.3f} 0 0 {}\n", x, y, std::sin(x * 0.42) * std::sin(y * 0.42),
                            sign);
    }
    CHECK(SearchedSide({"a.xyz", ToBytes(text)})[2] * sign > 0.9);
  }
}

}  // namespace ostraca
