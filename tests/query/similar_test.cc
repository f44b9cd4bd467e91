#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "io/readers.h"
#include "io/writers.h"
#include "query/surface/search.h"
#include "service/lookup.h"
#include "tests/support/reliefs.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

// A slab has motif 2 twice, and motifs 3, 5 and 6. A jar, in metres and far from the origin, has
// motif 2 larger and mirrored, and motif 6 broken. A lamp, as a point cloud, has motif 3 in another
// style.
struct Museum {
  Museum() {
    ArchiveFolder::Create(folder.path());
    Context writer(folder.path(), Archive::Access::kWrite, AllCores());
    jar.surface = Moved(jar.surface, cv::Matx33d::eye() * 0.001, {40, 0, 0});
    for (MotifGroundTruth& planted : jar.planted) {
      for (double& value : planted.centre) value *= 0.001;
      planted.centre[0] += 40;
      planted.radius *= 0.001;
    }
    // Some programs wind a whole mesh inwards.
    RawSurface inwards = slab.surface;
    for (Triangle& face : inwards.faces) std::swap(face[0], face[1]);
    AddFiles(writer,
             {{"slab.ply", EncodePly(inwards)},
              {"jar.ply", EncodePly(jar.surface)},
              {"lamp.xyz", EncodeXyz(lamp.surface)},
              SherdFile(1),
              SherdFile(2)},
             {});
  }

  Scratch folder;
  SimulatedRelief slab = SimulateRelief(
      {BaseShape::kSlab, {{2, {}, 0.6}, {3}, {2, {}, 0.9}, {5}, {6}}, 60'000, 0.1}, 1);
  SimulatedRelief jar = SimulateRelief(
      {BaseShape::kVessel, {{2, {}, 1, true}, {7}, {6, {}, 0.9, false, 1.0 / 3}}, 30'000}, 2);
  SimulatedRelief lamp = SimulateRelief({BaseShape::kLamp, {{9}, {3, {1, 0.4, 0.3}}}, 20'000}, 3);
};

const Museum& TheMuseum() {
  static const Museum kMuseum;
  return kMuseum;
}

struct MuseumFixture {
  [[nodiscard]] MotifLabel OnSlab(std::size_t i) const {
    return MakeMotifLabel("slab", museum.slab.planted.at(i));
  }
  [[nodiscard]] MotifLabel OnJar(std::size_t i) const {
    return MakeMotifLabel("jar", museum.jar.planted.at(i));
  }
  [[nodiscard]] std::vector<SimilarHit> Hits(const SimilarRequest& request) const {
    return FindSimilar(context, request).hits;
  }

  // The indices of the slab's vertices that a motif covers.
  [[nodiscard]] std::vector<std::uint64_t> VerticesOf(const MotifLabel& motif) const {
    std::vector<std::uint64_t> indices;
    for (std::size_t i = 0; i < museum.slab.surface.points.size(); ++i) {
      const cv::Vec3d offset =
          cv::Vec3d(museum.slab.surface.points[i].data()) - cv::Vec3d(motif.centre.data());
      if (cv::norm(offset) < motif.radius && std::abs(offset[2]) < 25) indices.push_back(i);
    }
    return indices;
  }

  const Museum& museum = TheMuseum();
  Context context{museum.folder.path(), Archive::Access::kRead, AllCores()};
};

}  // namespace

TEST_CASE_FIXTURE(MuseumFixture,
                  "a marked motif finds its copies, each once, in their files' own units") {
  const std::vector<SimilarHit> hits = Hits(MakeSimilarRequest(OnSlab(0)));
  REQUIRE(hits.size() == 10);
  CHECK(AveragePrecision(FindRanks(hits, OnSlab(0), {OnSlab(2), OnJar(0)})) == 1);
  CHECK(std::ranges::is_sorted(hits, std::greater(), &SimilarHit::score));
  const auto count_on = [&](const MotifLabel& instance) {
    return std::ranges::count_if(hits,
                                 [&](const SimilarHit& hit) { return IsOn(hit, instance, 0.7); });
  };
  CHECK(count_on(OnSlab(0)) == 0);
  CHECK(count_on(OnSlab(2)) == 1);
  CHECK(count_on(OnJar(0)) == 1);

  for (const SimilarHit& hit : {hits[0], hits[1]}) {
    const bool is_jar = hit.object == "jar";
    const MotifLabel truth = is_jar ? OnJar(0) : OnSlab(2);
    CHECK(hit.mirrored == is_jar);
    CHECK(IsOn(hit, truth, 0.15));
    CHECK(hit.radius / truth.radius == doctest::Approx(1).epsilon(0.04));
    CHECK(hit.residual < 0.1 * hit.radius);
    const cv::Matx44d transform(hit.transform[0].data());
    const auto [x, y, z] = OnSlab(0).centre;
    CHECK(cv::norm(transform * cv::Vec4d(x, y, z, 1) -
                   cv::Vec4d(hit.center[0], hit.center[1], hit.center[2], 1)) < 1e-3 * hit.radius);
    CHECK(std::cbrt(cv::determinant(transform)) / hit.scale ==
          doctest::Approx(is_jar ? -1 : 1).epsilon(1e-3));
  }
}

TEST_CASE_FIXTURE(MuseumFixture,
                  "a broken copy, and one by another hand in a point cloud, come first") {
  CHECK(IsOn(Hits(MakeSimilarRequest(OnSlab(4))).at(0), OnJar(2)));
  CHECK(IsOn(Hits(MakeSimilarRequest(OnJar(2))).at(0), OnSlab(4)));
  CHECK(IsOn(Hits(MakeSimilarRequest(OnSlab(1))).at(0),
             MakeMotifLabel("lamp", museum.lamp.planted[1])));
}

TEST_CASE_FIXTURE(MuseumFixture, "the scope is applied before the top is cut, and earns no bonus") {
  SimilarRequest request = MakeSimilarRequest(OnSlab(0));
  const std::vector<SimilarHit> all = Hits(request);
  request.others = true;
  const std::vector<SimilarHit> others = Hits(request);
  CHECK(others.size() == 10);
  CHECK(std::ranges::count(others, "slab", &SimilarHit::object) == 0);
  CHECK(others.at(0).score ==
        doctest::Approx(std::ranges::find(all, "jar", &SimilarHit::object)->score).epsilon(0.01));
  request.others = false;
  request.within = {"lamp"};
  CHECK(std::ranges::count(Hits(request), "lamp", &SimilarHit::object) == 10);
}

TEST_CASE_FIXTURE(MuseumFixture, "the answer is the same on one thread, and without the index") {
  const SimilarResult usual = FindSimilar(context, MakeSimilarRequest(OnSlab(0)));
  CHECK(Json(usual) == Json(FindSimilar(Context(museum.folder.path(), Archive::Access::kRead, {}),
                                        MakeSimilarRequest(OnSlab(0)))));
  const std::vector<SimilarHit> hits =
      Hits(MakeSimilarRequest(OnSlab(0), {.top = 5, .exhaustive = true}));
  REQUIRE(hits.size() == 5);
  CHECK(AveragePrecision(FindRanks(hits, OnSlab(0), {OnSlab(2), OnJar(0)})) == 1);
  for (const SimilarHit& hit : hits) {
    const MotifLabel expected{.object = hit.object, .centre = hit.center, .radius = hit.radius};
    CHECK(std::ranges::any_of(usual.hits, [&](const SimilarHit& indexed) {
      return IsOn(indexed, expected, 0.1) && std::abs(indexed.score - hit.score) < 0.04;
    }));
  }
}

TEST_CASE_FIXTURE(MuseumFixture, "a copy is a match, and a motif that is absent gives none") {
  const SimilarResult present = FindSimilar(context, MakeSimilarRequest(OnSlab(0)));
  CHECK(present.verdict == Verdict::kMatch);

  CHECK(std::ranges::count(present.hits, Verdict::kMatch, &SimilarHit::verdict) == 2);
  CHECK(present.hits.at(1).chance_hits < 0.05);
  CHECK(present.hits.back().chance_hits > 1);
  CHECK(FindSimilar(context, MakeSimilarRequest(OnJar(1))).verdict != Verdict::kMatch);
  const SimilarHit uncalibrated =
      Hits(MakeSimilarRequest(OnSlab(0), {.rank = ReliefReranker::kDense})).at(0);
  CHECK(uncalibrated.verdict == Verdict::kUncertain);
  CHECK(!uncalibrated.chance_hits);
}

TEST_CASE_FIXTURE(MuseumFixture,
                  "an example for brings its own copies, and one against lowers them") {
  const auto example = [](const MotifLabel& it) {
    return Example{it.object, {it.centre}, it.radius};
  };
  SimilarRequest request = MakeSimilarRequest(OnJar(1));
  request.like = {example(OnSlab(0))};
  const std::vector<SimilarHit> hits = Hits(request);
  CHECK(AveragePrecision(FindRanks(hits, OnJar(1), {OnSlab(2), OnJar(0)})) == 1);
  CHECK(std::ranges::none_of(hits, [&](const SimilarHit& it) { return IsOn(it, OnSlab(0)); }));
  INFO("a hit's transform still starts from the query");
  const auto [x, y, z] = OnJar(1).centre;
  const cv::Vec4d landed = cv::Matx44d(hits[0].transform[0].data()) * cv::Vec4d(x, y, z, 1);
  CHECK(cv::norm(cv::Vec3d(landed.val) - cv::Vec3d(hits[0].center.data())) < 1e-3 * hits[0].radius);

  request = MakeSimilarRequest(OnSlab(0));
  const auto score_on_jar = [&] {
    const std::vector<SimilarHit> all = Hits(request);
    const auto hit =
        std::ranges::find_if(all, [&](const SimilarHit& it) { return IsOn(it, OnJar(0)); });
    return hit == all.end() ? 0 : hit->score;
  };
  const double before = score_on_jar();
  request.unlike = {example(OnSlab(3))};
  CHECK(score_on_jar() == doctest::Approx(before).epsilon(0.01));
  request.unlike = {example(OnSlab(2))};
  CHECK(score_on_jar() < before - 0.05);
}

TEST_CASE_FIXTURE(MuseumFixture, "hits can be limited to a kind, and to a true size") {
  SimilarRequest request = MakeSimilarRequest(OnSlab(0));
  CHECK(!Hits(request).at(0).radius_mm);
  request.only = Kind::kSherd;
  CHECK(std::ranges::count(Hits(request), Kind::kSherd, &SimilarHit::kind) == 10);
  request.only.reset();
  request.min_radius_mm = 5;
  request.max_radius_mm = 7;
  const SimilarResult result = FindSimilar(context, request);
  CHECK_HAS(result.warnings.at(0), "were left out: 3");
  CHECK(result.hits.size() == 10);
  CHECK(std::ranges::all_of(
      result.hits, [](const SimilarHit& it) { return it.radius_mm >= 5 && it.radius_mm <= 7; }));
}

TEST_CASE_FIXTURE(MuseumFixture, "the trace shows what each stage kept") {
  const Archive archive(museum.folder.path(), Archive::Access::kRead);
  const Record slab = Lookup(archive, "slab");
  const SurfelPyramid pyramid = archive.features().LoadPyramid(slab.serial);
  const Ball ball{pyramid.FromFile().ToCloud(OnSlab(0).centre),
                  static_cast<float>(OnSlab(0).radius * pyramid.header().scale)};
  SimilarQuery query{{SelectRegionInBalls(pyramid, {ball}).value()}};
  SearchTrace trace;
  const SurfaceCandidates hits =
      SearchSimilar(archive, query, {.except = slab.key}, {.top = 3}, AllCores(), &trace);
  REQUIRE(trace.stages.size() == 3);
  const SearchTrace::Stage& retrieve = trace.stages[0];
  const SearchTrace::Stage& verify = trace.stages[1];
  const SearchTrace::Stage& rerank = trace.stages[2];
  CHECK(retrieve.name + " " + verify.name + " " + rerank.name == "retrieve verify rerank");
  CHECK(retrieve.keys.size() > verify.keys.size());
  CHECK(verify.keys.size() > rerank.keys.size());
  CHECK(verify.keys.at(0) == Lookup(archive, "jar").key);
  REQUIRE(rerank.keys.size() == hits.size());
  for (std::size_t i = 0; i < hits.size(); ++i) CHECK(rerank.keys[i] == hits[i].found.key);
}

TEST_CASE_FIXTURE(MuseumFixture, "the fusion alone can rank") {
  const std::vector<SimilarHit> hits =
      Hits(MakeSimilarRequest(OnSlab(0), {.top = 100, .rank = ReliefReranker::kBayes}));
  CHECK(std::ranges::all_of(hits, [](const SimilarHit& hit) { return hit.score == hit.fusion; }));

  // With this floor, one of the two copies is among the first few hits.
  CHECK(AveragePrecision(FindRanks(hits, OnSlab(0), {OnSlab(2), OnJar(0)})) >= 0.25);
}

TEST_CASE_FIXTURE(MuseumFixture, "marked vertices, or several balls, find what one ball finds") {
  SimilarRequest request{.subject = {"slab"}};
  SUBCASE("vertices") { request.vertices = VerticesOf(OnSlab(0)); }
  SUBCASE("balls") {
    request.radius = 0.7 * OnSlab(0).radius;
    const auto [x, y, z] = OnSlab(0).centre;
    request.at = {
        {x - 15, y - 15, z}, {x - 15, y + 15, z}, {x + 15, y - 15, z}, {x + 15, y + 15, z}};
  }
  const std::vector<SimilarHit> hits = Hits(request);
  CHECK(AveragePrecision(FindRanks(hits, OnSlab(0), {OnSlab(2), OnJar(0)})) == 1);
  CHECK(std::ranges::none_of(hits, [&](const SimilarHit& hit) { return IsOn(hit, OnSlab(0)); }));
}

TEST_CASE_FIXTURE(MuseumFixture, "a fragment in any pose and units lands where it came from") {
  Random random(1);
  const RawSurface cut =
      ReadVertexSubset({"slab.ply", EncodePly(museum.slab.surface)}, VerticesOf(OnSlab(3)));
  for (int trial = 0; trial < 2; ++trial) {
    const RawSurface piece = Moved(cut, RandomRotation(random) * 0.03, {7, 8, 9});
    for (const SourceFile& file :
         {SourceFile{"piece.ply", EncodePly(piece)}, {"piece.xyz", EncodeXyz(piece)}}) {
      const SimilarHit hit = Hits({.subject = {file.name, file}}).at(0);
      CHECK(IsOn(hit, OnSlab(3), 0.2));
      CHECK(hit.scale * 0.03 == doctest::Approx(1).epsilon(0.03));
    }
  }
}

TEST_CASE_FIXTURE(MuseumFixture, "sherds are searched too") {
  const RawSurface sherd = Moved(ClearSherd(2, 0).surface, cv::Matx33d::eye() * 3);
  const SimilarHit hit = Hits({.subject = {"large.ply", SourceFile{"large.ply", EncodePly(sherd)}},
                               .at = {{0, 0, 0}},
                               .radius = 30})
                             .at(0);
  CHECK(hit.kind == Kind::kSherd);
  CHECK(IsOn(hit, {.object = "s2", .radius = 10}, 0.2));
  INFO("a stored sherd is searched for by its stamped face");
  const SimilarResult stored = FindSimilar(context, {.subject = {"s1"}});
  CHECK(stored.marked.value().normal[2] > 0.99);
  CHECK(std::ranges::count(stored.hits, "s2", &SimilarHit::object) > 0);
  const MotifLabel itself{
      .object = "s1", .centre = stored.marked->center, .radius = stored.marked->radius};
  CHECK(std::ranges::none_of(stored.hits, [&](const SimilarHit& it) { return IsOn(it, itself); }));
}

TEST_CASE_FIXTURE(MuseumFixture, "a plain wall, flat or curved, gets a message and no hits") {
  for (const MotifLabel& plain :
       {MotifLabel{.object = "slab", .centre = {120, 80, 30}, .radius = 50},
        {.object = "jar", .centre = {40, -0.139, -0.02}, .radius = 0.06}}) {
    const SimilarResult result = FindSimilar(context, MakeSimilarRequest(plain));
    CHECK(result.featureless);
    CHECK(result.hits.empty());
    CHECK_HAS(result.warnings.at(0), "featureless");
  }
}

TEST_CASE_FIXTURE(MuseumFixture, "a region that misses the object says why") {
  CHECK_REFUSED(Hits(MakeSimilarRequest({.object = "slab", .centre = {1e11, 0, 0}, .radius = 40})),
                "coordinates run from");
  CHECK_REFUSED(Hits(MakeSimilarRequest({.object = "slab", .centre = {0, 0, 30}, .radius = 0.05})),
                "in the units of its file");
  CHECK_REFUSED(Hits({.subject = {"slab"}, .vertices = {1, 99'999'999}}), "has no vertex 99999999");
  CHECK_REFUSED(Hits({.subject = {"slab"}, .vertices = {1, 2, 3}}),
                "the vertices mark 3 distinct points; list 30 or more");
}

TEST_CASE_FIXTURE(MuseumFixture, "a ball far larger than the object marks the whole of one side") {
  const auto search = [&](double radius) {
    return FindSimilar(
        context, MakeSimilarRequest({.object = "lamp", .centre = {0, 0, 14}, .radius = radius}));
  };
  const SimilarResult huge = search(1e9);
  const SimilarResult large = search(100);
  CHECK(Json(huge.marked) == Json(large.marked));
  CHECK(Json(huge.hits) == Json(large.hits));
  // The most similar region is the lamp's base.
  CHECK(IsOn(huge.hits.at(0), {.object = "lamp", .centre = {0, 0, -15}, .radius = 20}));
}

}  // namespace ostraca
