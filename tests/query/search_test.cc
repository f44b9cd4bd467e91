// Searches through the service, in an archive that is large enough for its index to be used.

#include <algorithm>
#include <opencv2/core.hpp>

#include "base/json.h"
#include "io/png.h"
#include "synthetic/noise.h"
#include "synthetic/writers.h"
#include "tests/support/forms.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

constexpr std::uint64_t kCount = 56;

// Design dN and its sherd sN, for each N.
struct Museum {
  Museum() {
    Service::Init(folder.path());
    Service service(folder.path(), Archive::Access::kWrite, AllCores());
    std::vector<NamedBytes> designs;
    std::vector<NamedBytes> sherds;
    for (std::uint64_t i = 0; i < kCount; ++i) {
      designs.push_back(DesignFile(i));
      sherds.push_back(SherdFile(i));
    }
    AddFiles(service, designs, {Collection::kDesigns, kSimulatedScale});
    AddFiles(service, sherds, {});
  }

  Scratch folder;
};

Service Reader(int threads = 2) {
  static const Museum kMuseum;
  return {kMuseum.folder.path(), Archive::Access::kRead, {.threads = threads}};
}

ObjectRef AsFile(const Surface& surface) {
  return {"scan.ply", SourceFile{"scan.ply", EncodePly(surface)}};
}

}  // namespace

TEST_CASE("the index finds what an exhaustive search finds, with the same scores") {
  const Service service = Reader();
  for (std::uint64_t i = 0; i < kCount; i += 11) {
    const std::string design = fmt::format("d{}", i);
    const std::string sherd = fmt::format("s{}", i);
    const Match identified = service.Identify({{sherd}}).hits.at(0);
    const Match found = service.Find({{design}}).hits.at(0);
    CHECK(identified.design == design);
    CHECK(found.object == sherd);
    CHECK(found.score == identified.score);
    CHECK(Json(found.pose) == Json(identified.pose));
    CHECK(Json(service.Identify({{sherd}, {.exhaustive = true}}).hits.at(0)) == Json(identified));
    CHECK(Json(service.Find({{design}, {.exhaustive = true}}).hits.at(0)) == Json(found));
  }
}

TEST_CASE("hits are best first, up to the number asked for, and never the query itself") {
  const std::vector<Match> hits = Reader().Find({{"s3"}, {.top = 1000}}).hits;
  CHECK(hits.size() == kCount - 1);
  CHECK(std::ranges::is_sorted(hits, std::greater(), &Match::score));
  CHECK(std::ranges::count(hits, "s3", &Match::object) == 0);
  CHECK(Reader().Identify({{"s3"}, {.top = 4}}).hits.size() == 4);
}

TEST_CASE("the answer does not depend on the number of threads") {
  CHECK(Json(Reader(1).Identify({{"s7"}})) == Json(Reader(5).Identify({{"s7"}})));
  CHECK(Json(Reader(1).Find({{"d7"}})) == Json(Reader(5).Find({{"d7"}})));
}

TEST_CASE("a pair's score does not depend on what else is in the archive") {
  const Scratch folder;
  Service::Init(folder.path());
  Service alone(folder.path(), Archive::Access::kWrite, {});
  AddFiles(alone, {DesignFile(9)}, {Collection::kDesigns, kSimulatedScale});
  CHECK(Json(alone.Identify({AsFile(ClearSherd(9, 0).surface)}).hits.at(0)) ==
        Json(Reader().Identify({{"s9"}}).hits.at(0)));
}

TEST_CASE("a sherd keeps its design in any orientation and in every form of file") {
  const Service service = Reader();
  Random random(3);
  const Surface surface = ClearSherd(4, 0).surface;
  std::vector<Form> forms = MeshForms(Moved(surface, RandomRotation(random)));
  forms.push_back(PointForms(Moved(surface, RandomRotation(random), {3e5, 5e6, 80})).back());
  const double score = service.Identify({{"s4"}}).hits.at(0).score;
  for (const Form& form : forms) {
    CAPTURE(form.what);
    const Match best = service.Identify({{form.file.name, form.file}}).hits.at(0);
    CHECK(best.design == "d4");
    CHECK(best.score == doctest::Approx(score).epsilon(0.2));
  }
}

TEST_CASE("a sherd finds another that overlaps it") {
  const SimulatedFace stored = ClearSherd(2, 0).face;
  std::uint64_t seed = 1;
  while (2 * cv::countNonZero(ClearSherd(2, seed).face.footprint & stored.footprint) <
         cv::countNonZero(stored.footprint))
    ++seed;
  CHECK(Reader().Find({AsFile(ClearSherd(2, seed).surface)}).hits.at(0).object == "s2");
}

TEST_CASE("a drawing that is not stored finds its sherd") {
  const NamedBytes file = DesignFile(5);
  CHECK(Reader()
            .Find({{file.name, SourceFile{file.name, file.bytes}, kSimulatedScale}})
            .hits.at(0)
            .object == "s5");
}

TEST_CASE("a sherd of 17 by 25 mm is searched") {
  Surface piece = Joined({ClearSherd(2, 1).surface});
  std::erase_if(piece.points, [](const FilePoint& at) {
    return std::abs(at[0]) > 8.5 || std::abs(at[1]) > 12.5;
  });
  CHECK(std::ranges::count(Reader().Identify({AsFile(piece), {.top = 5}}).hits, "d2",
                           &Match::design) == 1);
}

TEST_CASE("a search can be held to some ids, or to a region of the query") {
  const Service service = Reader();
  const std::vector<Match> among =
      service.Identify({.subject = {"s1"}, .among = {"d8", "d9"}}).hits;
  REQUIRE(among.size() == 2);
  CHECK(std::set{among[0].design, among[1].design} == std::set<std::string>{"d8", "d9"});
  const Match half =
      service.Identify({.subject = {"s2"}, .region = {{0, -50}, {50, -50}, {50, 50}, {0, 50}}})
          .hits.at(0);
  CHECK(half.design == "d2");
  CHECK(half.overlap_mm2 ==
        doctest::Approx(service.Identify({{"s2"}}).hits.at(0).overlap_mm2 / 2).epsilon(0.2));
}

TEST_CASE("ranking by Chamfer distance orders by that alone") {
  const auto hits =
      Reader()
          .Identify({{"s2"}, {.rank = PatternReranker::kChamfer}, {"d1", "d2", "d3", "d4"}})
          .hits;
  CHECK(hits.size() == 4);
  CHECK(std::ranges::is_sorted(hits, {}, &Match::chamfer_mm));
}

TEST_CASE("a clear sherd is a match if its design is there, and seldom if it is not") {
  const Service service = Reader();
  int right = 0;
  int wrong = 0;
  for (std::uint64_t i = 0; i < 10; ++i) {
    right += service.Identify({{fmt::format("s{}", i)}}).verdict == Verdict::kMatch ? 1 : 0;
  }
  CHECK(right >= 9);
  // One in twenty is aimed at. It takes this many to tell that from one in five.
  for (std::uint64_t i = 0; i < 40; ++i) {
    const ObjectRef undrawn = AsFile(ClearSherd(kCount + i, 0).surface);
    wrong += service.Identify({undrawn}).verdict == Verdict::kMatch ? 1 : 0;
  }
  CHECK(wrong <= 4);
}

TEST_CASE("plain sherds and pure noise get no verdict but none") {
  const Service service = Reader();
  Random random(1);
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    const FaceOptions plain{.wear = 0.2 * static_cast<double>(seed), .plain = true};
    CHECK(service.Identify({AsFile(SimulateSherd(SimulateDesign(0), seed, {plain}).surface)})
              .verdict == Verdict::kNone);
    // From single pixels up to lumps as wide as ridges.
    cv::Mat1w levels;
    SmoothNoise({200, 160}, 1 + 2.0 * static_cast<double>(seed), random)
        .convertTo(levels, CV_16U, 3000, 30'000);
    CHECK(
        service
            .Identify({{"noise.png", SourceFile{"noise.png", EncodePng(levels)}, kSimulatedScale}})
            .verdict == Verdict::kNone);
  }
}

TEST_CASE("a perfectly plain sherd has no hits, and is told why") {
  Surface plain = Joined({ClearSherd(2, 1).surface});
  for (FilePoint& point : plain.points) point[2] = 0;
  const SearchResult result = Reader().Identify({AsFile(plain)});
  CHECK(result.hits.empty());
  CHECK_HAS(result.warnings.at(0), "no ridges");
}

}  // namespace ostraca
