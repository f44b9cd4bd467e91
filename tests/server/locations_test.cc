// Where things were found must not reach read-only tokens.

#include <opencv2/imgcodecs.hpp>
#include <regex>

#include "io/metadata.h"
#include "io/readers.h"
#include "service/display.h"
#include "tests/support/daemon.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

// Points as text, which keeps the digits of map coordinates.
Bytes OnTheMap(const RawSurface& surface) {
  std::string text;
  for (const auto& [x, y, z] : surface.points)
    text += fmt::format("{:.3f} {:.3f} {:.3f}\n", x + 298765000, y + 3541234000, z);
  return ToBytes(text);
}

void CheckOffTheMap(const std::string& text) {
  std::smatch found;
  // Not within a digest, and not a size in bytes.
  const std::regex coordinate("[^0-9a-f.](29876|35412)[0-9]{4}");
  CHECK_MESSAGE(!std::regex_search(text, found, coordinate), found.str());
}

Bytes Encoded(const char* ending) {
  Bytes file;
  cv::imencode(ending, SimulateDesign(5).drawing, file);
  return file;
}

Bytes WithExif(Bytes jpeg) {
  using namespace std::string_view_literals;
  // An empty GPS directory is enough.
  constexpr auto kSegment =
      "\xFF\xE1\x00\x28"
      "Exif\0\0II*\0\x08\0\0\0\x01\0\x25\x88\x04\0\x01\0\0\0\x1a\0\0\0\0\0\0\0\0\0\0\0\0\0"sv;
  jpeg.insert(jpeg.begin() + 2, kSegment.begin(), kSegment.end());
  return jpeg;
}

}  // namespace

TEST_CASE_FIXTURE(CachedFixture, "a read-only token sees only the columns that have been opened") {
  Write(
      "c.csv",
      AsBytes(
          "ID,Site,E_NAD83,Este,RW,Provenience,Plate\ns0,9TF2,298765,298766,298767,qxz farm,4\n"));
  CHECK(Ask({"catalog", "import", "c.csv"})["withheld"] ==
        Json{"e_nad83", "este", "rw", "provenience", "plate"});
  Ask({"confirm", "s0", "d0", "--note", "both from qxz farm"});
  std::optional<Daemon> daemon(std::in_place, *this);
  HttpClient reader = Holder(*this, *daemon, "visitor");
  for (const Reply& reply :
       {reader.Get("/api/objects"), reader.Get("/api/objects/s0"), reader.Get("/api/catalog"),
        reader.Get("/api/catalog.csv"), reader.Get("/api/browse.csv"),
        reader.Post("/api/find", About("d0")), reader.Post("/api/segment", {{"name", "s0"}})}) {
    CHECK_HAS(reply.body, "9TF2");
    for (const char* hidden : {"29876", "qxz farm", "e_nad83"})
      CHECK(reply.body.find(hidden) == std::string::npos);
  }
  for (const char* target : {"/api/decisions", "/api/decisions.csv"})
    CHECK(reader.Get(target).body.find("qxz") == std::string::npos);
  // A right guess is answered as a wrong one is.
  CHECK(reader.Get("/api/objects?where=este%3D298766").body ==
        reader.Get("/api/objects?where=este%3D1").body);
  CHECK(reader.Get("/api/browse?text=2987").Parsed()["sherds"].empty());
  CHECK(reader.Get("/api/catalog/values?column=este").status == 400);
  CHECK(reader.Get("/api/catalog?waiting=true").status == 403);
  CHECK(reader.Post("/api/find", {{"subject", {{"name", "d0"}}}, {"where", {"este=298766"}}})
            .status == 400);
  CHECK(Each(reader.Get("/api/catalog/columns").Parsed()["columns"], "name") == Texts{"site"});
  CHECK_HAS(Holder(*this, *daemon, "curator", true).Get("/api/catalog.csv").body, "298765");

  const auto seen = [&] { return reader.Get("/api/objects/s0").Parsed()["summary"]["catalog"]; };
  Ask({"catalog", "import", "c.csv", "--open", "Plate"});
  CHECK(seen() == Json{{"plate", "4"}, {"site", "9TF2"}});
  Ask({"catalog", "withhold", "site"});
  Ask({"catalog", "open", "RW"});
  Ask({"catalog", "import", "c.csv"});
  CHECK(seen() == Json{{"plate", "4"}, {"rw", "298767"}});

  daemon.emplace(*this, "catalog = {open = ['Este'], withheld = ['RW']}");
  reader.port = daemon->port;
  CHECK(seen() == Json{{"este", "298766"}, {"plate", "4"}});
  CHECK_HAS(Run({"catalog", "open", "rw"}).err, "settings");
}

TEST_CASE_FIXTURE(CachedFixture, "nor a site that is given by its coordinates") {
  CHECK(Ask({"catalog", "import",
             Write("c.csv", AsBytes("id;site\ns0;31.987, -83.123"))})["withheld"] == Json{"site"});
}

TEST_CASE_FIXTURE(CachedFixture,
                  "a georeferenced scan is searched and shown without its place on the map") {
  Ask({"add", Write("panel.xyz", OnTheMap(ReadSurface({"r.ply", SmallRelief(0).bytes}))), "--kind",
       "relief"});
  Ask({"add", Write("tray.xyz", OnTheMap(SimulatedTray(2, true)))});

  Ask({"region", "save", "there", "panel", "--at=298765012,3541234012,0", "--radius", "8"});
  Ask({"region", "save", "here", "r0", "--at=12,12,0", "--radius", "8"});
  CHECK(Ask({"confirm", "region:here", "region:there"})["transform"].is_array());
  Ask({"reindex"});
  const Daemon daemon(*this);
  const HttpClient reader = Holder(*this, daemon, "visitor");
  const HttpClient editor = Holder(*this, daemon, "curator", true);

  Json pictured = About("region:here");
  pictured.update({{"pictures", true}, {"within", {"panel"}}, {"options", {{"top", 2}}}});
  Json by_vertices = About("panel");
  for (int i = 0; i < 48 * 96; ++i) {
    if (i % 96 < 48) by_vertices["vertices"].push_back(i);
  }
  const auto ask_all = [&](const HttpClient& client) {
    std::vector<Reply> replies{client.Post("/api/similar", pictured),
                               client.Post("/api/similar", About("region:there")),

                               client.Post("/api/similar", by_vertices),
                               client.Post("/api/segment", {{"name", "tray-1"}})};
    for (const char* target : {"/api/objects", "/api/objects/tray-1", "/api/regions",
                               "/api/decisions", "/api/decisions.csv", "/api/meshes/panel"})
      replies.push_back(client.Get(target));
    return replies;
  };
  for (const Reply& reply : ask_all(editor)) CHECK_HAS(reply.body, "354123");
  const std::vector<Reply> replies = ask_all(reader);
  for (const Reply& reply : replies) {
    CHECK(reply.status == 200);
    CheckOffTheMap(reply.body);
  }
  const RawSurface piece =
      ReadSurface({"hit.ply", FromBase64(replies[0].Parsed()["pictures"][1]["bytes"])});
  CHECK(std::abs(piece.points.at(0)[1]) < 100);
  CHECK(reader.Get("/api/proposals").body == editor.Get("/api/proposals").body);

  // What it is told, it can search with.
  Json marking = About("panel");
  marking.update(
      {{"at", {replies[0].Parsed()["hits"][0]["center"]}}, {"radius", 8}, {"within", {"r0"}}});
  const Json there{{"name", "region:there"}};
  const Json compared =
      reader.Post("/api/compare", {{"first", there}, {"second", there}, {"pictures", true}})
          .Parsed();
  const RawSurface map = ReadSurface({"map.ply", FromBase64(compared["pictures"][1]["bytes"])});
  CHECK(std::abs(map.points.at(0)[1]) < 100);
  CHECK(reader.Post("/api/similar", marking).Parsed()["hits"][0]["score"] > 0.9);
  marking["at"] = {{298765012, 3541234012, 0}};
  const Reply guess = reader.Post("/api/similar", marking);
  CHECK(guess.status == 422);
  CHECK_HAS(guess.body, "run from -23.75,-11.75");

  for (const char* name : {"panel", "tray-1"})
    CHECK(reader.Get(std::string("/api/originals/") + name).status == 403);
  CHECK(editor.Get("/api/originals/panel").status == 200);
  CHECK(reader.Get("/api/originals/r0").status == 200);
  Ask({"add", Write("panel.ply", SmallRelief(3).bytes), "--replace"});
  CHECK(reader.Get("/api/originals/panel?version=1").status == 403);
  for (const char* target : {"/api/objects/panel", "/api/regions", "/api/decisions"})
    CheckOffTheMap(reader.Get(target).body);
}

TEST_CASE_FIXTURE(CliFixture, "nor one with a stray point far from the map") {
  Bytes points = OnTheMap(ReadSurface({"r.ply", SmallRelief(0).bytes}));
  std::string strays;
  SUBCASE("zero") { strays = "0 0 0\n"; }
  SUBCASE("no data") { strays = "-9999 -9999 -9999\n"; }
  SUBCASE("anywhere") { strays = "0.01 0.02 1.5\n"; }
  std::ranges::copy(strays, std::back_inserter(points));
  Ask({"add", Write("panel.xyz", points)});
  const Daemon daemon(*this);
  const HttpClient reader = Holder(*this, daemon, "visitor");
  for (const char* target : {"/api/objects/panel", "/api/meshes/panel"})
    CheckOffTheMap(reader.Get(target).body);
  CHECK(reader.Get("/api/originals/panel").status == 403);
}

TEST_CASE_FIXTURE(CliFixture, "a photograph's Exif does not reach a read-only token") {
  Ask({"design", "add", Write("photo.jpg", WithExif(Encoded(".jpg"))),
       Write("plain.jpg", Encoded(".jpg")), "--mm-per-px", "0.25"});
  const Daemon daemon(*this);
  const HttpClient reader = Holder(*this, daemon, "visitor");
  CHECK(reader.Get("/api/originals/photo").status == 403);
  CHECK(reader.Get("/api/pictures/photo").status == 200);
  CHECK(reader.Get("/api/originals/plain").status == 200);
}

TEST_CASE("a file may hold a location unless it is bare pixels or geometry") {
  for (const char* ending : {".png", ".tif", ".jpg"})
    CHECK_MESSAGE(!MayHoldLocation(std::string("a") + ending, Encoded(ending)), ending);
  Bytes png = Encoded(".png");
  const ByteView chunk = AsBytes(std::string_view("\0\0\0\0eXIf\0\0\0\0", 12));
  png.insert(png.end() - 12, chunk.begin(), chunk.end());
  CHECK(MayHoldLocation("a.png", png));
  // One entry: GeoTIFF's tie point.
  CHECK(MayHoldLocation("a.tif",
                        AsBytes(std::string_view(
                            "II*\0\x08\0\0\0\x01\0\x82\x84\x0c\0\x06\0\0\0\0\0\0\0\0\0\0\0", 26))));
  CHECK(MayHoldLocation("a.webp", AsBytes("RIFF")));
  CHECK(MayHoldLocation(
      "a.ply", AsBytes("ply\ncomment offset x 298765\ncomment offset y 3541234\nend_header\n")));
  CHECK(MayHoldLocation("a.obj", AsBytes("v 1 2 3\n# origin 31.9876 -83.1234\n")));
  CHECK(MayHoldLocation("a.obj", AsBytes("# vertices shifted by 298765 3541234\n")));
  CHECK(MayHoldLocation("a.gltf", AsBytes(R"({"extensions": {"CESIUM_RTC": {}}})")));
  CHECK(MayHoldLocation("a.gltf", AsBytes(R"({"nodes": [{"name": "at \" 33.74901 -84.38798"}]})")));
  CHECK_FALSE(MayHoldLocation("a.gltf", AsBytes(R"({"name": "s9", "max": [33.74901, 84.38798]})")));
  CHECK_FALSE(MayHoldLocation(
      "a.obj",
      AsBytes("# 123456 vertices, 246000 faces, 2031\nv 1.23456 2.34567 3\nf 123456 123455 1\n")));
}

}  // namespace ostraca
