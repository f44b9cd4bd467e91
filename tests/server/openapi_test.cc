// The API as its description and its manual present it.

#include "io/readers.h"
#include "tests/support/daemon.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {

TEST_CASE_FIXTURE(
    CachedFixture,
    "the description names its schemas, and gives their required members and bounds") {
  const Daemon daemon(*this);
  const Json api = daemon.Read("/api/openapi.json");
  const Json& named = api["components"]["schemas"];
  CHECK(
      api.at(
          "/paths/~1api~1find/post/requestBody/content/application~1json/schema/$ref"_json_pointer) ==
      "#/components/schemas/SearchRequest");
  CHECK(named["SearchRequest"]["required"] == Json{"subject"});
  CHECK(named["SimilarOptions"]["properties"]["top"] ==
        Json{{"type", "integer"}, {"minimum", 1}, {"maximum", 1000}, {"default", 10}});
  CHECK_HAS(named["PatternResult"]["properties"]["heights"]["description"], "signed 16-bit");
  // The bounds that it gives are those that hold.
  for (const auto& [top, status] : {std::pair(1000, 200), {1001, 400}})
    CHECK(daemon
              .Post("/api/similar", {{"subject", {{"name", "r0"}}},
                                     {"at", {{12, 12, 0}}},
                                     {"radius", 8},
                                     {"within", {"r0"}},
                                     {"options", {{"top", top}}}})
              .status == status);
}

TEST_CASE_FIXTURE(CachedFixture, "an answer has all that the command's JSON has") {
  Ask({"catalog", "import", Write("c.csv", AsBytes("id,site\ns0,A\n"))});
  Ask({"region", "save", "left", "r0", "--at=12,12,0.5", "--radius", "8"});
  Ask({"reindex"});
  const Daemon daemon(*this);
  const Json file{{"name", "s0.ply"}, {"bytes", ToBase64(SherdFile(0).bytes)}};
  const std::vector<std::pair<Texts, Json>> pairs{
      {{"identify", "s0"}, daemon.Ask("/api/identify", About("s0"))},
      {{"find", "d0"}, daemon.Ask("/api/find", About("d0"))},
      {{"similar", "left"}, daemon.Ask("/api/similar", About("left"))},
      {{"compare", "s0", "s1"},
       daemon.Ask("/api/compare", {{"first", {{"name", "s0"}}}, {"second", {{"name", "s1"}}}})},
      {{"show", "s0"}, daemon.Read("/api/objects/s0")},
      {{"add", "scans/s0.ply"}, daemon.Ask("/api/add", {{"files", {{{"file", file}}}}})},
      {{"design", "list"}, daemon.Read("/api/designs")},
      {{"proposals"}, daemon.Read("/api/proposals")},
      {{"table", "--by", "site"}, daemon.Read("/api/table?by=site")},
      {{"status"}, daemon.Read("/api/status")},
      {{"report"}, daemon.Read("/api/report")}};
  for (const auto& [words, answer] : pairs) {
    INFO(words[0]);
    for (const Json& change : Json::diff(answer, Ask(words)))
      CHECK_MESSAGE(change["op"] != "add", change.dump());
  }
}

TEST_CASE_FIXTURE(CachedFixture, "a mesh is in metres once its units are known") {
  const Daemon daemon(*this);
  const auto width = [&] {
    const RawSurface mesh = ReadSurface({"r0.glb", ToBytes(daemon.Get("/api/meshes/r0").body)});
    const auto [low, high] = std::ranges::minmax(mesh.points);
    return high[0] - low[0];
  };
  CHECK(width() == doctest::Approx(48).epsilon(0.02));
  Ask({"set", "r0", "--units", "cm"});
  CHECK(100 * width() == doctest::Approx(48).epsilon(0.02));
}

TEST_CASE_FIXTURE(CachedFixture, "the manual's Python example runs") {
  const std::string page = Read(OSTRACA_DOCS "/api.md");
  const std::size_t start = page.find("```python\n") + 10;
  Write("example.py", AsBytes(page.substr(start, page.find("```", start) - start)));
  Write("found.ply", SherdFile(1, 1).bytes);
  const Daemon daemon(*this);
  const std::string token = Ask({"token", "add", "script", "--edit"})["token"];
  const Finished finished = Shell(fmt::format(
      "OSTRACA_URL=http://127.0.0.1:{} OSTRACA_TOKEN={} /usr/bin/python3 example.py found.ply",
      daemon.port, token));
  CHECK_MESSAGE(finished.out.starts_with("1 d1 match\n"), finished.out, finished.err);
  CHECK(Read("found-d1.pdf").starts_with("%PDF"));
}

}  // namespace ostraca
