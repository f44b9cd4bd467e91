// Archives and backups as earlier releases wrote them, from simulated scans; see formats/README.md.

#include <filesystem>

#include "base/files.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

fs::path Kept(const std::string& name) {
  return fs::path(__FILE__).parent_path() / "formats" / name;
}

void CheckScans(const CliFixture& fixture) {
  CHECK(fixture.Ask({"check"})["ok"] == true);
  CHECK(Each(fixture.Ask({"list"})["objects"], "id") == Texts{"Süd/0011379", "plate"});
  const Json plate = fixture.Ask({"show", "plate"});
  CHECK(plate["units"] == "cm");
  CHECK(plate["earlier"].size() == 1);
  // Whether or not the features are still those of this version.
  fixture.Ask({"reindex"});
  CHECK(fixture.Ask({"identify", "Süd/0011379"})["hits"][0]["design"] == "d01");
  CHECK(fixture.Ask({"proposals"})["total"].get<int>() +
            fixture.Ask({"decisions", "d01"})["total"].get<int>() ==
        1);
  CHECK(fixture.Ask({"reindex", "--all"})["renewed"] == 3);
  CHECK(fixture.Ask({"check"})["ok"] == true);
  CHECK(AsText(ReadFile(fixture / "archive/ostraca-archive")) ==
        fmt::format("{}\n", kArchiveFormat));
}

void CheckPeoplesWork(const CliFixture& fixture) {
  const Json sherd = fixture.Ask({"show", "Süd/0011379"});
  CHECK(sherd["catalog"] == Json{{"latitude", "12.5"}, {"site", "9XX1"}});
  CHECK(sherd["decisions"][0]["note"] == "kept");
  CHECK(sherd["decisions"][0]["pose"]["turn_deg"] == 30);
  CHECK(fixture.Ask({"list", "--where", "site=9xx1"})["total"] == 1);
  CHECK(fixture.Ask({"region", "list"})["regions"][0]["name"] == "boss");
  CHECK(Each(fixture.Ask({"hold"})["holds"], "id") == Texts{"restricted"});
  CHECK(fixture.Ask({"token", "list"})["tokens"][0]["role"] == "read");
  CHECK(fixture.Ask({"report", "--number", "1"})["new_designs"] == Json{"d01"});
  CheckScans(fixture);
  CHECK(fixture.Ask({"hold", "--release", "restricted"})["records"] == Json{"object:restricted"});
}

void CheckMuseum(const CliFixture& fixture) {
  CHECK(fixture.Ask({"check"})["ok"] == true);
  CHECK(Each(fixture.Ask({"list"})["objects"], "id") == Texts{"plate", "sherd", "tray-1"});
  CHECK(fixture.Ask({"show", "tray-1"})["catalog"] ==
        Json{{"context", "midden"}, {"e_nad83", "298001"}, {"site", "9XX2"}});
  CHECK(Each(fixture.Ask({"decisions"})["decisions"], "relation") ==
        Texts{"paddle", "design", "mould"});
  CHECK(Each(fixture.Ask({"region", "list"})["regions"], "name") == Texts{"left", "right"});
  CHECK(Each(fixture.Ask({"hold"})["holds"], "id") == Texts{"later", "later", "tray-2"});
  CHECK(fixture.Ask({"token", "list"})["tokens"][0]["name"] == "visitor");
  const Json columns = fixture.Ask({"catalog", "columns"})["columns"];
  for (const Json& column : columns) CHECK(column["open"] == (column["name"] == "site"));

  // Whether or not the features are still those of this version.
  fixture.Ask({"reindex"});
  const Json hit = fixture.Ask({"identify", "sherd"})["hits"][0];
  CHECK(hit["verdict"] == "match");
  CHECK(hit["decisions"][0]["note"] == "the same crack");
  CHECK(fixture.Ask({"similar", "region:left"})["hits"][0]["decisions"][0]["relation"] == "mould");
  fixture.Ask({"hold", "--release", "tray-2"});
  const Json released = fixture.Ask({"show", "tray-2"});
  CHECK(released["tray"] == Json{"tray-1", "tray-2"});
  CHECK(released["catalog"]["context"] == "burial");
  CHECK(released["stored_at"] == "");  // The tray still shows the sherd that was removed.

  // That release kept no materials. Adding the scan again brings them.
  const Json plate = fixture.Ask({"show", "plate"});
  CHECK(plate["units"] == "cm");
  fixture.Write("plate.mtl", AsBytes("newmtl clay"));
  const fs::path again =
      fixture.Write("plate.obj", ReadFile(plate["stored_at"].get<std::string>()));
  CHECK(fixture.Ask({"add", again})["unchanged"] == 1);
  CHECK(fixture.Ask({"show", "plate"})["current"]["original"]["companions"].size() == 1);
  CHECK(fixture.Ask({"reindex", "--all"})["renewed"] == 5);
  CHECK(fixture.Ask({"check"})["ok"] == true);
}

}  // namespace

TEST_CASE_FIXTURE(CliFixture, "every archive and backup that was released opens whole") {
  for (const auto& [name, check] : {std::pair("archive-2", &CheckPeoplesWork),
                                    {"backup-1", &CheckPeoplesWork},
                                    {"archive-2-tray", &CheckMuseum},
                                    {"backup-1-tray", &CheckMuseum}}) {
    INFO(std::string(name));
    fs::remove_all(*this / "archive");
    if (std::string_view(name).starts_with("backup")) {
      Ask({"restore", Kept(name), "archive"});
    } else {
      fs::copy(Kept(name), *this / "archive", fs::copy_options::recursive);
    }
    check(*this);
  }
}

TEST_CASE_FIXTURE(CliFixture, "a new archive has an identity from the start") {
  Ask({"backup", "backups"});
  Ask({"init", "other"});
  CHECK_HAS(Run({"-C", "other", "backup", "backups"}).err, "another archive's");
}

}  // namespace ostraca
