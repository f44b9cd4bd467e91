// `export` and `import`.

#include <filesystem>
#include <opencv2/imgcodecs.hpp>

#include "io/writers.h"
#include "tests/support/daemon.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

// All that people can see of an archive, without what differs between two that hold the same.
Json Contents(const CliFixture& fixture) {
  Json all = fixture.Ask({"list"});
  for (const char* collection : {"objects", "designs"}) {
    for (Json& it : all[collection]) {
      it["version"] = fixture.Ask({"show", it["id"]})["current"];
      for (const char* own : {"key", "source"}) it.erase(own);
      for (const char* own : {"source", "added_with"}) it["version"].erase(own);
    }
  }
  all["decisions"] = fixture.Ask({"decisions"})["decisions"];
  all["regions"] = fixture.Ask({"region", "list"})["regions"];
  return all;
}

Bytes Textured(std::uint64_t seed) {
  std::string text(AsText(SmallRelief(seed).bytes));
  return ToBytes(text.insert(text.find("element"), "comment TextureFile ../maps/clay.png\n"));
}

// Makes the manifest true again, as somebody would who meant harm.
constexpr const char* kRemakeManifest =
    "; find data -type f | xargs sha256sum > manifest-sha256.txt; rm tagmanifest-sha256.txt";

}  // namespace

TEST_CASE_FIXTURE(CachedFixture,
                  "an archive comes back whole from its bag, and a second import changes nothing") {
  Write("in/meshes/scan.ply", Textured(1));
  Write("in/maps/clay.png", DesignFile(5).bytes);
  Write("in/other/scan.ply", SherdFile(3).bytes);
  Write("in/tray.ply", EncodePly(SimulatedTray(2, true)));
  Write("in/twin.xyz", EncodeXyz(ClearSherd(0, 0).surface));
  Ask({"add", "in"});
  Ask({"rename", "tray-2", " =odd "});
  Ask({"set", "s2", "--flip"});
  Ask({"catalog", "import",
       Write("c.csv", AsBytes("id,site,remark\ns0,9TF2,\"+two\nlines\"\ndesign:d0,,owl\n"))});
  Ask({"region", "save", "left", "r0", "--at=12,12,0.5", "--radius", "8"});
  Ask({"region", "save", "right", "r0", "--at=36,12,0.5", "--radius", "8"});
  Ask({"confirm", "left", "right", "--relation", "mould"});
  for (const char* verb : {"confirm", "withdraw", "confirm"})
    Ask({verb, "s0", "d0", "--note", "=a, \"b\""});
  Ask({"reconstruct", "s0", "twin", "--save", "rebuilt"});
  CHECK(Ask({"export", "bag", "--with-withheld"})["left_out"].empty());
  CHECK(Read("bag/data/originals/objects/other_scan/scan.ply") == Read("in/other/scan.ply"));
  CHECK(Read("bag/data/originals/objects/meshes_scan/_/../maps/clay.png") ==
        Read("in/maps/clay.png"));
  CHECK_HAS(Run({"export", "bag"}).err, "not an empty folder");

  const CliFixture other;
  std::optional<Daemon> daemon;
  SUBCASE("by itself") {}
  SUBCASE("through a daemon") { daemon.emplace(other); }
  CHECK(other.Ask({"import", *this / "bag", "--dry-run"})["added"] == 13);
  CHECK(other.Ask({"list"})["total"] == 0);
  CHECK(other.Ask({"import", *this / "bag"})["warnings"].empty());
  const Json imported = Contents(other);
  CHECK(Json::diff(Contents(*this), imported) == Json::array());
  CHECK(other.Ask({"identify", "s0", "--among", "rebuilt"})["hits"][0]["is_own_sherd"] == true);
  CHECK(other.Ask({"catalog", "columns"})["columns"][1]["open"] == false);
  for (const char* prefix : {"", "again"}) {
    const Json again = other.Ask({"import", *this / "bag", "--prefix", prefix});
    for (const char* count : {"added", "decisions", "regions", "catalog_rows", "reconstructions"})
      CHECK(again[count] == 0);
  }
  CHECK(Contents(other) == imported);
  CHECK(other.Ask({"check"})["ok"] == true);
}

TEST_CASE_FIXTURE(CachedFixture,
                  "what is held never leaves, and what may give a site away only when asked for") {
  std::string located;
  for (const auto& [x, y, z] : ClearSherd(3, 0).surface.points)
    located += fmt::format("{:.3f} {:.3f} {:.3f}\n", x + 298765000, y + 3541234000, z);
  Ask({"add", Write("mapped.xyz", AsBytes(located)),
       Write("tray.ply", EncodePly(SimulatedTray(2, true))),
       Write("noted.xyz", AsBytes("# at 298765 3541234\n" +
                                  std::string(AsText(EncodeXyz(ClearSherd(4, 0).surface)))))});
  Write("c.csv",
        AsBytes("id,site,farm,grid\ns0,9TF2,qxz farm,298765 3541234\ns1,burial,,\ns2,9BL2,,\n"));
  Ask({"catalog", "import", "c.csv", "--open", "grid"});
  Ask({"confirm", "s0", "d0", "--note", "from qxz farm"});
  Ask({"confirm", "s1", "d1", "--by", "burial"});
  Ask({"hold", "s1", "tray-1"});
  const auto leaks = [&](const std::string& bag, const std::string& text) {
    return !FindFilesContaining(*this / bag, text).empty();
  };

  CHECK(Each(Ask({"export", "plain"})["left_out"], "id") == Texts{"mapped", "noted", "tray-2"});
  for (const char* secret : {"qxz", "3541234", "29876"})
    CHECK_MESSAGE(!leaks("plain", secret), secret);
  CHECK(!leaks("plain", path().string()));
  Ask({"export", "withheld", "--with-withheld"});
  CHECK(leaks("withheld", "from qxz farm"));
  CHECK(!leaks("withheld", "3541234"));
  CHECK(Each(Ask({"export", "all", "--with-withheld", "--with-locations"})["left_out"], "id") ==
        Texts{"tray-2"});
  CHECK(Read("all/data/originals/objects/mapped/mapped.xyz") == located);
  for (const char* secret : {"burial", "tray-1", "tray.ply", "s1.ply"})
    CHECK_MESSAGE(!leaks("all", secret), secret);

  const Json selected = Ask({"export", "selected", "--where", "site=9tf2"});
  CHECK(Json{selected["objects"], selected["designs"], selected["decisions"]} == Json{1, 1, 1});
  CHECK(!leaks("selected", "9BL2"));

  // The receiver's own holds and columns count too.
  const CliFixture other;
  other.Ask({"hold", "s2"});
  other.Ask(
      {"catalog", "import", other.Write("c.csv", AsBytes("id,farm\nlater,x\n")), "--open", "farm"});
  const Json merged = other.Ask({"import", *this / "withheld"});
  CHECK(Each(merged["objects"], "outcome") == Texts{"skipped", "skipped", "added", "added", "held",
                                                    "skipped", "added", "added", "added"});
  CHECK_HAS(merged["warnings"][0], "farm was withheld");
  CHECK(other.Ask({"show", "s0"})["catalog"] == Json{{"site", "9TF2"}});
}

TEST_CASE_FIXTURE(CachedFixture, "part of a tray is imported alone, and the rest may follow") {
  Ask({"add", Write("tray.ply", EncodePly(SimulatedTray(2, true)))});
  Ask({"catalog", "import", Write("c.csv", AsBytes("id,site\ntray-1,A\ntray-2,B\n"))});
  for (const std::string site : {"A", "B"}) Ask({"export", site, "--where", "site=" + site});
  const CliFixture other;
  other.Ask({"import", *this / "B"});
  CHECK(Each(other.Ask({"list"})["objects"], "id") == Texts{"tray-2"});
  other.Ask({"import", *this / "A", "--prefix", "late"});
  CHECK(other.Ask({"show", "tray-2"})["tray"] == Json{"tray-2", "late/tray-1"});
  other.Ask({"remove", "tray-2"});
  CHECK(other.Ask({"import", *this / "B"})["added"] == 0);

  // A tray whose sherd is on hold here must not be given out.
  Ask({"export", "both"});
  const CliFixture third;
  third.Ask({"hold", "tray-1"});
  third.Ask({"import", *this / "both"});
  CHECK(Each(third.Ask({"export", "passed-on"})["left_out"], "id") == Texts{"tray-2"});
}

TEST_CASE_FIXTURE(CachedFixture,
                  "an import overwrites nobody's work, and names each disagreement") {
  Ask({"catalog", "import", Write("c.csv", AsBytes("id,site\ns0,ours\n"))});
  Ask({"confirm", "s0", "d0", "--by", "us"});
  Ask({"export", "first"});
  const CliFixture partner;
  partner.Ask({"import", *this / "first"});
  partner.Ask(
      {"catalog", "import", partner.Write("c.csv", AsBytes("id,site\ns0,theirs\ns1,new\n"))});
  partner.Ask({"reject", "s0", "d0", "--by", "them"});  // Having seen ours.
  partner.Ask({"reject", "s1", "d1", "--by", "them"});  // Without having seen ours.
  partner.Ask({"set", "s2", "--flip"});
  partner.Ask({"confirm", "s2", "d2", "--by", "them", "--pose", "1,2,3"});
  Ask({"confirm", "s1", "d1", "--by", "us"});
  partner.Ask({"export", *this / "second"});

  const std::string said = Run({"import", "second"}).err;
  for (const char* part :
       {"site stays \"ours\", though the bag has \"theirs\"", "s2 is read with another side",
        "them rejected the design of s1 and design:d1; that is in the history now",
        "us confirmed the design of s0 and design:d0, and a later"})
    CHECK_HAS(said, part);
  const Json standing = Ask({"decisions", "--standing"})["decisions"];
  CHECK(Each(standing, "first") == Texts{"object:s1", "object:s0", "object:s2"});
  CHECK(Each(standing, "by") == Texts{"us", "them", "them"});
  CHECK(standing[2]["pose"].is_null());
  CHECK(Run({"catalog", "export"}).out == "id,site\r\nr0,\r\ns0,ours\r\ns1,new\r\ns2,\r\n");
  Ask({"withdraw", "s0", "d0"});
  Ask({"import", "second"});
  CHECK(Ask({"decisions", "--standing"})["total"] == 2);
}

TEST_CASE_FIXTURE(CachedFixture,
                  "bags that go to and fro overturn no decision, and undo no removal or hold") {
  Ask({"add", Write("twin.xyz", EncodeXyz(ClearSherd(0, 0).surface))});
  Ask({"reconstruct", "s0", "twin", "--save", "rebuilt"});
  Ask({"export", "plain"});
  const CliFixture partner;
  partner.Ask({"hold", "twin"});
  partner.Ask({"import", *this / "plain"});
  CHECK(Each(partner.Ask({"design", "list"})["designs"], "id") == Texts{"d0", "d1", "d2"});

  Ask({"confirm", "s1", "d1", "--by", "us", "--note", "a crack"});
  partner.Ask({"reject", "s1", "d1", "--by", "them"});
  partner.Ask({"remove", "s2"});
  Ask({"export", "ours"});
  Ask({"export", "fuller", "--with-withheld"});
  for (const char* bag : {"ours", "fuller"})
    CHECK(partner.Ask({"import", *this / bag})["added"] == 0);
  CHECK(Each(partner.Ask({"decisions"})["decisions"], "note") == Texts{"", "a crack"});
  partner.Ask({"export", *this / "theirs"});
  CHECK_HAS(Run({"import", "theirs"}).err, "the decision made here stands");
  CHECK(Each(Ask({"decisions", "--standing"})["decisions"], "by") == Texts{"us"});
}

TEST_CASE_FIXTURE(CliFixture, "the pages of one file come back as they were") {
  REQUIRE(cv::imwrite(*this / "made.tif",
                      std::vector<cv::Mat>{SimulateDesign(0).drawing, SimulateDesign(1).drawing}));
  Ask({"design", "add", Write("pages.tif", AsBytes(Read("made.tif"))), "--mm-per-px", "0.25"});
  CHECK(Ask({"export", "bag"})["left_out"].empty());
  const CliFixture other;
  CHECK(other.Ask({"import", *this / "bag"})["added"] == 2);
  CHECK(Json::diff(Contents(*this), Contents(other)) == Json::array());
}

TEST_CASE_FIXTURE(CachedFixture,
                  "a bag that is damaged, or leads outside itself, is refused whole") {
  Ask({"confirm", "s0", "d0"});
  Ask({"export", "bag"});
  const CliFixture other;
  const std::string last = "data/originals/objects/s2/s2.ply";
  const std::vector<std::pair<std::string, std::string>> faults{
      {"printf x | dd conv=notrunc seek=900 bs=1 of=" + last, "s2.ply is damaged"},
      {"rm " + last, "s2.ply is missing"},
      {"rm bagit.txt", "is no bag"},
      {"touch data/extra", "extra is not in the manifest"},
      {"echo x >> bag-info.txt", "bag-info.txt is damaged"},
      {"rm tagmanifest-sha256.txt; sha256sum data/../../scans/s0.ply >> manifest-sha256.txt",
       "leads outside"},
      {fmt::format("rm {0}; ln -s $PWD/../scans/s2.ply {0}", last), "is a link"},
      {std::string("sed -i s,originals/objects/s2/,../../scans/, data/*.csv") + kRemakeManifest,
       "leads outside"},
      {std::string("sed -i s/,confirmed,/,adored,/ data/decisions.csv") + kRemakeManifest,
       "decisions.csv, row 2: ruling must be"},
      {std::string("sed -i s/^s0,/s9,/ data/decisions.csv") + kRemakeManifest, "names s9"},
      {fmt::format("echo >> {}{}", last, kRemakeManifest), "is not the file"},
      {std::string("sed -i 's/\"format\": 1/\"format\": 2/' data/datapackage.json") +
           kRemakeManifest,
       "later version"}};
  for (const auto& [fault, cause] : faults) {
    REQUIRE(Shell("rm -rf bad; cp -r bag bad; cd bad; " + fault).status == 0);
    const Finished refused = other.Run({"import", *this / "bad"});
    CHECK(refused.status == 1);
    CHECK_HAS(refused.err, cause);
  }
  REQUIRE(Shell(R"sh(/usr/bin/python3 -m zipfile -c bad.zip bag; /usr/bin/python3 -c "import zipfile
with zipfile.ZipFile('bad.zip', 'a') as z: z.writestr('bag/../outside', 'x')")sh")
              .status == 0);
  CHECK_HAS(other.Run({"import", *this / "bad.zip"}).err, "leads outside");
  CHECK(other.Ask({"list"})["total"] == 0);

  // As a repository gives it back, after somebody has looked into it.
  REQUIRE(Shell("cd bag; find data -type f | xargs sha512sum | sed 's/$/\r/' > "
                "manifest-sha512.txt; rm *sha256.txt; touch data/.DS_Store; "
                "cd ..; /usr/bin/python3 -m zipfile -c good.zip bag")
              .status == 0);
  CHECK(other.Ask({"import", *this / "good.zip"})["added"] == 7);
}

TEST_CASE_FIXTURE(
    CachedFixture,
    "an export takes no more memory for a large original, and refuses a damaged one") {
  const PeakMemory peak;
  launcher = peak.Launcher();
  Ask({"export", "small"});
  const double before_mib = peak.Mib();
  constexpr long kPaddingMib = 64;
  Write("large.xyz", EncodeXyz(ClearSherd(3, 0).surface));
  REQUIRE(Shell(fmt::format(
                    "yes '# padding' | head -n {} >> large.xyz; touch -d '1 hour ago' large.xyz",
                    (kPaddingMib << 20U) / 10))
              .status == 0);
  Ask({"add", "large.xyz"});
  Ask({"export", "large"});
  CHECK(peak.Mib() < before_mib + kPaddingMib / 2.0);
  CHECK(fs::file_size(*this / "large/data/originals/objects/large/large.xyz") ==
        fs::file_size(*this / "large.xyz"));

  const fs::path stored = Ask({"show", "s1"})["stored_at"].get<std::string>();
  fs::remove(stored);
  Write(stored, SherdFile(2).bytes);
  CHECK_HAS(Run({"export", "damaged"}).err, "copy of s1.ply is damaged");
  CHECK(fs::is_empty(*this / "damaged"));
}

}  // namespace ostraca
