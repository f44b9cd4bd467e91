// Flipped bytes, the check that finds them, and the backups that mend them.

#include <csignal>
#include <filesystem>

#include "service/collection/browsing.h"
#include "store/disk/keys.h"
#include "store/upkeep/check.h"
#include "tests/support/daemon.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

void Flip(const fs::path& file, double where) {
  Bytes bytes = ReadFile(file);
  bytes.at(static_cast<std::size_t>(where * static_cast<double>(bytes.size()))) ^= 0x10U;
  WriteFile(file, bytes);
}

std::vector<fs::path> FilesIn(const fs::path& folder, const std::string& pattern = "") {
  std::vector<fs::path> files;
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    if (fs::is_regular_file(path) && fs::file_size(path) > 0 &&
        path.filename().string().find(pattern) != std::string::npos)
      files.push_back(path);
  }
  std::ranges::sort(files, {}, [](const fs::path& path) { return fs::file_size(path); });
  return files;
}

Json Answers(const fs::path& root) {
  const Service service(root, Archive::Access::kRead, AllCores());
  return {service.List(), service.Identify({{"s1"}, {.top = 1}, {"d1"}}),
          service.Similar({.subject = {"r0"},
                           .at = {{12, 12, 0}},
                           .radius = 8,
                           .options = {.top = 1},
                           .within = {"r0"}})};
}

}  // namespace

TEST_CASE_FIXTURE(Restocked, "a flipped byte anywhere is found, or changes no answer") {
  // Killed, so that its last changes are in the log alone.
  Daemon daemon(*this);
  Ask({"confirm", "s1", "d1"});
  Ask({"rename", "s2", "renamed"});
  daemon.Stop(SIGKILL);
  const Json sound = Answers(*this / "archive");
  Random random(1);
  for (const fs::path& file : FilesIn(*this / "archive")) {
    const std::string name = file.filename();
    const bool is_log = name.ends_with(".log") || name.starts_with("MANIFEST");
    for (int i = 0; i < (is_log ? 6 : 1); ++i) {
      // The first flip in a log is in a length, which passes for a torn write.
      const double where =
          i == 0 && is_log ? 5.5 / static_cast<double>(fs::file_size(file)) : random.Uniform(0, 1);
      INFO(file.string(), " at ", where);
      Flip(file, where);
      bool is_found = true;
      try {
        is_found = !CheckArchive(*this / "archive", {}).ok;
        CHECK(Answers(*this / "archive") == sound);
      } catch (const Error& error) {
        CHECK(error.kind() == ErrorKind::kStorage);
        CHECK(is_found);
      }
      if (is_log || name.ends_with(".sst") || name.size() == 64) CHECK(is_found);
      Flip(file, where);
    }
  }
  CHECK(Ask({"check"})["ok"] == true);
}

TEST_CASE_FIXTURE(Restocked, "the repair that check names does repair") {
  const auto repair = [&] {
    const Finished checked = Run({"check", "--json"});
    REQUIRE(checked.status == 1);
    return checked.Parsed()["problems"][0]["repair"].get<std::string>();
  };
  const std::string original = Ask({"show", "s1"})["stored_at"];
  SUBCASE("an original") {
    Flip(original, 0.5);
    CHECK(Run({"backup", "backups"}).status == 1);
    CHECK(Ask({"status"})["last_backup"].is_null());
    const std::string source = Ask({"show", "s1"})["source"];
    CHECK(repair() == "ostraca add " + source);
    Ask({"add", source});
  }
  SUBCASE("an original that a backup has") {
    Ask({"backup", "backups"});
    fs::remove(original);
    const std::string copy = FileInBackup(*this / "backups", fs::path(original).filename());
    CHECK(repair() == fmt::format("install -D -m 644 {} {}", copy, original));
    fs::copy(copy, original);
  }
  SUBCASE("the index") {
    fs::remove_all(*this / "archive/index");
    CHECK(repair() == "ostraca reindex");
    Ask({"reindex"});
  }
  SUBCASE("a key, and features") {
    Archive archive(*this / "archive", Archive::Access::kWrite);
    const Record record = archive.Find(Collection::kObjects, "s1").value();
    archive.database().Commit({keys::Erase(keys::LeadingTo(record).at(1)),
                               {Family::kDerived, keys::OfFeatures(record.serial, "pattern")}});
    archive = Archive(*this / "archive", Archive::Access::kRead);
    CHECK(Run({"check", "--json"}).Parsed()["problems"].size() == 2);
    CHECK(repair() == "ostraca reindex --all");
    Ask({"reindex", "--all"});
  }
  SUBCASE("the key by which it is searched") {
    Archive archive(*this / "archive", Archive::Access::kWrite);
    archive.database().Commit(
        {keys::Erase(keys::LeadingTo(archive.Find(Collection::kObjects, "s1").value()).at(2))});
    archive = Archive(*this / "archive", Archive::Access::kRead);
    CHECK(Browse(Service(*this / "archive", Archive::Access::kRead, {}), {}).sherds ==
          Texts{"s0", "s1", "s2"});
    CHECK(repair() == "ostraca reindex --all");
    Ask({"reindex", "--all"});
  }
  SUBCASE("a table of features") {
    const Json sound = Answers(*this / "archive");
    Flip(FilesIn(*this / "archive/db", ".sst").back(), 0.9999);
    CHECK_HAS(repair(), "ostraca backup");
    Ask({"backup", "backups"});
    fs::remove_all(*this / "archive");
    Ask({"restore", "backups", "archive"});
    Ask({"reindex"});
    CHECK(Answers(*this / "archive") == sound);
  }
  CHECK(Ask({"check"})["ok"] == true);
}

TEST_CASE_FIXTURE(
    Restocked,
    "a backup beside the daemon copies only what is new, and restores the same answers") {
  const Daemon daemon(*this);
  Write("archive/settings.toml", AsBytes("catalog.withheld = ['finder']"));
  Ask({"confirm", "s1", "d1", "--note", "clear"});
  Ask({"catalog", "import", Write("c.csv", AsBytes("id,site\ns1,9TF2"))});
  const Json first = Ask({"backup", "backups"});
  CHECK(first["copied_files"] == first["files"]);
  CHECK(Ask({"backup", "backups"})["copied_files"] == 0);
  CHECK(Ask({"status"})["last_backup"]["age_seconds"] < 60);
  const Json before = Answers(*this / "archive");
  Ask({"remove", "s0"});
  CHECK(Ask({"backup", "backups"})["copied_bytes"] < first["copied_bytes"].get<int>() / 20);

  Ask({"restore", "backups", "last"});
  CHECK(Answers(*this / "last") == Answers(*this / "archive"));
  CHECK(ReadFile(*this / "last/settings.toml") == ReadFile(*this / "archive/settings.toml"));
  Ask({"restore", "backups", "earlier", "--at", "1"});
  CHECK(Answers(*this / "earlier") == before);
  CHECK(Ask({"-C", "earlier", "check"})["ok"] == true);

  const std::string removed(AsText(SherdFile(0).bytes).substr(5000, 200));
  CHECK(FilesHolding(*this / "backups", removed).size() == 1);
  Ask({"backup", "backups", "--keep", "2"});
  CHECK(FilesHolding(*this / "backups", removed).empty());
}

TEST_CASE_FIXTURE(Restocked,
                  "damage in a backup is named, costs only itself, and is mended by --verify") {
  Ask({"backup", "backups"});
  Flip(FileInBackup(*this / "backups", Sha256(SherdFile(1).bytes)), 0.5);
  const Finished restored = Run({"restore", "backups", "first"});
  CHECK(restored.status == 1);
  CHECK_HAS(restored.err, "s1.ply is damaged");
  CHECK(Answers(*this / "first") == Answers(*this / "archive"));
  Ask({"backup", "backups", "--verify"});
  Ask({"restore", "backups", "second"});
  Flip(*this / "backups/backups" / Ask({"backup", "backups"})["name"].get<std::string>(), 0.5);
  CHECK_HAS(Run({"restore", "backups", "third"}).err, "--at");
}

TEST_CASE_FIXTURE(Restocked,
                  "a restored copy that is served does not take over the backups by itself") {
  Ask({"backup", "backups"});
  std::filesystem::remove_all(*this / "archive");
  Ask({"restore", "backups", "archive"});
  const Daemon daemon(*this, "backup = {folder = 'backups', keep = 1}");
  CHECK_HAS(daemon.Post("/api/backup").body, "another copy");
  Ask({"backup", "backups"});
  CHECK(daemon.Post("/api/backup").status == 200);
  // Nor does a backup elsewhere make it forget that this folder should be there.
  Ask({"backup", "elsewhere"});
  std::filesystem::remove_all(*this / "backups");
  CHECK_HAS(daemon.Post("/api/backup").body, "mount it");
}

TEST_CASE_FIXTURE(Restocked, "backup and restore leave alone what is not theirs") {
  CHECK_HAS(Run({"backup", "scans"}).err, "neither a folder of backups nor empty");
  CHECK_HAS(Run({"backup", "archive/inside"}).err, "inside the archive");
  Ask({"backup", "backups"});
  CHECK_HAS(Run({"restore", "backups", "archive"}).err, "an archive already");
  CHECK_HAS(Run({"restore", "backups", "scans"}).err, "not an empty folder");
  CHECK_HAS(Run({"restore", "scans", "new"}).err, "not a folder that `ostraca backup` made");
  Ask({"init", "other"});
  CHECK_HAS(Run({"-C", "other", "backup", "backups"}).err, "another archive's");
}

}  // namespace ostraca
