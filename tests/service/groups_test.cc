// Groups of sherds, the designs that are rebuilt from them, and designs that are alike.

#include <opencv2/core.hpp>

#include <tuple>

#include "base/files.h"
#include "io/png.h"
#include "service/objects.h"
#include "service/reconstruct.h"
#include "tests/support/mosaics.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

constexpr FaceOptions kClear{.wear = kClearWear, .min_area_mm2 = 1500};

// Sherds a000 to a007 of design 0 and b000 to b004 of design 1, neither of them drawn.
struct UndrawnFixture : CliFixture {
  UndrawnFixture() {
    static const CliFixture kStocked;
    if (kStocked.Ask({"list"})["total"] == 0) {
      Add(kStocked, 0, "a", 8);
      Add(kStocked, 1, "b", 5);
      kStocked.Ask({"reindex"});
    }
    fs::remove_all(*this / "archive");
    fs::copy(kStocked / "archive", *this / "archive", fs::copy_options::recursive);
  }

  static void Add(const Scratch& folder, std::uint64_t design, const std::string& prefix,
                  std::size_t count) {
    Context context(folder / "archive", Archive::Access::kWrite, AllCores());
    AddSimulatedSherds(context, SimulateDesign(design), prefix, count,
                       static_cast<std::uint64_t>(prefix[0]), kClear);
  }

  // Null if it is in none.
  [[nodiscard]] Json GroupOf(const std::string& sherd) const {
    const Json result = Ask({"groups"});
    for (const Json& group : result["groups"]) {
      if (std::ranges::count(group["sherds"].get<Texts>(), sherd) > 0) return group;
    }
    return nullptr;
  }

  [[nodiscard]] Json Save() const {
    return Ask({"reconstruct", "group:" + GroupOf("a000")["id"].get<std::string>(), "--save",
                "rebuilt", "--out", "out"});
  }

  [[nodiscard]] fs::path StoredDrawing() const {
    return path() / Ask({"show", "rebuilt"})["stored_at"].get<std::string>();
  }
  [[nodiscard]] cv::Mat1b Drawing() const { return DecodeGreyPng(ReadFile(StoredDrawing())); }
  [[nodiscard]] Texts Sources() const {
    return Each(Ask({"show", "rebuilt"})["reconstruction"]["sherds"], "object");
  }
};

int CountKnown(const cv::Mat1b& drawing) {
  return cv::countNonZero((drawing == 0) | (drawing == 255));
}

}  // namespace

TEST_CASE_FIXTURE(UndrawnFixture,
                  "the night groups undrawn sherds, and a group keeps its id as it grows") {
  const Json report = Ask({"report"});
  const Json group = GroupOf("a000");
  CHECK(report["new_groups"] == Ask({"groups"})["groups"]);
  CHECK(report["new_groups"].size() == 2);
  CHECK(group["design"].is_null());
  CHECK(group["sherds"].size() == 8);
  CHECK(report["links"] == Ask({"proposals", "--links"})["proposals"]);
  REQUIRE(report["links"].size() >= 7);
  for (const Json& link : report["links"])
    CHECK(link["object"].get<std::string>()[0] == link["other"].get<std::string>()[0]);
  Ask({"confirm", report["links"][0]["object"], report["links"][0]["other"]});
  CHECK(Ask({"proposals", "--links"})["total"] == report["links"].size() - 1);

  Add(*this, 0, "c", 2);
  CHECK_HAS(Run({"groups"}).err, "have not been grouped yet: 2");
  const Json second = Ask({"reindex"});
  CHECK(second["new_groups"].empty());
  CHECK(Each(second["grown_groups"], "id") == Texts{group["id"]});
  CHECK(GroupOf("c001")["id"] == group["id"]);
  Ask({"reindex", "--all"});
  CHECK(GroupOf("c001")["id"] == group["id"]);

  Ask({"design", "add", Write("d0.png", DesignFile(0).bytes), "--mm-per-px", "0.25"});
  Ask({"reindex"});
  CHECK(GroupOf("a000")["id"] == group["id"]);
  CHECK(GroupOf("a000")["design"] == "d0");
  CHECK(Ask({"groups", "--undrawn"})["total"] == 1);
}

TEST_CASE_FIXTURE(UndrawnFixture, "a group's links are proposed again when its features change") {
  const auto count_links = [&] {
    Ask({"reindex"});
    return std::ranges::count_if(Ask({"proposals", "--links"})["proposals"], [](const Json& it) {
      return it["object"].get<std::string>()[0] == 'a';
    });
  };
  REQUIRE(count_links() == 7);
  Ask({"set", "a000", "--kind", "sherd"});
  CHECK(count_links() == 7);
}

TEST_CASE_FIXTURE(UndrawnFixture,
                  "decisions and holds bind the groups at once, and through a reindex") {
  Ask({"reject", "a000", "a001"});
  Ask({"confirm", "a002", "b000"});
  Ask({"hold", "a003"});
  for (int night = 0; night < 2; ++night) {
    CHECK(GroupOf("a000") != GroupOf("a001"));
    CHECK(GroupOf("a002") == GroupOf("b000"));
    CHECK(!GroupOf("a002").is_null());
    CHECK(GroupOf("a003").is_null());
    CHECK(Run({"report", "--json"}).out.find("a003") == std::string::npos);
    Ask({"reindex", "--all"});
  }
}

TEST_CASE("nine in ten of the sherds that are placed lie within 2 mm of the truth") {
  const Scratch scratch;
  ArchiveFolder::Create(scratch.path());
  Context context(scratch.path(), Archive::Access::kWrite, AllCores());
  PlacementCounts counts;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const SimulatedDesign design = SimulateDesign(seed);
    const SimulatedFaces faces =
        AddSimulatedSherds(context, design, fmt::format("{}-", seed), 10, seed, FaceOptions());
    const ReconstructRequest request{.sherds = ListIds(faces), .pictures = true};
    const ReconstructResult result = ReconstructDesign(context, request);
    CountPlacements(result, design, faces, counts);
    CHECK(Json(ReconstructDesign(context.With({.threads = 1}), request)) == Json(result));
  }
  CHECK(counts.placed >= 32);
  CHECK(10 * (counts.exact + counts.symmetric) >= 9 * counts.placed);
}

TEST_CASE_FIXTURE(UndrawnFixture,
                  "a saved reconstruction identifies other sherds, and its own are no evidence") {
  const Json saved = Save();
  CHECK(saved["placed"].size() == 8);
  CHECK(saved["pictures"].size() == 5);
  Add(*this, 0, "c", 1);
  const Json report = Ask({"reindex", "--all"});
  CHECK(Each(report["proposals"], "object") == Texts{"c000"});
  const Json other = Ask({"identify", "c000"});
  CHECK(other["verdict"] == "match");
  CHECK(other["hits"][0]["is_own_sherd"] == false);
  const Json own = Ask({"identify", saved["placed"][0]["object"]});
  CHECK(own["verdict"] == "none");
  CHECK(own["hits"][0]["is_own_sherd"] == true);
  for (const char* axis : {"x_mm", "y_mm"})
    CHECK(std::abs(own["hits"][0]["pose"][axis].get<double>() -
                   saved["placed"][0]["pose"][axis].get<double>()) < 1);
  CHECK(Ask({"design", "list"})["designs"][0]["is_reconstructed"] == true);
  CHECK(Sources() == Each(saved["placed"], "object"));
  CHECK(GroupOf("c000")["design"] == "rebuilt");

  // Both files carry their scale, and the true drawing is found from them.
  Ask({"design", "add", Write("d0.png", DesignFile(0).bytes), Write("d1.png", DesignFile(1).bytes),
       "--mm-per-px", "0.25"});
  for (const char* name : {"out/rebuilt-drawing.png", "out/rebuilt-drawing.svg"}) {
    const Json hit = Ask({"find", Write(name, ReadFile(*this / name)), "--designs", "--among", "d0",
                          "--among", "d1"})["hits"][0];
    CHECK(hit["design"] == "d0");
    CHECK(hit["pose"]["scale"].get<double>() == doctest::Approx(1).epsilon(0.03));
  }
  Ask({"remove", "rebuilt"});
  Ask({"hold", "a000"});
  CHECK(Ask({"check"})["ok"] == true);
}

TEST_CASE_FIXTURE(UndrawnFixture,
                  "holding or removing a sherd takes its share out of a reconstruction") {
  std::ignore = Save();
  const cv::Mat1b whole = Drawing();
  const fs::path first_file = StoredDrawing();
  Ask({"hold", "a000", "a001", "a002", "a003", "a004", "a005"});
  CHECK(Sources().size() == 2);
  CHECK(CountKnown(Drawing()) < 0.8 * CountKnown(whole));
  CHECK(!fs::exists(first_file));
  CHECK(Ask({"show", "rebuilt"})["earlier"].empty());
  Ask({"hold", "a006", "a007"});
  CHECK(Ask({"design", "list"})["total"] == 0);
  Ask({"hold", "--release", "a000", "a001", "a002", "a003", "a004", "a005", "a006", "a007"});
  CHECK(cv::countNonZero(Drawing() != whole) < 0.1 * CountKnown(whole));

  const fs::path second_file = StoredDrawing();
  Ask({"remove", "a000"});
  CHECK(Sources().size() == 7);
  CHECK(!fs::exists(second_file));
  CHECK(Ask({"check"})["ok"] == true);
  Ask({"remove", "a001", "a002", "a003", "a004", "a005", "a006", "a007"});
  CHECK(Run({"remove", "design:rebuilt"}).status == 1);
  CHECK(Ask({"check"})["ok"] == true);
}

TEST_CASE_FIXTURE(UndrawnFixture,
                  "a retouched drawing gives way while one of its sherds is on hold") {
  std::ignore = Save();
  cv::Mat1b retouched = Drawing();
  retouched(cv::Rect(100, 100, 100, 20)) = 0;
  Ask({"design", "add", Write("rebuilt.png", EncodeScaledPng(retouched, 0.125)), "--replace"});
  Ask({"reindex"});
  CHECK(Ask({"show", "rebuilt"})["reconstruction"]["is_retouched"] == true);
  Ask({"hold", "a000"});
  CHECK(Ask({"show", "rebuilt"})["reconstruction"]["is_retouched"] == false);
  {
    const Context context(*this / "archive", Archive::Access::kRead, {});
    CHECK(ErrorOf([&] { std::ignore = DownloadOriginal(context, {"rebuilt", 1}); }).kind() ==
          ErrorKind::kForbidden);
  }
  Ask({"hold", "--release", "a000"});
  CHECK(cv::countNonZero(Drawing() != retouched) == 0);
  Ask({"hold", "a001"});
  CHECK(Ask({"show", "rebuilt"})["reconstruction"]["is_retouched"] == false);
  CHECK(Ask({"check"})["ok"] == true);
}

TEST_CASE_FIXTURE(
    UndrawnFixture,
    "sherds that cannot be pieced together get a clear answer, and nothing is saved") {
  const Finished apart = Run({"reconstruct", "a000", "b000", "--json"});
  CHECK(apart.status == 1);
  CHECK(Each(apart.Parsed()["left_out"], "object") == Texts{"a000", "b000"});
  CHECK_HAS(Run({"reconstruct", "a000", "b000", "--save", "x"}).err, "nothing was saved");
  CHECK_HAS(Run({"reconstruct", "a000", "a000"}).err, "two or more sherds");
  CHECK_HAS(Run({"reconstruct", "group:g0"}).err, "no group g0");
  CHECK(Ask({"design", "list"})["total"] == 0);
  std::ignore = Save();
  CHECK_HAS(Run({"reconstruct", "b000", "b001", "--save", "rebuilt"}).err, "choose another name");

  Texts words{"reconstruct"};
  {
    Context context(*this / "archive", Archive::Access::kWrite, {});
    std::vector<RecordWrite> copies(kMaxSherdsToReconstruct + 1,
                                    {context.archive().Find(Collection::kObjects, "a000").value()});
    for (RecordWrite& copy : copies) {
      copy.record.key = 0;
      copy.record.id = words.emplace_back(fmt::format("copy{}", words.size()));
    }
    context.archive().Store(copies);
  }
  CHECK_HAS(Run(words).err, "at most 250 sherds");
}

TEST_CASE_FIXTURE(CachedFixture,
                  "a drawing that duplicates a stored one is named, found and decided on") {
  cv::Mat1b turned;
  cv::rotate(SimulateDesign(1).drawing, turned, cv::ROTATE_90_CLOCKWISE);
  CHECK_HAS(
      Run({"design", "add", Write("turned.png", EncodePng(turned)), "--mm-per-px", "0.25"}).err,
      "the same design as d1");
  const Finished other =
      Run({"design", "add", Write("d7.png", DesignFile(7).bytes), "--mm-per-px", "0.25"});
  CHECK(other.status == 0);
  CHECK(other.err.find("the same design") == std::string::npos);
  const Json found = Ask({"find", "d1", "--designs", "--out", "out"});
  CHECK(found["verdict"] == "match");
  CHECK(found["hits"][0]["design"] == "turned");
  CHECK(found["hits"][0]["pose"]["turn_deg"].get<double>() == doctest::Approx(90).epsilon(0.01));
  CHECK(found["hits"][1]["verdict"] != "match");
  CHECK(Ask({"confirm", "d1", "turned"})["pose"] == found["hits"][0]["pose"]);
  Ask({"reject", "d1", "turned"});
  CHECK(Ask({"find", "d1", "--designs"})["hits"][0]["verdict"] == "none");
  CHECK(Run({"find", "s1", "--designs"}).status == 1);
}

}  // namespace ostraca
