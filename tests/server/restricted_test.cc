// Each way by which what is held, removed or withheld could get out.

#include "io/writers.h"
#include "store/disk/keys.h"
#include "store/feature_indexes.h"
#include "store/index/index_manifest.h"
#include "store/index/index_segment.h"
#include "tests/support/daemon.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

// `secret` is a sherd and `secret-relief` a relief, and all that can name them does.
struct Entangled : CachedFixture {
  Entangled() {
    Ask({"rename", "s1", "secret"});
    Ask({"add", Write("secret-relief.ply", SmallRelief(1).bytes), "--kind", "relief"});
    Ask({"catalog", "import",
         Write("c.csv", AsBytes("id,site,context\nsecret,9TF2,qxzburial\ns0,9TF2,pit"))});
    // What an import overwrote is kept for `catalog undo`.
    Ask({"catalog", "import", Write("d.csv", AsBytes("id,context\nsecret,qxzburial 2"))});
    Ask({"reindex"});
    Ask({"confirm", "secret", "s0", "--relation", "vessel"});
    Ask({"region", "save", "open", "r0", "--at=12,12,0", "--radius", "8"});
    Ask({"region", "save", "secret-motif", "secret-relief", "--at=12,12,0", "--radius", "8"});
    Ask({"reject", "region:open", "region:secret-motif"});
  }

  // All that the API says of the collection.
  [[nodiscard]] std::vector<Json> Everything() const {
    std::vector<Json> all;
    for (const char* target : {"/api/objects", "/api/objects?where=site%3D9TF2", "/api/objects/s0",
                               "/api/catalog", "/api/decisions", "/api/regions", "/api/report",
                               "/api/proposals", "/api/browse", "/api/browse?text=qxz"})
      all.push_back(daemon.Read(target));
    for (const char* target : {"/api/catalog.csv", "/api/decisions.csv", "/api/browse.csv"})
      all.emplace_back(daemon.Get(target).body);
    for (const char* name : {"d1", "s0"}) all.push_back(daemon.Ask("/api/find", About(name)));
    Json marking = About("region:open");
    marking["options"]["top"] = 30;
    all.push_back(daemon.Ask("/api/similar", marking));
    return all;
  }

  void CheckOutOfSight() const {
    for (const Json& answer : Everything())
      CHECK_MESSAGE(answer.dump().find("secret") == std::string::npos, answer);
    for (const char* target :
         {"/api/objects/secret", "/api/pictures/secret", "/api/originals/secret",
          "/api/decisions?name=secret", "/api/thumbnails/secret", "/api/meshes/secret-relief"})
      CHECK(daemon.Get(target).status == 404);
    CHECK(daemon.Post("/api/identify", About("secret")).status == 404);
    CHECK(Each(daemon.Read("/api/catalog/values?column=context")["values"], "value") ==
          Texts{"pit"});
    CHECK(daemon.Post("/api/pattern", {{"name", "secret"}}).status == 404);
    CHECK(daemon.Post("/api/segment", {{"name", "secret"}}).status == 404);
    CHECK(daemon.Post("/api/similar", About("region:secret-motif")).status == 404);
    const Json secret{{"name", "region:secret-motif"}};
    CHECK(daemon.Post("/api/compare", {{"first", secret}, {"second", secret}}).status == 404);
    CHECK(daemon.Post("/api/find", {{"subject", {{"name", "d1"}}}, {"among", {"secret"}}}).status ==
          404);
    CHECK(daemon.Read("/api/status")["sherds"] == 2);
    CHECK(Run({"show", "secret"}).status == 1);
  }

  Daemon daemon{*this};
};

}  // namespace

TEST_CASE_FIXTURE(
    Entangled, "what is held is absent from everything, is not processed, and comes back whole") {
  const std::vector<Json> before = Everything();
  for (const Json& answer : before) CHECK_HAS(answer.dump(), "secret");
  const std::string job =
      daemon.With({{"Prefer", "respond-async"}}).Post("/api/find", About("d1")).Parsed()["id"];
  REQUIRE(daemon.Read("/api/jobs/" + job + "?wait=60")["state"] == "done");

  CHECK(Ask({"hold", "secret", "secret-relief", "--note", "awaiting consultation"})["records"]
            .size() == 2);
  CheckOutOfSight();
  CHECK(daemon.Get("/api/jobs/" + job + "/result").status == 409);
  CHECK(Ask({"add", "scans"})["held"] == 1);
  CHECK_HAS(Run({"add", "scans/s1.ply"}).err, "on hold");
  CHECK(Run({"add", Write("secret.ply", SherdFile(4).bytes), "--replace"}).status == 1);
  CHECK(Run({"rename", "s2", "secret"}).status == 1);
  CHECK(Run({"set", "secret", "--flip"}).status == 1);
  CHECK(Ask({"check"})["ok"] == true);
  CHECK(Ask({"hold"})["holds"][0]["note"] == "awaiting consultation");

  SUBCASE("reindex") { CHECK(Ask({"reindex", "--all"})["renewed"] == 6); }
  SUBCASE("release") {
    Ask({"hold", "--release", "secret", "secret-relief"});
    const std::vector<Json> after = Everything();
    CHECK(std::equal(before.begin(), before.end() - 1, after.begin()));
    CHECK_HAS(after.back().dump(), "secret-relief");
  }
}

TEST_CASE_FIXTURE(Entangled, "remove leaves nothing in any file of the archive") {
  // What earlier extractions left behind has to go too.
  std::vector<std::uint64_t> serials;
  Texts traces{"secret", "qxzburial", std::string(AsText(SherdFile(1).bytes).substr(5000, 200))};
  for (const char* units : {"cm", "mm"}) {
    const Archive archive(*this / "archive", Archive::Access::kRead);
    serials.push_back(archive.Find(Collection::kObjects, "secret-relief")->serial);
    serials.push_back(archive.Find(Collection::kObjects, "secret")->serial);
    // Bytes that do not compress lie in the tables as they are.
    const std::string stored =
        archive.database()
            .Get(ColumnFamily::kDerived, keys::OfFeatures(serials.back(), "ridges"))
            .value();
    traces.push_back(stored.substr(stored.size() / 2, 24));
    Ask({"set", "secret-relief", "--units", units});
  }
  for (const std::string& trace : traces)
    REQUIRE_FALSE(FindFilesContaining(*this / "archive", trace).empty());
  SUBCASE("held first") { Ask({"hold", "secret-relief"}); }
  SUBCASE("straight away") {}

  CHECK_HAS(Run({"remove", "secret", "secret-relief"}).out, "Backups keep their copies");
  if (!Ask({"hold"})["holds"].empty()) {
    // The hold itself stays, and names its id.
    CHECK(Ask({"hold"})["holds"][0]["id"] == "secret-relief");
    traces.erase(traces.begin());
  }
  for (const std::string& trace : traces)
    CHECK(FindFilesContaining(*this / "archive", trace) == Texts());
  const Archive archive(*this / "archive", Archive::Access::kRead);
  for (const IndexSpec& spec : ListIndexes(Collection::kObjects)) {
    const FileStore files = SegmentFiles(archive.folder(), spec.name);
    for (const std::string& name : files.List()) {
      for (const auto& [serial, count] : IndexSegment(files.Get(name).value()).CountsBySerial())
        CHECK(archive.ListLive(spec.kind, spec.artefact, serial - 1).at(0).serial == serial);
    }
  }
  CheckOutOfSight();
  CHECK(Each(Ask({"decisions"})["decisions"], "first") == Texts{"(removed)", "region:open"});
  CHECK(Holder(*this, daemon, "visitor").Get("/api/decisions").Parsed()["total"] == 0);
  CHECK(Ask({"check"})["ok"] == true);
}

TEST_CASE_FIXTURE(CliFixture, "a tray gives nothing away of a sherd that is held or removed") {
  const Daemon daemon(*this);
  Write("tray.ply", EncodePly(SimulatedTray(3, true)));
  std::string numbers;
  for (int i = 0; i < 3000; ++i) numbers += fmt::format("{}\n", i);
  Write("vertices.txt", AsBytes(numbers));
  const auto check_withheld = [&] {
    CHECK(daemon.Get("/api/originals/tray-1").status == 403);
    const Json shown = Ask({"show", "tray-1"});
    CHECK(shown["tray"] == Json{"tray-1", "tray-3"});
    CHECK(shown["stored_at"] == "");
    CHECK_HAS(Run({"similar", "tray-1", "--vertices", "vertices.txt"}).err, "on hold or removed");
    CHECK_HAS(Run({"set", "tray-1", "--outline", "40,-30 100,-30 100,30 40,30"}).err,
              "on hold or removed");
  };
  Ask({"hold", "tray-2"});
  CHECK(Each(Ask({"add", "tray.ply"})["files"][0]["objects"], "id") == Texts{"tray-1", "tray-3"});
  check_withheld();
  const std::string without = daemon.Get("/api/pictures/tray-1?of=tray").body;
  CHECK(Ask({"set", "tray-1", "--units", "mm"})["objects"].size() == 2);

  Ask({"hold", "--release", "tray-2"});
  CHECK(daemon.Get("/api/originals/tray-1").status == 200);
  CHECK(daemon.Get("/api/pictures/tray-1?of=tray").body != without);
  CHECK(Ask({"find", "tray-1"})["hits"].size() == 2);
  CHECK(Ask({"hold", "tray"})["records"].size() == 3);
  CHECK(Ask({"hold", "--release", "tray"})["records"].size() == 3);

  Ask({"remove", "tray-2"});
  check_withheld();
  CHECK(daemon.Get("/api/pictures/tray-1?of=tray").body == without);
  Ask({"add",
       Write("new/tray.ply",
             EncodePly(Moved(SimulatedTray(2, true), cv::Matx33d::eye(), {1, 0, 0}))),
       "--replace"});
  CHECK(Each(Ask({"list"})["objects"], "id") == Texts{"tray-1", "tray-3"});
  for (const char* version : {"1", "2"})
    CHECK(daemon.Get(std::string("/api/originals/tray-1?version=") + version).status == 403);
}

TEST_CASE_FIXTURE(CliFixture,
                  "nor of one that was scanned again on its own before it was removed") {
  Ask({"add", Write("tray.ply", EncodePly(SimulatedTray(2, true)))});
  Ask({"add", Write("tray-2.ply", SherdFile(1).bytes), "--replace"});
  Ask({"remove", "tray-2"});
  CHECK(Daemon(*this).Get("/api/originals/tray-1").status == 403);
}

TEST_CASE_FIXTURE(CliFixture, "a hold waits for a drawing as for a scan") {
  Ask({"hold", "d1"});
  const Texts adding{"design", "add", Write("d1.png", DesignFile(1).bytes), "--mm-per-px", "0.25"};
  CHECK_HAS(Run(adding).err, "on hold");
  Ask({"hold", "--release", "d1"});
  CHECK(Ask(adding)["added"] == 1);
  CHECK(Ask({"hold"})["holds"].empty());
}

}  // namespace ostraca
