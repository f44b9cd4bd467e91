// Pattern searches: through the service, and stage by stage through the trace.

#include "query/pattern/search.h"

#include <algorithm>
#include <filesystem>
#include <opencv2/core.hpp>
#include <set>

#include "base/json.h"
#include "io/png.h"
#include "io/writers.h"
#include "query/pattern/shortlist.h"
#include "service/search.h"
#include "synthetic/noise.h"
#include "tests/support/forms.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

constexpr std::uint64_t kCount = 56;

// Design dN and its sherd sN, for each N.
struct PairedArchive {
  PairedArchive() {
    ArchiveFolder::Create(folder.path());
    Context context(folder.path(), Archive::Access::kWrite, AllCores());
    std::vector<NamedBytes> designs;
    std::vector<NamedBytes> sherds;
    for (std::uint64_t i = 0; i < kCount; ++i) {
      designs.push_back(DesignFile(i));
      sherds.push_back(SherdFile(i));
    }
    AddFiles(context, designs, {Collection::kDesigns, kSimulatedScale});
    AddFiles(context, sherds, {});
  }

  Scratch folder;
};

const PairedArchive& SharedMuseum() {
  static const PairedArchive kMuseum;
  return kMuseum;
}

Context Reader(int threads = 2) {
  return {SharedMuseum().folder.path(), Archive::Access::kRead, {.threads = threads}};
}

// The museum with enough further designs that `identify`, too, goes through the index.
const std::filesystem::path& LargeArchive() {
  static const Scratch kFolder;
  if (std::filesystem::is_empty(kFolder.path())) {
    std::filesystem::copy(SharedMuseum().folder.path(), kFolder.path(),
                          std::filesystem::copy_options::recursive);
    Context context(kFolder.path(), Archive::Access::kWrite, AllCores());
    std::vector<NamedBytes> designs(10);
    for (std::uint64_t i = kCount; NamedBytes & design : designs) design = DesignFile(i++);
    AddFiles(context, designs, {Collection::kDesigns, kSimulatedScale});
  }
  return kFolder.path();
}

using Keys = std::vector<std::uint64_t>;

// The first two stages of a search for design dN with sherd sN, or the reverse, with an effort
// that suits so small an archive.
struct TracedSearch {
  static constexpr std::size_t kShortlist = 8;

  TracedSearch(Kind kind, std::uint64_t index, const SearchOptions& options,
               const Scope& scope = {}) {
    const Archive archive(LargeArchive(), Archive::Access::kRead);
    Record query = archive.Find(Collection::kObjects, fmt::format("s{}", index)).value();
    Record answer = archive.Find(Collection::kDesigns, fmt::format("d{}", index)).value();
    if (kind == Kind::kSherd) std::swap(query, answer);
    true_key = answer.key;
    const Pattern pattern = archive.features().LoadPattern(query.serial);
    ShortlistOptions effort = ChooseShortlistOptions(pattern, kind, kCount, options);
    effort.verification.num_to_rerank = kShortlist;
    for (const LiveObject& it : MakeShortlist(
             archive, pattern, kind, SelectInScope(archive, kind, Artefact::kPattern, scope),
             effort, AllCores(), &trace))
      shortlist.push_back(it.key);
  }

  // Fails the test if that stage did not run.
  [[nodiscard]] Keys Kept(const std::string& name) const {
    const auto stage = std::ranges::find(trace.stages, name, &SearchTrace::Stage::name);
    if (stage == trace.stages.end()) FAIL("no stage ", name);
    return stage->keys;
  }
  // From 0, or the number that the stage kept if it lost the true answer.
  [[nodiscard]] std::ptrdiff_t TrueRank(const std::string& name) const {
    const Keys keys = Kept(name);
    return std::ranges::find(keys, true_key) - keys.begin();
  }

  std::uint64_t true_key = 0;
  SearchTrace trace;
  Keys shortlist;
};

bool IsSubset(const Keys& some, const Keys& all) {
  return std::ranges::all_of(some,
                             [&](std::uint64_t key) { return std::ranges::count(all, key) > 0; });
}

ObjectRef AsFile(const RawSurface& surface) {
  return {"scan.ply", SourceFile{"scan.ply", EncodePly(surface)}};
}

}  // namespace

TEST_CASE("retrieval and verification each rank the true answer at the top") {
  for (const Kind kind : {Kind::kDesign, Kind::kSherd}) {
    for (std::uint64_t i = 0; i < kCount; i += 11) {
      CAPTURE(i);
      const TracedSearch search(kind, i, {});
      const Keys retrieved = search.Kept("retrieve");
      const Keys verified = search.Kept("verify");
      REQUIRE(retrieved.size() > verified.size());
      CHECK(verified.size() == TracedSearch::kShortlist);
      CHECK(IsSubset(verified, retrieved));
      CHECK(search.shortlist == verified);
      CHECK(search.TrueRank("retrieve") == 0);
      CHECK(search.TrueRank("verify") == 0);
    }
  }
}

TEST_CASE("a mirrored search verifies a shortlist for each side, and returns no object twice") {
  const TracedSearch search(Kind::kDesign, 2, {.mirror = true});
  CHECK(search.Kept("verify").size() == 2 * TracedSearch::kShortlist);
  const Keys& keys = search.shortlist;
  CHECK(std::set(keys.begin(), keys.end()).size() == keys.size());
  CHECK(keys.at(0) == search.true_key);
}

TEST_CASE("retrieval keeps to the scope") {
  const std::uint64_t excluded = TracedSearch(Kind::kSherd, 2, {}).true_key;
  CHECK(std::ranges::count(TracedSearch(Kind::kSherd, 2, {}, {.except = excluded}).Kept("retrieve"),
                           excluded) == 0);
}

TEST_CASE("asking for more hits only adds to the end, and they score as in an exhaustive search") {
  const Context context(LargeArchive(), Archive::Access::kRead, AllCores());
  for (const char* sherd : {"s0", "s11", "s22"}) {
    CAPTURE(sherd);
    const std::vector<Match> all = Identify(context, {{sherd}, {.top = 1000}}).hits;
    const std::vector<Match> exhaustive =
        Identify(context, {{sherd}, {.top = 1000, .exhaustive = true}}).hits;
    REQUIRE(all.size() == exhaustive.size());
    for (const Match& hit : exhaustive)
      CHECK(std::ranges::find(all, hit.design, &Match::design)->score == hit.score);
    for (const std::size_t top : {1U, 10U, 40U})
      CHECK(Json(Identify(context, {{sherd}, {.top = top}}).hits) ==
            Json(std::vector(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(top))));
  }
}

TEST_CASE("identify and find agree on a pair, with or without the index") {
  const Context context(LargeArchive(), Archive::Access::kRead, AllCores());
  for (std::uint64_t i = 0; i < kCount; i += 11) {
    const std::string design = fmt::format("d{}", i);
    const std::string sherd = fmt::format("s{}", i);
    const Match identified = Identify(context, {{sherd}}).hits.at(0);
    const Match found = FindSherds(context, {{design}}).hits.at(0);
    CHECK(identified.design == design);
    CHECK(found.object == sherd);
    CHECK(found.score == identified.score);
    CHECK(Json(found.pose) == Json(identified.pose));
    CHECK(Json(Identify(context, {{sherd}, {.exhaustive = true}}).hits.at(0).pose) ==
          Json(identified.pose));
    CHECK(Json(FindSherds(context, {{design}, {.exhaustive = true}}).hits.at(0)) == Json(found));
  }
}

TEST_CASE("hits are best first, up to the number asked for, and never the query itself") {
  const std::vector<Match> hits = FindSherds(Reader(), {{"s3"}, {.top = 1000}}).hits;
  CHECK(hits.size() == kCount - 1);
  CHECK(std::ranges::is_sorted(hits, {}, &Match::verdict));
  CHECK(std::ranges::count(hits, "s3", &Match::object) == 0);
  CHECK(Identify(Reader(), {{"s3"}, {.top = 4}}).hits.size() == 4);
}

TEST_CASE("the answer does not depend on the number of threads") {
  CHECK(Json(Identify(Reader(1), {{"s7"}})) == Json(Identify(Reader(5), {{"s7"}})));
  CHECK(Json(FindSherds(Reader(1), {{"d7"}})) == Json(FindSherds(Reader(5), {{"d7"}})));
}

TEST_CASE("a pair's score does not depend on what else is in the archive") {
  const Scratch folder;
  ArchiveFolder::Create(folder.path());
  Context alone(folder.path(), Archive::Access::kWrite, {});
  AddFiles(alone, {DesignFile(9)}, {Collection::kDesigns, kSimulatedScale});
  const Match first = Identify(alone, {AsFile(ClearSherd(9, 0).surface)}).hits.at(0);
  const Match second = Identify(Reader(), {{"s9"}}).hits.at(0);
  CHECK(first.score == second.score);
  CHECK(Json(first.pose) == Json(second.pose));
}

TEST_CASE("a sherd keeps its design in any orientation and in every form of file") {
  const Context context = Reader();
  Random random(3);
  const RawSurface surface = ClearSherd(4, 0).surface;
  std::vector<Form> forms = MeshForms(Moved(surface, RandomRotation(random)));
  forms.push_back(PointForms(Moved(surface, RandomRotation(random), {3e5, 5e6, 80})).back());
  const double score = Identify(context, {{"s4"}}).hits.at(0).score;
  for (const Form& form : forms) {
    CAPTURE(form.what);
    const Match best = Identify(context, {{form.file.name, form.file}}).hits.at(0);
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
  CHECK(FindSherds(Reader(), {AsFile(ClearSherd(2, seed).surface)}).hits.at(0).object == "s2");
}

TEST_CASE("a drawing that is not stored finds its sherd") {
  const NamedBytes file = DesignFile(5);
  CHECK(FindSherds(Reader(), {{file.name, SourceFile{file.name, file.bytes}, kSimulatedScale}})
            .hits.at(0)
            .object == "s5");
}

TEST_CASE("a sherd of 17 by 25 mm is searched") {
  RawSurface piece = Joined({ClearSherd(2, 1).surface});
  std::erase_if(piece.points, [](const FilePoint& at) {
    return std::abs(at[0]) > 8.5 || std::abs(at[1]) > 12.5;
  });
  CHECK(std::ranges::count(Identify(Reader(), {AsFile(piece), {.top = 5}}).hits, "d2",
                           &Match::design) == 1);
}

TEST_CASE("a search can be held to some ids, or to a region of the query") {
  const Context context = Reader();
  const std::vector<Match> among =
      Identify(context, {.subject = {"s1"}, .among = {"d8", "d9"}}).hits;
  REQUIRE(among.size() == 2);
  CHECK(std::set{among[0].design, among[1].design} == std::set<std::string>{"d8", "d9"});
  const Match half =
      Identify(context, {.subject = {"s2"}, .region = {{0, -50}, {50, -50}, {50, 50}, {0, 50}}})
          .hits.at(0);
  CHECK(half.design == "d2");
  CHECK(half.overlap_mm2 ==
        doctest::Approx(Identify(context, {{"s2"}}).hits.at(0).overlap_mm2 / 2).epsilon(0.2));
}

TEST_CASE("ranking by Chamfer distance orders by that alone") {
  const auto hits =
      Identify(Reader(), {{"s2"}, {.rank = PatternReranker::kChamfer}, {"d1", "d2", "d3", "d4"}})
          .hits;
  CHECK(hits.size() == 4);
  CHECK(std::ranges::is_sorted(hits, {}, &Match::chamfer_mm));
}

TEST_CASE("a clear sherd is a match if its design is there, and seldom if it is not") {
  const Context context = Reader();
  int right = 0;
  int wrong = 0;
  for (std::uint64_t i = 0; i < 10; ++i) {
    right += Identify(context, {{fmt::format("s{}", i)}}).verdict == Verdict::kMatch ? 1 : 0;
  }
  CHECK(right >= 9);
  // One in twenty is aimed at. It takes this many to tell that from one in five.
  for (std::uint64_t i = 0; i < 40; ++i) {
    const ObjectRef undrawn = AsFile(ClearSherd(kCount + i, 0).surface);
    wrong += Identify(context, {undrawn}).verdict == Verdict::kMatch ? 1 : 0;
  }
  CHECK(wrong <= 4);
}

TEST_CASE("plain sherds and pure noise get no verdict but none") {
  const Context context = Reader();
  Random random(1);
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    const FaceOptions plain{.wear = 0.2 * static_cast<double>(seed), .finish = Finish::kPlain};
    CHECK(Identify(context, {AsFile(SimulateSherd(SimulateDesign(0), seed, {plain}).surface)})
              .verdict == Verdict::kNone);
    // From single pixels up to lumps as wide as ridges.
    cv::Mat1w levels;
    SmoothNoise({200, 160}, 1 + 2.0 * static_cast<double>(seed), random)
        .convertTo(levels, CV_16U, 3000, 30'000);
    CHECK(
        Identify(
            context,
            {{"noise.png",
              SourceFile{"noise.png", EncodePng(levels)},
              {.kind = StatedKind::kSherd, .mm_per_px = kSimulatedMmPerPx, .mm_per_level = 5e-5}}})
            .verdict == Verdict::kNone);
  }
}

TEST_CASE("a perfectly plain sherd has no hits, and is told why") {
  RawSurface plain = Joined({ClearSherd(2, 1).surface});
  for (FilePoint& point : plain.points) point[2] = 0;
  const SearchResult result = Identify(Reader(), {AsFile(plain)});
  CHECK(result.hits.empty());
  CHECK_HAS(result.warnings.at(0), "no ridges");
}

}  // namespace ostraca
