// The match graph, and the order and verdicts that follow from it.

#include "query/pattern/graph.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <opencv2/imgproc.hpp>
#include <set>
#include <tuple>

#include "base/json.h"
#include "io/png.h"
#include "query/pattern/context.h"
#include "query/pattern/search.h"
#include "service/edit.h"
#include "service/holds.h"
#include "service/reindex.h"
#include "service/search.h"
#include "store/match_graph.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

using Texts = std::vector<std::string>;

// Designs d0 to d3, and the sherds s0 to s5 of designs 0 to 5, none of them matched yet.
struct GraphFixture {
  static const std::filesystem::path& Original() {
    static const Scratch kFolder;
    if (std::filesystem::is_empty(kFolder.path())) {
      ArchiveFolder::Create(kFolder.path());
      Context context(kFolder.path(), Archive::Access::kWrite, AllCores());
      AddFiles(context, {DesignFile(0), DesignFile(1), DesignFile(2), DesignFile(3)},
               {Collection::kDesigns, kSimulatedScale});
      AddFiles(context,
               {SherdFile(0), SherdFile(1), SherdFile(2), SherdFile(3), SherdFile(4), SherdFile(5)},
               {});
    }
    return kFolder.path();
  }
  [[nodiscard]] std::filesystem::path Copy() const {
    std::filesystem::copy(Original(), folder.path(), std::filesystem::copy_options::recursive);
    return folder.path();
  }

  void AddDesign(NamedBytes file, const std::string& id) {
    file.name = id + ".png";
    AddFiles(context, {file}, {Collection::kDesigns, kSimulatedScale});
  }
  [[nodiscard]] Record Get(const std::string& id) const { return Lookup(context.archive(), id); }
  [[nodiscard]] Texts Neighbours(const std::string& id) const {
    Texts ids;
    for (const Edge& edge : LoadEdges(context.archive(), Get(id).serial))
      ids.push_back(context.archive().Get(edge.other.key).id);
    return ids;
  }
  // The pairs that were registered, and not looked up.
  [[nodiscard]] std::size_t CountFitted(const std::string& design) const {
    std::size_t fitted = 0;
    const TaskContext task{
        .on_progress = [&](std::string_view stage, std::size_t done, std::size_t total) {
          if (stage == "fitting" && done == total) fitted += total;
        }};
    std::ignore = FindSherds(context.With(task), {{design}, {.top = 3}});
    return fitted;
  }

  Scratch folder;
  Context context{Copy(), Archive::Access::kWrite, AllCores()};
};

// The design with its right part replaced by another's, as a relative that shares motifs with it.
NamedBytes Relative(std::uint64_t design) {
  cv::Mat1b drawing = SimulateDesign(design).drawing;
  cv::Mat1b other;
  cv::resize(SimulateDesign(design + 50).drawing, other, drawing.size());
  const cv::Range right(drawing.cols / 2, drawing.cols);
  other.colRange(right).copyTo(drawing.colRange(right));
  return {"", EncodePng(drawing)};
}

}  // namespace

TEST_CASE_FIXTURE(
    GraphFixture,
    "after a reindex a design's sherds are looked up, with the answer of an exhaustive search") {
  CHECK(CountFitted("d2") == 6);
  std::ignore = Reindex(context, {});
  CHECK(CountFitted("d2") == 0);
  for (const char* design : {"d0", "d2"})
    CHECK(Json(FindSherds(context, {{design}}).hits) ==
          Json(FindSherds(context, {{design}, {.exhaustive = true}}).hits));
  CHECK(Json(Identify(context, {{"s1"}}).hits) ==
        Json(Identify(context, {{"s1"}, {.exhaustive = true}}).hits));
}

TEST_CASE_FIXTURE(
    GraphFixture,
    "what has not been matched yet is still searched, and the next reindex matches only that") {
  std::ignore = Reindex(context, {});
  NamedBytes sherd = SherdFile(2, 1);
  sherd.name = "new.ply";
  AddFiles(context, {sherd}, {});
  AddDesign(DesignFile(4), "d4");
  CHECK(CountFitted("d2") == 1);
  const auto check = [&] {
    const std::vector<Match> hits = FindSherds(context, {{"d2"}}).hits;
    CHECK(std::set{hits.at(0).object, hits.at(1).object} == std::set<std::string>{"new", "s2"});
    CHECK(Identify(context, {{"s4"}}).hits.at(0).design == "d4");
    CHECK(FindSherds(context, {{"d4"}}).hits.at(0).object == "s4");
  };
  check();
  std::map<std::string, std::size_t> totals;
  UpdateMatchGraph(context.archive(),
                   {.on_progress = [&](std::string_view stage, std::size_t /*done*/,
                                       std::size_t total) { totals[std::string(stage)] = total; }});
  CHECK(totals ==
        std::map<std::string, std::size_t>{{"matching designs", 1}, {"matching sherds", 1}});
  CHECK(CountFitted("d4") == 0);
  check();
}

TEST_CASE_FIXTURE(GraphFixture,
                  "a sherd keeps only its best designs, in whatever order they came") {
  const GraphOptions options{.designs_of_sherd = 2, .sherds_of_sherd = 0};
  UpdateMatchGraph(context.archive(), {}, options);
  AddDesign(DesignFile(4), "d4");
  UpdateMatchGraph(context.archive(), AllCores(), options);
  std::vector<Match> all = Identify(context, {{"s4"}, {.exhaustive = true}}).hits;
  std::ranges::sort(all, std::greater(), &Match::score);
  CHECK(Neighbours("s4") == Texts{"d4", all.at(1).design});
  CHECK(std::ranges::count(Neighbours(all.at(2).design), "s4") == 0);
  // The others are still found, after those.
  CHECK(Identify(context, {{"s4"}}).hits.size() == 5);
}

TEST_CASE_FIXTURE(GraphFixture,
                  "`reindex --all` makes the same graph anew, which searches use throughout") {
  NamedBytes overlapping = SherdFile(2, 1);
  overlapping.name = "overlapping.ply";
  AddFiles(context, {overlapping}, {});
  std::ignore = Reindex(context, {});
  const auto list_edges = [&] {
    std::map<std::string, Texts> edges;
    for (const Record& sherd : context.archive().List(Collection::kObjects))
      edges[sherd.id] = Neighbours(sherd.id);
    return edges;
  };
  const auto before = list_edges();
  const Json answer = FindSherds(context, {{"d2"}}).hits;
  WriteBatch damage;
  EraseEdge(Get("s0").serial, Get("d1").serial, damage);
  PutSherdEdge({Get("s0").serial, Get("s0").key},
               {{Get("s5").serial, Get("s5").key}, false, {.log_odds = -1}}, {}, damage);
  context.archive().database().Commit(damage);
  REQUIRE(list_edges() != before);
  std::set<std::string> stages;
  const TaskContext task{
      .on_progress = [&](std::string_view stage, std::size_t /*done*/, std::size_t /*total*/) {
        stages.emplace(stage);
        CHECK(CountFitted("d2") == 0);
      }};
  Context watched = context.With(task);
  CHECK(Reindex(watched, {.all = true}).renewed == 11);
  CHECK(stages.contains("extracting"));
  CHECK(stages.contains("matching sherds"));
  CHECK(list_edges() == before);
  CHECK(Json(FindSherds(context, {{"d2"}}).hits) == answer);
}

TEST_CASE_FIXTURE(
    GraphFixture,
    "a design that is on very many sherds finds them all, and its first hits cost no more for it") {
  constexpr std::size_t kCopies = 700;
  const LoadedObject sherd = LoadStored(context, {"s2"}, Collection::kObjects);
  std::vector<RecordWrite> copies;
  copies.reserve(kCopies);
  for (std::size_t i = 0; i < kCopies; ++i)
    copies.push_back(
        {{.id = fmt::format("copy{}", i), .current = sherd.record.current}, sherd.features});
  context.archive().Store(copies);
  const auto check = [&] {
    const std::vector<Match> all = FindSherds(context, {{"d2"}, {.top = 1000}}).hits;
    REQUIRE(all.size() == kCopies + 6);
    for (std::size_t i = 0; i < all.size(); ++i)
      CHECK((all[i].verdict == Verdict::kMatch) == (i <= kCopies));
    for (const std::ptrdiff_t top : {10, 200})
      CHECK(Json(FindSherds(context, {{"d2"}, {.top = static_cast<std::size_t>(top)}}).hits) ==
            Json(std::vector(all.begin(), all.begin() + top)));
  };
  CHECK(CountFitted("d2") < kCopies / 4);
  check();
  UpdateMatchGraph(context.archive(), AllCores(), {.sherds_verified = 2, .sherds_registered = 1});
  CHECK(CountFitted("d2") == 0);
  check();
}

TEST_CASE_FIXTURE(GraphFixture,
                  "a design's edge has its lead on the sherd, also after a better design comes") {
  const auto check = [&](const std::string& best) {
    std::ignore = Reindex(context, {});
    const std::uint64_t sherd = Get("s4").serial;
    std::vector<Edge> designs = LoadEdges(context.archive(), sherd);
    std::erase_if(designs, [](const Edge& it) { return !it.is_design; });
    if (!best.empty()) REQUIRE(designs.at(0).other.key == Get(best).key);
    for (std::size_t i = 0; i < designs.size(); ++i)
      CHECK(LoadEdge(context.archive(), designs[i].other.serial, sherd).value().lead ==
            designs[i].match.log_odds - designs.at(i == 0 ? 1 : 0).match.log_odds);
  };
  check("");
  AddDesign(DesignFile(4), "d4");
  check("d4");
}

TEST_CASE_FIXTURE(GraphFixture, "holds, removals and new extractions take their edges with them") {
  std::ignore = Reindex(context, {});
  const std::uint64_t held = Get("s2").serial;
  PutOnHold(context, {{"s2"}, "A. Curator"});
  RemoveObjects(context, {{"d1"}});
  CHECK(LoadEdges(context.archive(), held).empty());
  CHECK(std::ranges::count(Neighbours("d2"), "s2") == 0);
  CHECK(Identify(context, {{"s1"}}).hits.size() == 3);
  Release(context, {{"s2"}, "A. Curator"});
  CHECK(FindSherds(context, {{"d2"}}).hits.at(0).object == "s2");
  std::ignore = Reindex(context, {.all = true});
  CHECK(Neighbours("d2").size() == 6);
  CHECK(Neighbours("d2").at(0) == "s2");
}

TEST_CASE_FIXTURE(
    GraphFixture,
    "a design that only shares a motif loses to the true one, unless people reject that") {
  // This sherd lies mostly on the half that the two designs share.
  std::uint64_t seed = 0;
  const auto left_share = [](const cv::Mat1b& footprint) {
    return 1.0 * cv::countNonZero(footprint.colRange(0, footprint.cols / 2)) /
           cv::countNonZero(footprint);
  };
  while (std::abs(left_share(ClearSherd(2, seed).face.footprint) - 0.8) > 0.04) ++seed;
  NamedBytes sherd = SherdFile(2, seed);
  sherd.name = "shared.ply";
  AddFiles(context, {sherd}, {});
  AddDesign(Relative(2), "relative");
  const auto verdict_on_relative = [&] {
    const std::vector<Match> hits = FindSherds(context, {{"relative"}}).hits;
    return std::ranges::find(hits, "shared", &Match::object)->verdict;
  };
  REQUIRE(Identify(context, {.subject = {"shared"}, .among = {"relative"}}).verdict ==
          Verdict::kMatch);
  const std::vector<Match> hits = Identify(context, {{"shared"}}).hits;
  CHECK(hits.at(0).design == "d2");
  CHECK(hits.at(1).design == "relative");
  CHECK(hits.at(1).verdict != Verdict::kMatch);
  std::ignore = Reindex(context, {});
  CHECK(verdict_on_relative() != Verdict::kMatch);
  Decide(
      context,
      {.first = "shared", .second = "d2", .ruling = DecisionStatus::kRejected, .by = "A. Curator"});
  CHECK(verdict_on_relative() == Verdict::kMatch);
}

TEST_CASE_FIXTURE(GraphFixture, "a sherd gains nothing from having lost its rivals") {
  UpdateMatchGraph(context.archive(), AllCores(), {.designs_of_sherd = 0, .sherds_of_sherd = 0});
  const LoadedObject design = LoadStored(context, {"d0"}, Collection::kDesigns);
  std::vector<Hit> hits{MakeHit({Get("s5").serial, Get("s5").key}, {.log_odds = -1})};
  const PatternQuery query = MakePatternQuery(context.archive(), design, Kind::kSherd);
  Weigher(context.archive(), query, 1, {.full_library = 4}).Weigh(hits);
  CHECK(hits[0].log_odds == doctest::Approx(-1).epsilon(0.001));
}

TEST_CASE_FIXTURE(GraphFixture, "two drawings of one design do not compete") {
  std::ignore = Reindex(context, {});
  const NamedBytes file = DesignFile(2);
  CHECK(FindSherds(context, {{file.name, SourceFile{file.name, file.bytes}, kSimulatedScale}})
            .verdict == Verdict::kMatch);
  cv::Mat1b turned;
  cv::rotate(SimulateDesign(2).drawing, turned, cv::ROTATE_90_CLOCKWISE);
  AddDesign({"", EncodePng(turned)}, "twin");
  const std::vector<Match> hits = Identify(context, {{"s2"}}).hits;
  CHECK(hits.at(0).verdict == Verdict::kMatch);
  CHECK(hits.at(1).verdict == Verdict::kMatch);
}

TEST_CASE_FIXTURE(GraphFixture, "two paddles on one sherd can both be a match") {
  const auto middle = [](std::uint64_t design) {
    const cv::Mat1b drawing = SimulateDesign(design).drawing;
    return drawing(cv::Rect(cv::Point(drawing.size() / 2) - cv::Point(80, 90), cv::Size(160, 180)));
  };
  cv::Mat both;
  cv::hconcat(middle(1), middle(2), both);
  cv::GaussianBlur(both, both, {}, 1.5);
  both.convertTo(both, CV_16U, 2, 30'000);
  const std::vector<Match> hits =
      Identify(context,
               {{"two.png", SourceFile{"two.png", EncodePng(cv::Mat1w(both))}, kSimulatedScale}})
          .hits;
  CHECK(std::set{hits.at(0).design, hits.at(1).design} == std::set<std::string>{"d1", "d2"});
  CHECK(hits.at(1).verdict == Verdict::kMatch);
}

}  // namespace ostraca
