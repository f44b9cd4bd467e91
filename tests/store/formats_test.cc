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

void CheckScans(const Desk& desk) {
  CHECK(desk.Ask({"check"})["ok"] == true);
  CHECK(Each(desk.Ask({"list"})["objects"], "id") == Texts{"Süd/0011379", "plate"});
  const Json plate = desk.Ask({"show", "plate"});
  CHECK(plate["units"] == "cm");
  CHECK(plate["earlier"].size() == 1);
  // Whether or not the features are still those of this version.
  desk.Ask({"reindex"});
  CHECK(desk.Ask({"identify", "Süd/0011379"})["hits"][0]["design"] == "d01");
  CHECK(desk.Ask({"proposals"})["total"].get<int>() +
            desk.Ask({"decisions", "d01"})["total"].get<int>() ==
        1);
  CHECK(desk.Ask({"reindex", "--all"})["renewed"] == 3);
  CHECK(desk.Ask({"check"})["ok"] == true);
  CHECK(AsText(ReadFile(desk / "archive/ostraca-archive")) == fmt::format("{}\n", kArchiveFormat));
}

void CheckPeoplesWork(const Desk& desk) {
  const Json sherd = desk.Ask({"show", "Süd/0011379"});
  CHECK(sherd["catalog"] == Json{{"latitude", "12.5"}, {"site", "9XX1"}});
  CHECK(sherd["decisions"][0]["note"] == "kept");
  CHECK(sherd["decisions"][0]["pose"]["turn_deg"] == 30);
  CHECK(desk.Ask({"list", "--where", "site=9xx1"})["total"] == 1);
  CHECK(desk.Ask({"region", "list"})["regions"][0]["name"] == "boss");
  CHECK(Each(desk.Ask({"hold"})["holds"], "id") == Texts{"restricted"});
  CHECK(desk.Ask({"token", "list"})["tokens"][0]["role"] == "read");
  CHECK(desk.Ask({"report", "--number", "1"})["new_designs"] == Json{"d01"});
  CheckScans(desk);
  CHECK(desk.Ask({"hold", "--release", "restricted"})["records"] == Json{"object:restricted"});
}

}  // namespace

TEST_CASE_FIXTURE(Desk, "every format that was released opens whole") {
  for (int format = 1; format <= kArchiveFormat; ++format) {
    INFO("format ", format);
    fs::remove_all(*this / "archive");
    fs::copy(Kept(fmt::format("archive-{}", format)), *this / "archive",
             fs::copy_options::recursive);
    format == 1 ? CheckScans(*this) : CheckPeoplesWork(*this);
  }
}

TEST_CASE_FIXTURE(Desk, "so does a backup") {
  fs::remove_all(*this / "archive");
  Ask({"restore", Kept("backup-1"), "archive"});
  CheckPeoplesWork(*this);
}

}  // namespace ostraca
