// The HTTP API, through a running daemon.

#include <set>
#include <thread>

#include "base/schema.h"
#include "base/text.h"
#include "io/writers.h"
#include "tests/support/daemon.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

std::string Text(const Bytes& bytes) { return std::string(AsText(bytes)); }

// Puts each named schema in the place of the references to it.
// NOLINTNEXTLINE(misc-no-recursion)
Json Resolve(Json part, const Json& whole) {
  if (part.contains("anyOf")) return schema::OrNull(Resolve(part["anyOf"][0], whole));
  if (part.contains("$ref"))
    return Resolve(whole.at(Json::json_pointer(part["$ref"].get<std::string>().substr(1))), whole);
  if (!part.is_structured()) return part;
  for (Json& member : part) member = Resolve(member, whole);
  return part;
}

// Holds each request and each answer to the served description, and remembers which it has seen.
class ContractChecker {
 public:
  explicit ContractChecker(const Daemon& daemon)
      : daemon_(daemon), description_(daemon.Read("/api/openapi.json")) {}

  Json Call(const std::string& method, const std::string& path, const std::string& slot = {},
            const Json& body = {}, const std::string& query = {}) {
    INFO(method, " ", path);
    const Json described =
        Resolve(description_.at("paths").at(path).at(AsciiLower(method)), description_);
    seen_.insert(described["operationId"].get<std::string>());
    std::string target = path;
    if (const std::size_t open = path.find('{'); open != std::string::npos)
      target.replace(open, path.find('}') + 1 - open, slot);
    if (body.is_object())
      ValidateSchema(body,
                     described.at("requestBody").at("content").at("application/json")["schema"]);
    const Reply reply = daemon_.Send(method, target + query,
                                     body.is_string() ? body.get<std::string>()
                                     : body.is_null() ? ""
                                                      : ToText(body));
    REQUIRE_MESSAGE(reply.status == 200, reply.body);
    const auto content = described["responses"]["200"]["content"].begin();
    CHECK_HAS(reply.head, "Content-Type: " + content.key());
    if (content.key() != "application/json") return reply.body;
    if (content->at("schema").contains("properties"))
      CHECK_NOTHROW(ValidateSchema(reply.Parsed(), content->at("schema")));
    return reply.Parsed();
  }

  void CheckNoneIsLeftOut() const {
    for (const Json& path : description_["paths"]) {
      for (const Json& described : path)
        CHECK_MESSAGE(seen_.contains(described["operationId"].get<std::string>()),
                      described["summary"]);
    }
  }

 private:
  const Daemon& daemon_;
  Json description_;
  std::set<std::string> seen_;
};

Json SherdAsJson() { return {{"name", "s0.ply"}, {"bytes", ToBase64(SherdFile(0).bytes)}}; }

void CheckAddingAndEditing(ContractChecker& api) {
  CHECK(api.Call("GET", "/health")["status"] == "ok");
  CHECK(api.Call("GET", "/api/openapi.json")["openapi"] == "3.1.0");
  CHECK(api.Call("POST", "/api/objects", "", Text(SherdFile(3).bytes),
                 "?name=Site+A%2Fs3.ply&units=mm")["outcome"] == "added");
  CHECK(api.Call("POST", "/api/designs", "", Text(DesignFile(3).bytes),
                 "?name=d3.png&mm_per_px=0.25")["outcome"] == "added");
  CHECK(api.Call("POST", "/api/add", "",
                 {{"files", {{{"file", SherdAsJson()}}}}})["files"][0]["outcome"] == "unchanged");
  CHECK(api.Call("GET", "/api/objects")["objects"][0]["id"] == "Site A/s3");
  CHECK(api.Call("GET", "/api/designs")["total"] == 4);
  CHECK(api.Call("GET", "/api/objects/{name}", "Site%20A/s3")["summary"]["scale_basis"] ==
        "stated");
  CHECK(api.Call("GET", "/api/designs/{name}", "d3", {}, "?pictures=true")["pictures"].size() == 2);
  CHECK(api.Call("PATCH", "/api/objects/{name}", "r0",
                 {{"changes", {{"units", "cm"}}}})["objects"][0]["units"] == "cm");
  CHECK(api.Call("PATCH", "/api/designs/{name}", "d3",
                 {{"changes", {{"approximate_scale", true}}}})["objects"][0]["approximate_scale"] ==
        true);
  CHECK(api.Call("POST", "/api/rename", "",
                 {{"name", "Site A/s3"}, {"new_id", "s3"}})["objects"][0]["id"] == "s3");
}

void CheckPicturesAndDownloads(ContractChecker& api) {
  CHECK(api.Call("GET", "/api/pictures/{name}", "s3", {}, "?of=curves")
            .get<std::string>()
            .starts_with("\x89PNG"));
  for (const char* name : {"s3", "d3", "r0"})
    CHECK(
        api.Call("GET", "/api/thumbnails/{name}", name).get<std::string>().starts_with("\x89PNG"));
  CHECK(api.Call("GET", "/api/meshes/{name}", "r0").get<std::string>().starts_with("glTF"));
  const Json pattern = api.Call("POST", "/api/pattern", "", {{"file", SherdAsJson()}});
  CHECK(FromBase64(pattern["heights"]).size() ==
        2 * pattern["columns"].get<std::size_t>() * pattern["rows"].get<std::size_t>());
  CHECK(api.Call("GET", "/api/originals/{name}", "s3") == Text(SherdFile(3).bytes));
}

void CheckCatalog(ContractChecker& api) {
  CHECK(api.Call("POST", "/api/catalog", "", "id,site\ns1,9TF2\ns9,9TF2")["unmatched"][0]["id"] ==
        "s9");
  CHECK(
      api.Call("POST", "/api/catalog", "", "id,ware\ns1,plain", "?open=ware")["withheld"].empty());
  CHECK(api.Call("POST", "/api/catalog/columns", "",
                 {{"withhold", {"ware"}}})["columns"][1]["open"] == false);
  CHECK(api.Call("POST", "/api/catalog/undo")["changed"] == 1);
  CHECK(api.Call("GET", "/api/catalog/columns")["waiting_rows"] == 1);
  CHECK(api.Call("GET", "/api/catalog", "", {}, "?where=site%3D9TF2")["rows"][0]["id"] == "s1");
  CHECK_HAS(api.Call("GET", "/api/catalog.csv"), "s1,9TF2");
  CHECK(api.Call("GET", "/api/catalog/values", "", {}, "?column=Site")["values"] ==
        Json{{{"value", "9TF2"}, {"count", 1}}});
  CHECK(api.Call("GET", "/api/browse")["reliefs"] == Json{"r0"});
  CHECK(api.Call("GET", "/api/browse", "", {}, "?text=tf2+S")["sherds"] == Json{"s1"});
  CHECK_HAS(api.Call("GET", "/api/browse.csv", "", {}, "?text=1"), "s1,9TF2\r\ndesign:d1,\r\n");
}

void CheckProposalsAndDecisions(ContractChecker& api) {
  CHECK(api.Call("POST", "/api/reindex")["proposals"].size() == 4);
  CHECK(api.Call("POST", "/api/decisions", "", {{"first", "s3"}, {"second", "d3"}})["ruling"] ==
        "confirmed");
  CHECK(api.Call("GET", "/api/decisions")["total"] == 1);
  CHECK_HAS(api.Call("GET", "/api/decisions.csv"), "object:s3,design:d3");
  CHECK(api.Call("GET", "/api/report")["new_designs"].size() == 4);
  CHECK(api.Call("GET", "/api/proposals")["total"] == 3);
}

void CheckTablesAndBags(ContractChecker& api) {
  CHECK(api.Call("GET", "/api/table", "", {}, "?by=site")["total"] == 4);
  CHECK_HAS(api.Call("GET", "/api/table.csv", "", {}, "?by=site"), "d1,,9TF2,0,1");
  CHECK_HAS(api.Call("GET", "/api/table-sherds.csv", "", {}, "?by=site"), "s3,d3,,confirmed");
  CHECK(api.Call("GET", "/api/links", "", {}, "?by=site")["places"][0]["value"] == "9TF2");
  CHECK_HAS(api.Call("GET", "/api/links.csv", "", {}, "?by=site"), "first,second");
  CHECK_HAS(api.Call("GET", "/api/links.graphml", "", {}, "?by=site"), "9TF2");
  CHECK(api.Call("GET", "/api/bag")["decisions"] == 1);
  CHECK(api.Call("POST", "/api/bag", "", api.Call("GET", "/api/bag.zip"))["known"] == 9);
}

void CheckGroups(ContractChecker& api) {
  api.Call("POST", "/api/objects", "", Text(EncodeXyz(ClearSherd(0, 0).surface)),
           "?name=again.xyz");
  api.Call("POST", "/api/decisions", "", {{"first", "again"}, {"second", "s0"}});
  const Json group = api.Call("GET", "/api/groups")["groups"].at(0);
  const Json request{{"sherds", {"group:" + group["id"].get<std::string>()}},
                     {"pictures", true},
                     {"outlines", true},
                     {"candidates", true}};
  CHECK(api.Call("POST", "/api/reconstruct", "", request)["placed"].size() == 2);
  CHECK(api.Call("POST", "/api/reconstructions", "",
                 {{"name", "rebuilt"}, {"reconstruction", request}})["saved"] == "rebuilt");
  CHECK(api.Call("GET", "/api/designs/{name}", "rebuilt")["reconstruction"]["sherds"].size() == 2);
  api.Call("POST", "/api/decisions", "",
           {{"first", "again"}, {"second", "s0"}, {"ruling", "withdrawn"}});
  api.Call("POST", "/api/remove", "", {{"names", {"again", "rebuilt"}}});
}

void CheckSearches(ContractChecker& api, const Daemon& daemon) {
  CHECK(api.Call("POST", "/api/identify", "", About("s3"))["hits"][0]["decisions"][0]["by"] ==
        "unnamed");
  CHECK(api.Call("POST", "/api/find", "",
                 {{"subject", {{"file", SherdAsJson()}}},
                  {"pictures", true},
                  {"laid", true}})["hits"][0]["object"] == "s0");
  CHECK(api.Call(
            "POST", "/api/regions", "",
            {{"name", "left"}, {"object", "r0"}, {"at", {{12, 12, 0}}}, {"radius", 8}})["total"] ==
        1);
  CHECK(api.Call("POST", "/api/similar", "", About("region:left"))["hits"][0]["object"] == "r0");
  Json upright = About("region:left");
  upright.update({{"thumbnails", true}, {"up", {0, 1, 0}}});
  const Json pictured = api.Call("POST", "/api/similar", "", upright);
  CHECK(pictured["hits"][0]["thumbnail"]["mm_per_px"] > 0);
  upright["up"] = {1, 0, 0};
  CHECK(daemon.Ask("/api/similar", upright)["marked"]["thumbnail"] !=
        pictured["marked"]["thumbnail"]);
  const Json pair{{"first", {{"name", "region:left"}}},
                  {"second", {{"name", "r0"}, {"at", {{36, 12, 0}}}, {"radius", 8}}},
                  {"views", true}};
  const Json compared = api.Call("POST", "/api/compare", "", pair);
  CHECK(compared["verdict"] == "match");
  CHECK(compared["views"].size() == 1);
  CHECK(api.Call("GET", "/api/regions")["regions"][0]["name"] == "left");
  CHECK(api.Call("DELETE", "/api/regions/{name}", "left")["total"] == 1);
  CHECK(api.Call("POST", "/api/segment", "", {{"name", "s0"}})["pictures"].size() == 3);
  const Json labels{{"name", "labels.csv"}, {"bytes", ToBase64(AsBytes("id,design\ns0,d0"))}};
  CHECK(api.Call("POST", "/api/evaluate", "", {{"labels", labels}})["search"]["map"] == 1);
  CHECK(api.Call("PUT", "/api/weights", "", {{"shipped", true}}) ==
        api.Call("GET", "/api/weights"));
}

void CheckHoldsAndRemoval(ContractChecker& api) {
  CHECK(api.Call("POST", "/api/holds", "", {{"names", {"later"}}})["records"].empty());
  CHECK(api.Call("GET", "/api/holds")["holds"][0]["id"] == "later");
  CHECK(api.Call("POST", "/api/release", "", {{"names", {"later"}}})["holds"].size() == 2);
  CHECK(api.Call("DELETE", "/api/objects/{name}", "s3")["removed"][0] == "s3");
  CHECK(api.Call("DELETE", "/api/designs/{name}", "d3")["removed"][0] == "d3");
  CHECK(api.Call("POST", "/api/remove", "", {{"names", {"s2", "d2"}}})["removed"].size() == 2);
}

void CheckCompanionsAndUpkeep(ContractChecker& api, const Daemon& daemon) {
  std::string textured = Text(SmallRelief(1).bytes);
  textured.insert(textured.find("element"), "comment TextureFile a.jpg\n");
  CHECK(daemon.Send("POST", "/api/objects?name=r1.ply", textured)
            .Parsed()["objects"][0]["missing_companions"] == Json{"a.jpg"});
  CHECK(api.Call("POST", "/api/companions/{name}", "r1", "colours",
                 "?companion=a.jpg")["objects"][0]["missing_companions"]
            .empty());
  CHECK(daemon.Send("POST", "/api/companions/r1?companion=b.jpg", "colours").status == 409);
  CHECK(api.Call("POST", "/api/check")["ok"] == true);
  CHECK(api.Call("POST", "/api/backup")["records"] == 6);
  CHECK(api.Call("GET", "/api/status")["daemon"]["next_backup"].is_string());
}

void CheckJobs(ContractChecker& api, const Daemon& daemon) {
  const Reply started =
      daemon.With({{"Prefer", "respond-async"}}).Post("/api/identify", About("s1"));
  REQUIRE(started.status == 202);
  const std::string job = started.Parsed()["id"];
  CHECK_HAS(started.head, "Location: /api/jobs/" + job);
  CHECK(api.Call("GET", "/api/jobs/{id}", job, {}, "?wait=60")["state"] == "done");
  CHECK(api.Call("GET", "/api/jobs/{id}/result", job) == daemon.Ask("/api/identify", About("s1")));
  CHECK(api.Call("GET", "/api/jobs")["jobs"].size() == 1);
  CHECK(api.Call("DELETE", "/api/jobs/{id}", job)["state"] == "done");
}

}  // namespace

TEST_CASE_FIXTURE(CachedFixture, "a failure gives its cause and the code of its remedy") {
  const Daemon daemon(*this);
  const Json failure = daemon.Send("GET", "/api/objects/nothing").Parsed();
  CHECK(failure["cause"] == "no object or design is called object:nothing");
  CHECK(failure["code"] == "list_ids");
  CHECK_HAS(failure["error"], "; `ostraca list` shows the ids");
  const Json plain = daemon.Send("GET", "/api/jobs/none").Parsed();
  CHECK(plain["cause"] == plain["error"]);
  CHECK(plain["code"].is_null());
}

TEST_CASE_FIXTURE(CachedFixture, "every operation that OpenAPI describes answers as it says") {
  const Daemon daemon(*this, "backup.folder = 'backups'");
  ContractChecker api(daemon);
  // Each group builds on what those before it stored.
  CheckAddingAndEditing(api);
  CheckPicturesAndDownloads(api);
  CheckCatalog(api);
  CheckProposalsAndDecisions(api);
  CheckTablesAndBags(api);
  CheckSearches(api, daemon);
  CheckGroups(api);
  CheckHoldsAndRemoval(api);
  CheckCompanionsAndUpkeep(api, daemon);
  CheckJobs(api, daemon);
  api.CheckNoneIsLeftOut();
}

TEST_CASE_FIXTURE(CachedFixture,
                  "pages add up to the whole, and wrong requests are told what is wrong") {
  const Daemon daemon(*this);
  Texts ids;
  for (Json next = 0; !next.is_null();) {
    const Json page = daemon.Read("/api/objects?limit=3&offset=" + next.dump());
    std::ranges::copy(Each(page["objects"], "id"), std::back_inserter(ids));
    next = page["next"];
  }
  CHECK(ids == Texts{"r0", "s0", "s1", "s2"});

  const auto refuses = [&](int status, const std::string& reason, const Reply& reply) {
    CHECK_MESSAGE(reply.status == status, reply.body);
    CHECK_HAS(reply.Parsed()["error"], reason);
  };
  refuses(400, "limit", daemon.Get("/api/objects?limit=1001"));
  refuses(400, "vertices must be", daemon.Get("/api/meshes/r0?vertices=5"));
  refuses(404, "no object is called", daemon.Get("/api/meshes/d0"));
  refuses(422, "relief", daemon.Post("/api/pattern", {{"name", "r0"}}));
  refuses(400, "offset", daemon.Get("/api/objects?offset=-1"));
  refuses(400, "wher is not a parameter", daemon.Get("/api/objects?wher=a"));
  refuses(400, "stray %", daemon.Get("/api/objects/%zz"));
  refuses(400, "options.tpo is not known",
          daemon.Post("/api/identify", {{"options", {{"tpo", 1}}}}));
  refuses(400, "top must be", daemon.Post("/api/identify", {{"options", {{"top", 0}}}}));
  refuses(400, "scale_range", daemon.Post("/api/find", {{"options", {{"scale_range", 1e9}}}}));
  refuses(400, "not JSON", daemon.Send("POST", "/api/find", "{"));
  refuses(400, "nested too deeply", daemon.Send("POST", "/api/find", std::string(100'000, '[')));
  refuses(400, "Base64",
          daemon.Post("/api/segment", {{"file", {{"name", "a.xyz"}, {"bytes", "1.5 2 3"}}}}));
  refuses(400, "mm_per_px", daemon.Send("POST", "/api/objects?name=a.png&mm_per_px=0", "x"));
  refuses(400, "a letter or a digit", daemon.Send("POST", "/api/catalog?id_column=-", "a,\n1\n"));
  refuses(400, "region[1][0] must be from -10000 to 10000",
          daemon.Post("/api/find", {{"region", {{0, 0}, {1e9, 0}, {0, 1e9}}}}));
  refuses(404, "no object is called s9", daemon.Post("/api/identify", About("s9")));
  refuses(404, "nothing is at", daemon.Get("/api/nothing"));
  refuses(400, "subject is absent", daemon.Post("/api/identify"));
  refuses(405, "POST", daemon.Get("/api/identify"));
  CHECK_HAS(daemon.Send("PUT", "/api/objects/s0").head, "Allow: GET, PATCH, DELETE\r\n");
  CHECK_HAS(daemon.Post("/").head, "Allow: GET\r\n");
  refuses(409, "--replace",
          daemon.Send("POST", "/api/objects?name=s1.ply", Text(SherdFile(4).bytes)));
  refuses(409, "no folder for backups", daemon.Post("/api/backup"));
  refuses(422, "does not start as a PLY", daemon.Send("POST", "/api/objects?name=a.ply", "words"));
  const Line line(daemon.port);
  line.Send("words\r\n\r\n");
  refuses(400, "not HTTP", line.Receive());
}

TEST_CASE_FIXTURE(
    CachedFixture,
    "a long job shows its progress, can be cancelled, and is carried on by the next start") {
  std::optional<Daemon> daemon(std::in_place, *this, "", Texts{"--threads", "1"});
  const std::string job = "/api/jobs/" + daemon->With({{"Prefer", "respond-async"}})
                                             .Post("/api/reindex", {{"all", true}})
                                             .Parsed()["id"]
                                             .get<std::string>();
  // The designs are indexed before the objects are extracted, which is progress too.
  REQUIRE(Eventually([&] {
    const Json progress = daemon->Read(job);
    return progress["stage"] == "extracting" && progress["done"] > 0;
  }));
  CHECK(daemon->Get(job + "/result").status == 409);
  daemon->Send("DELETE", job);
  CHECK(daemon->Read(job + "?wait=60")["state"] == "cancelled");
  CHECK(daemon->Read("/api/status")["reindex_unfinished"] == true);
  daemon.emplace(*this);
  REQUIRE(Eventually([&] { return daemon->Get("/api/report").status == 200; }));
  CHECK(daemon->Read("/api/report")["renewed"] == 7);
}

}  // namespace ostraca
