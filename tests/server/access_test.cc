// What the server refuses, and whom.

#include <filesystem>
#include <list>
#include <thread>

#include "base/text.h"
#include "server/http/auth.h"
#include "server/http/routes.h"
#include "tests/support/daemon.h"
#include "tests/support/samples.h"

namespace ostraca {

TEST_CASE_FIXTURE(CliFixture, "a web page cannot drive it") {
  const Daemon daemon(*this);
  CHECK_HAS(daemon.program().OutSoFar(), "http://127.0.0.1:");
  const std::string own = fmt::format("127.0.0.1:{}", daemon.port);
  for (const Headers& headers : std::vector<Headers>{{{"Host", "rebound.example"}},
                                                     {{"Host", "127.0.0.1.example"}},
                                                     {{"Host", "localhost.example:80"}},
                                                     {{"Host", "0.0.0.0"}},
                                                     {{"Host", ""}},
                                                     {{"Origin", "http://other.example"}},
                                                     {{"Origin", "http://127.0.0.1:1"}},
                                                     {{"Origin", "http://" + own + ".example"}},
                                                     {{"Origin", "null"}},
                                                     {{"Sec-Fetch-Site", "cross-site"}},
                                                     {{"Sec-Fetch-Site", "same-site"}}}) {
    INFO(headers.begin()->second);
    CHECK(daemon.With(headers).Get("/api/objects").status == 403);
    CHECK(daemon.With(headers).Post("/api/holds", {{"names", {"a"}}}).status == 403);
  }
  CHECK(
      daemon.With({{"Content-Type", "text/plain"}}).Post("/api/holds", {{"names", {"a"}}}).status ==
      415);
  CHECK(daemon.Read("/api/holds")["holds"].empty());
  for (const char* host : {"localhost", "LOCALHOST:80", "[::1]:8417"})
    CHECK(daemon.With({{"Host", host}}).Get("/api/objects").status == 200);
  const Reply allowed =
      daemon.With({{"Origin", "http://" + own}, {"Sec-Fetch-Site", "same-origin"}})
          .Get("/api/objects");
  CHECK(allowed.status == 200);
  CHECK(allowed.head.find("Access-Control") == std::string::npos);
  CHECK_HAS(allowed.head, "nosniff");
}

TEST_CASE_FIXTURE(CliFixture, "another address, or a proxy, needs tokens") {
  const Finished open = Run({"serve", "--address", "0.0.0.0", "--port", "0"});
  CHECK(open.status == 2);
  CHECK_HAS(open.err, "ostraca token add");
  const Archive archive(*this / "archive", Archive::Access::kRead);
  CHECK_REFUSED(Authenticate({}, {.address = "0.0.0.0"}, archive), "Authorization");
  CHECK_REFUSED(Authenticate({}, {.hosts = {"sherds.example"}}, archive), "Authorization");
  CHECK(Daemon(*this).With({{"X-Forwarded-For", "192.0.2.1"}}).Get("/api/objects").status == 401);

  Ask({"token", "add", "first"});
  const Daemon daemon(*this, "server.hosts = ['sherds.example']");
  const HttpClient proxied =
      Holder(*this, daemon, "visitor").With({{"Origin", "https://sherds.example"}});
  CHECK(proxied.Get("/api/objects").status == 200);
  CHECK(proxied.With({{"Host", "sherds.example"}}).Get("/api/objects").status == 200);
  Ask({"token", "reset"});
  CHECK(daemon.Get("/api/objects").status == 401);
}

TEST_CASE_FIXTURE(CliFixture, "a link from anywhere opens the page, which is all that it opens") {
  const Daemon daemon(*this);
  Ask({"token", "add", "visitor"});
  const HttpClient linked = daemon.With({{"Sec-Fetch-Site", "cross-site"}});
  const Reply page = linked.Get("/");
  CHECK_HAS(page.head, "Content-Type: text/html");
  CHECK_HAS(page.head, "script-src 'self'; connect-src 'self'");
  CHECK_HAS(page.head, "frame-ancestors 'none'");
  const std::size_t script = page.body.find("/assets/index-");
  REQUIRE(script != std::string::npos);
  CHECK(daemon.Get(page.body.substr(script, page.body.find('"', script) - script)).status == 200);
  CHECK(linked.Get("/api/status").status == 403);
  CHECK(daemon.With({{"Host", "elsewhere.example"}}).Get("/").status == 403);
  CHECK(daemon.Send("GET", "/", "a body").status == 400);
  for (const char* target : {"/assets/../../decoys.bin", "/assets/", "/%2e%2e/decoys.bin"})
    CHECK(daemon.Get(target).status == 401);
}

TEST_CASE_FIXTURE(CachedFixture,
                  "once a token exists loopback needs one, and a read-only one changes nothing") {
  const Daemon daemon(*this);
  const HttpClient reader = Holder(*this, daemon, "visitor");
  const HttpClient editor = Holder(*this, daemon, "curator", true);
  const Texts searches{"identify", "find",    "similar",     "segment",
                       "evaluate", "pattern", "reconstruct", "compare"};
  for (const Route& route : Routes()) {
    const std::string method(route.method);
    const std::string path(route.path);
    INFO(method, " ", path);
    CHECK(daemon.Send(method, path).status == (path == "/health" ? 200 : 401));
    const bool only_reads =
        (method == "GET" && path != "/api/holds" && !path.starts_with("/api/bag")) ||
        route.IsServersOwn() || std::ranges::count(searches, route.operation) > 0;
    CHECK((reader.Send(method, path).status == 403) == !only_reads);
  }
  CHECK(daemon.With({{"Authorization", "Bearer ostraca_guess"}}).Get("/api/objects").status == 401);
  const Json claim{{"first", "s0"}, {"second", "d0"}, {"by", "somebody else"}};
  CHECK(editor.Post("/api/decisions", claim).Parsed()["by"] == "curator");
  const std::string job =
      editor.With({{"Prefer", "respond-async"}}).Post("/api/check").Parsed()["id"];
  CHECK(reader.Get("/api/jobs/" + job).status == 404);
  CHECK(reader.Get("/api/jobs").Parsed()["jobs"].empty());
  for (const char* target : {"/api/objects", "/api/objects/s0", "/api/status"})
    CHECK(reader.Get(target).body.find("/ostraca-") == std::string::npos);
  CHECK(FindFilesContaining(*this / "archive", reader.headers.at("Authorization").substr(20))
            .empty());

  CHECK_HAS(Run({"token", "add", "visitor"}).err, "already");
  Ask({"token", "revoke", "visitor"});
  CHECK(reader.Get("/api/objects").status == 401);
  CHECK(editor.Get("/api/objects").status == 200);
  Ask({"token", "revoke", "curator"});
  CHECK(daemon.Get("/api/objects").status == 401);
  CHECK(Ask({"list"})["objects"].size() == 4);
  Ask({"token", "reset"});
  CHECK(daemon.Get("/api/objects").status == 200);
}

TEST_CASE_FIXTURE(CachedFixture, "no request reads or writes a path of its choice") {
  const Daemon daemon(*this);
  const std::string scan = *this / "scans/s1.ply";
  CHECK(daemon.Post("/api/identify", About(scan)).status == 404);
  CHECK(daemon.Post("/api/segment", {{"name", "scans/s1.ply"}}).status == 404);
  for (const std::string& name : {scan, EscapeUri(scan), std::string("../../scans/s1.ply"),
                                  "s0?companion=" + EscapeUri(scan)})
    CHECK(daemon.Get("/api/originals/" + name).status == 404);
  CHECK(daemon.Get("/../scans/s1.ply").status == 404);
  CHECK(daemon.Post("/api/backup", {{"folder", *this / "chosen"}}).status == 400);
  CHECK(daemon.Post("/api/identify", {{"out", *this / "chosen"}}).status == 400);
  const Json empty{{"name", "s1.ply"}, {"bytes", ""}};
  CHECK(daemon.Post("/api/add", {{"files", {{{"source", scan}, {"file", empty}}}}}).status == 403);
  const Json packed{{"key", ""}, {"stamp", ""}, {"features", ""}};
  CHECK(daemon.Post("/api/add", {{"files", {{{"packed", packed}, {"file", empty}}}}}).status ==
        403);

  // Were its buffer read, this would be a sound scan.
  std::vector<float> points;
  for (int i = 0; i < 2500; ++i)
    points.insert(points.end(),
                  {static_cast<float>(i % 50), static_cast<float>(i - i % 50) / 50, 0});
  const Bytes buffer = ToBytes({reinterpret_cast<const char*>(points.data()), points.size() * 4});
  const auto model = [](const std::string& uri) {
    return R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2500, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0, "byteLength": 30000}],
      "buffers": [{"byteLength": 30000, "uri": ")" +
           uri + R"("}]})";
  };
  for (const std::string& uri : {Write("private.bin", buffer).string(), std::string("private.bin")})
    CHECK(daemon.Send("POST", "/api/objects?name=a.gltf", model(uri)).status == 422);
  const Json whole{{"name", "a.gltf"},
                   {"bytes", ToBase64(AsBytes(model("private.bin")))},
                   {"companions", {{{"name", "private.bin"}, {"bytes", ToBase64(buffer)}}}}};
  CHECK(daemon.Ask("/api/add", {{"files", {{{"file", whole}}}}})["files"][0]["outcome"] == "added");

  const std::string name = "../../chosen/\"a\";b.ply";
  const Reply added = daemon.Send("POST", "/api/objects?kind=relief&name=" + EscapeUri(name),
                                  std::string(AsText(SmallRelief(1).bytes)));
  const Reply original =
      daemon.Get("/api/originals/" + EscapeUri(added.Parsed()["objects"][0]["id"]));
  CHECK_HAS(original.head, "attachment; filename*=UTF-8''%22a%22%3Bb.ply");
  CHECK_FALSE(std::filesystem::exists(*this / "chosen"));
}

TEST_CASE_FIXTURE(CachedFixture, "the limits on size, connections and time hold") {
  SUBCASE("size") {
    const Daemon daemon(*this, "server.max_body_mib = 2");
    CHECK(daemon.With({{"Content-Length", "9000000000"}})
              .Send("POST", "/api/objects?name=a.xyz")
              .status == 413);
    const std::string large(3 << 20, '1');
    CHECK(daemon.Send("POST", "/api/objects?name=a.xyz", large).status == 413);
    CHECK(daemon.With({{"Content-Length", ""}, {"Transfer-Encoding", "chunked"}})
              .Send("POST", "/api/objects?name=a.xyz", "300000\r\n" + large + "\r\n0\r\n\r\n")
              .status == 413);
    CHECK(daemon.With({{"Padding", std::string(20'000, 'a')}}).Get("/health").status == 431);
    CHECK(daemon.Send("GET", "/health", "a body").status == 400);
    // Only the bytes that have arrived take room.
    std::list<Line> uploads;
    for (int i = 0; i < 2; ++i) {
      const Line& upload = uploads.emplace_back(daemon.port);
      upload.Send(
          "POST /api/objects HTTP/1.1\r\nHost: localhost\r\nExpect: "
          "100-continue\r\nContent-Length: 2097152\r\n\r\n");
      upload.AwaitAnswer();
    }
    const auto upload_status = [&] {
      return daemon.Send("POST", "/api/objects", large.substr(0, 2 << 20)).status;
    };
    CHECK(upload_status() == 400);
    for (const Line& upload : uploads) upload.Send(large.substr(0, (2 << 20) - 1));
    // Not while those are still being read, or they could be the ones to be refused.
    std::this_thread::sleep_for(std::chrono::seconds(1));
    CHECK(Eventually([&] { return upload_status() == 503; }));
    CHECK(daemon.Get("/health").status == 200);
  }
  SUBCASE("connections") {
    const Daemon daemon(*this, "server.max_connections = 2");
    std::list<Line> lines;
    for (int i = 0; i < 20; ++i) lines.emplace_back(daemon.port).Send(i % 2 == 0 ? "" : "GET /hea");
    CHECK(daemon.Get("/health").status == 200);

    // Those that are at work keep their places.
    lines.clear();
    Json slow = About("s0");
    slow["options"] = {{"rank", "chamfer"}, {"mirror", true}};
    std::string job;
    // An answered connection counts until its thread next runs, which the jobs delay. So any
    // connection may be refused here, and is then tried again.
    for (int i = 0; i < 32; ++i) {
      REQUIRE(Eventually([&] {
        const Reply reply = daemon.With({{"Prefer", "respond-async"}}).Post("/api/identify", slow);
        if (reply.status == 202) job = reply.Parsed()["id"];
        return reply.status == 202;
      }));
    }
    CHECK(Eventually([&] {
      for (int i = 0; i < 2; ++i)
        lines.emplace_back(daemon.port)
            .Send("GET /api/jobs/" + job + "?wait=60 HTTP/1.1\r\nHost: localhost\r\n\r\n");
      std::this_thread::sleep_for(std::chrono::milliseconds(300));
      return daemon.Get("/health").status == 503;
    }));
    CHECK(Ask({"list"})["objects"].size() == 4);
    lines.clear();
    CHECK(Eventually([&] { return daemon.Get("/health").status == 200; }));
  }
  SUBCASE("queued jobs") {
    const Daemon daemon(*this, "", {"--threads", "1"});
    const HttpClient busy = Holder(*this, daemon, "busy");
    Json slow = About("s0");
    slow["options"] = {{"rank", "chamfer"}, {"mirror", true}};
    for (int i = 0; i < 32; ++i)
      REQUIRE(busy.With({{"Prefer", "respond-async"}}).Post("/api/identify", slow).status == 202);
    for (const char* target : {"/api/objects/s0", "/api/pictures/s0", "/api/originals/s0"})
      CHECK(busy.Get(target).status == 200);
    CHECK(Holder(*this, daemon, "other").Post("/api/identify", About("s1")).status == 200);
    CHECK(std::ranges::count(Each(busy.Get("/api/jobs").Parsed()["jobs"], "state"), "running") >
          16);
  }
  SUBCASE("idle time") {
    const Daemon daemon(*this, "server.idle_seconds = 0.5");
    for (const char* start : {"", "GET /health HT",
                              "POST /api/find HTTP/1.1\r\nHost: localhost\r\nContent-Type: "
                              "application/json\r\nContent-Length: 9\r\n\r\n{"}) {
      const Line line(daemon.port);
      line.Send(start);
      CHECK(line.Receive().status == 0);
    }
  }
  SUBCASE("working time") {
    const Daemon daemon(*this, "server.request_seconds = 0.001");
    const Reply slow = daemon.Post("/api/reindex", {{"all", true}});
    CHECK(slow.status == 504);
    CHECK_HAS(slow.body, "respond-async");
  }
}

}  // namespace ostraca
