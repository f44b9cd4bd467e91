#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "evaluation/metrics.h"
#include "features/segmentation/dog_baseline.h"
#include "features/segmentation/skeleton.h"
#include "io/writers.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

ExtractedObject Only(const std::vector<ExtractedObject>& objects) {
  REQUIRE(objects.size() == 1);
  return objects[0];
}

cv::Vec3d Normal(const ExtractedObject& object) {
  return cv::Vec3d(object.findings.face.value().normal.data());
}

// Points of a surface z(x, y), 0.3 mm apart.
RawSurface Sampled(double half_mm, const auto& point_at) {
  RawSurface surface;
  const int steps = static_cast<int>(half_mm / 0.3);
  for (int y = -steps; y <= steps; ++y) {
    for (int x = -steps; x <= steps; ++x) surface.AddPoint(point_at(0.3 * x, 0.3 * y));
  }
  return surface;
}

}  // namespace

TEST_CASE("unrolling keeps distances along the wall") {
  // Ridges 5 mm apart around a pot of radius 50 mm. Seen from above, the outer ones crowd to 3.5
  // mm.
  const ExtractedObject object = Only(ExtractSurface(Sampled(40, [](double around, double along) {
    const double radius = 50 + 0.3 * std::cos(around * 2 * std::numbers::pi / 5);
    return FilePoint{radius * std::sin(around / 50), along / 2, radius * std::cos(around / 50)};
  })));
  CHECK(object.findings.extent->width_mm == doctest::Approx(79).epsilon(0.02));
  std::vector<cv::Point> crests;
  cv::findNonZero(object.segmentation.skeleton.row(object.segmentation.skeleton.rows / 2), crests);
  std::erase_if(crests, [&](cv::Point at) {
    return std::abs(CentreMm(at).x - object.findings.origin_mm[0]) > 37;
  });
  REQUIRE(crests.size() == 15);
  for (int i = -7; const cv::Point crest : crests) {
    CHECK(std::abs(CentreMm(crest).x - object.findings.origin_mm[0] - 5 * i++) < 0.4);
  }
}

TEST_CASE("the decorated face is found in any orientation, of an open scan or a closed one") {
  Random random(1);
  for (std::uint64_t trial = 0; trial < 12; ++trial) {
    CAPTURE(trial);
    RawSurface surface = SimulateSherd(SimulateDesign(trial), trial,
                                       {.face = {.max_area_mm2 = 1200}, .closed = trial % 2 == 0})
                             .surface;
    if (trial % 4 == 1) surface.faces.clear();
    if (trial % 4 == 3) {
      for (Triangle& face : surface.faces) std::swap(face[0], face[1]);
    }
    const cv::Matx33d rotation =
        trial < 2 ? cv::Matx33d::diag({1, -1, -1}) : RandomRotation(random);
    CHECK(
        Normal(Only(ExtractSurface(Moved(surface, rotation)))).dot(rotation * cv::Vec3d(0, 0, 1)) >
        0.98);
  }
}

TEST_CASE("a stated face overrides the one that is found") {
  CHECK(Normal(Only(ExtractSurface(ClearSherd(1, 0, true).surface, {.face = Face::kMinusZ})))[2] <
        -0.98);
}

TEST_CASE("map coordinates, specks and a hole leave the relief as it was") {
  const RawSurface clean = Joined({ClearSherd(4, 0).surface});
  const HeightMap expected = Only(ExtractSurface(clean)).segmentation.height_map;
  RawSurface rough = clean;
  std::erase_if(rough.points,
                [](const FilePoint& at) { return std::hypot(at[0] - 3, at[1]) < 1.5; });
  for (const FilePoint speck : {FilePoint{0, 0, 4}, {9, 2, -30}, {900, 0, 0}, {1e9, 0, 0}})
    rough.AddPoint(speck);
  const SourceFile far{"a.xyz",
                       EncodeXyz(Moved(rough, cv::Matx33d::eye(), {500'000, 5'000'000, 100}))};
  const ExtractedObject object = Only(Extract({far, Collection::kObjects}));
  CHECK(object.findings.extent->area_mm2 == doctest::Approx(expected.AreaMm2()).epsilon(0.03));
  CHECK(cv::norm(object.segmentation.height_map.height) ==
        doctest::Approx(cv::norm(expected.height)).epsilon(0.03));
}

TEST_CASE("a tray gives its sherds in reading order, tilted or not, with its floor or without") {
  const cv::Matx33d tilt(1, 0, 0, 0, std::cos(0.2), -std::sin(0.2), 0, std::sin(0.2),
                         std::cos(0.2));
  for (const bool with_floor : {true, false}) {
    const std::vector<ExtractedObject> objects =
        ExtractSurface(Moved(SimulatedTray(4, with_floor), tilt));
    REQUIRE(objects.size() == 4);
    for (int i = 0; const ExtractedObject& object : objects) {
      const int row = i / 2;
      const cv::Vec3d centre = tilt.t() * cv::Vec3d(object.findings.face.value().centre.data());
      CHECK(cv::norm(centre - cv::Vec3d(70 * (i % 2), -70 * row, 10 + i)) < 8);
      CHECK(object.place->on_floor == with_floor);
      CHECK(object.place->number == ++i);
    }
  }
}

TEST_CASE("a sherd that is broken in two stays one") {
  RawSurface broken = Joined({ClearSherd(5, 0).surface});
  std::erase_if(broken.points,
                [](const FilePoint& at) { return std::abs(at[0] + 0.2 * at[1]) < 1.7; });
  CHECK(Only(ExtractSurface(broken)).findings.extent->area_mm2 > 700);
}

TEST_CASE("a sherd in other units is a relief until they are stated") {
  for (const Units units : {Units::kM, Units::kIn, Units::kCm}) {
    const RawSurface scaled =
        Moved(ClearSherd(1, 0).surface, cv::Matx33d::eye() * (1 / Millimetres(units)));
    const ScanMetadata unstated = Only(ExtractSurface(scaled)).findings;
    CHECK(unstated.kind == Kind::kRelief);
    CHECK(unstated.scale_basis == ScaleSource::kUnknown);
    CHECK_HAS(unstated.warnings.at(0), "set --units");
    CHECK(Only(ExtractSurface(scaled, {.kind = StatedKind::kSherd})).findings.kind ==
          Kind::kRelief);
    const ScanMetadata stated = Only(ExtractSurface(scaled, {.units = units})).findings;
    CHECK(stated.scale_basis == ScaleSource::kStated);
    CHECK(stated.extent.value().area_mm2 == doctest::Approx(900).epsilon(0.2));
  }
  CHECK(Only(ExtractSurface(ClearSherd(1, 0).surface)).findings.scale_basis ==
        ScaleSource::kAssumed);
}

TEST_CASE("a ball of a sherd's size is a relief") {
  const ExtractedObject ball = Only(ExtractSurface(Sampled(60, [](double u, double v) {
    return FilePoint{19 * std::cos(v / 38) * std::sin(u / 19), 19 * std::sin(v / 38),
                     19 * std::cos(v / 38) * std::cos(u / 19)};
  })));
  CHECK(ball.findings.kind == Kind::kRelief);
  CHECK_HAS(ball.findings.warnings.at(0), "set --kind sherd");
}

TEST_CASE("points on a line or in one place are no sherd, and no crash") {
  CHECK(Only(ExtractSurface(Sampled(20, [](double x, double) {
          return FilePoint{x, 0, 0};
        }))).findings.kind == Kind::kRelief);
  CHECK_REFUSED(ExtractSurface(Sampled(20, [](double, double) { return FilePoint{1, 2, 3}; })),
                "all in one place");
  CHECK_REFUSED(ExtractSurface(Sampled(1, [](double x, double y) { return FilePoint{x, y, 0}; })),
                "too small to search");
}

TEST_CASE("the baseline finds a clear face's ridges") {
  const SimulatedFace face = ClearSherd(6, 0).face;
  const cv::Mat1b found = DogCurves({face.height_mm, face.mask});
  CHECK(CompareCurves(found, face.curves).f > 0.85);
}

TEST_CASE("a ring's skeleton is one thin closed line along its middle") {
  cv::Mat1b ring(100, 100, uchar{0});
  cv::circle(ring, {50, 50}, 30, 255, 9);
  const cv::Mat1b skeleton = Skeletonize(ring);
  std::vector<cv::Point> pixels;
  cv::findNonZero(skeleton, pixels);
  CHECK(pixels.size() < 200);
  CHECK(std::ranges::all_of(
      pixels, [](cv::Point at) { return std::abs(cv::norm(at - cv::Point(50, 50)) - 30) < 2; }));
  cv::Mat labels;
  CHECK(cv::connectedComponents(~skeleton, labels, 4) == 3);
}

TEST_CASE("the simulator repeats itself for one seed only") {
  CHECK(SherdFile(1, 1).bytes == SherdFile(1, 1).bytes);
  CHECK(SherdFile(1, 1).bytes != SherdFile(1, 2).bytes);
}

}  // namespace ostraca
