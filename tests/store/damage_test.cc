// Flipped bytes, the check that finds them, and the repairs.

#include "tests/support/damage.h"

#include <csignal>
#include <filesystem>

#include "service/browse.h"
#include "store/disk/keys.h"
#include "store/feature_indexes.h"
#include "store/index/index_manifest.h"
#include "store/index/index_segment.h"
#include "store/upkeep/check.h"
#include "tests/support/daemon.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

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

}  // namespace

TEST_CASE_FIXTURE(CachedFixture, "a flipped byte anywhere is found, or changes no answer") {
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

TEST_CASE_FIXTURE(CachedFixture, "the repair that check names does repair") {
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
    archive.database().Commit(
        {keys::Erase(keys::SecondaryKeys(record).at(1)),
         {ColumnFamily::kDerived, keys::OfFeatures(record.serial, "pattern")}});
    archive = Archive(*this / "archive", Archive::Access::kRead);
    CHECK(Run({"check", "--json"}).Parsed()["problems"].size() == 2);
    CHECK(repair() == "ostraca reindex --all");
    Ask({"reindex", "--all"});
  }
  SUBCASE("the key by which it is searched") {
    Archive archive(*this / "archive", Archive::Access::kWrite);
    archive.database().Commit(
        {keys::Erase(keys::SecondaryKeys(archive.Find(Collection::kObjects, "s1").value()).at(2))});
    archive = Archive(*this / "archive", Archive::Access::kRead);
    CHECK(Browse(Context(*this / "archive", Archive::Access::kRead, {}), {}).sherds ==
          Texts{"s0", "s1", "s2"});
    CHECK(repair() == "ostraca reindex --all");
    Ask({"reindex", "--all"});
  }
  SUBCASE("its bit among the live ones") {
    Archive archive(*this / "archive", Archive::Access::kWrite);
    for (const std::string& key : archive.database().Keys(ColumnFamily::kRecords, "live/object"))
      archive.database().Commit({keys::Put(key)});
    archive = Archive(*this / "archive", Archive::Access::kRead);
    CHECK(repair() == "ostraca reindex --all");
    Ask({"reindex", "--all"});
  }
  SUBCASE("a bit among the live ones that has no record") {
    Archive archive(*this / "archive", Archive::Access::kWrite);
    const std::string key = archive.database().Keys(ColumnFamily::kRecords, "live/object").at(0);
    archive.database().Commit({keys::Put(key, archive.database().Get(key).value() + "\x01")});
    archive = Archive(*this / "archive", Archive::Access::kRead);
    CHECK(repair() == "ostraca reindex --all");
    Ask({"reindex", "--all"});
  }
  SUBCASE("a shard that lacks the vectors of a record") {
    Archive archive(*this / "archive", Archive::Access::kWrite);
    const IndexSpec spec = MakeIndexSpec(Kind::kSherd, DescriptorType::kPattern);
    IndexManifest manifest = ReadManifest(archive, spec);
    const Bytes empty = SegmentWriter(spec.dimensions, 1).Finish();
    SegmentFiles(archive.folder(), spec.name).Put(Sha256(empty), empty);
    manifest.shards = {{Sha256(empty), 0, archive.Counter(), 3, 0}};
    WriteManifest(archive, spec, manifest, nullptr);
    archive = Archive(*this / "archive", Archive::Access::kRead);
    CHECK(repair() == "ostraca reindex --all");
    Ask({"reindex", "--all"});
  }
  SUBCASE("a table of features") {
    const Json sound = Answers(*this / "archive");
    Flip(FilesIn(*this / "archive/db", ".sst").back(), 0.9999);
    CHECK_HAS(repair(), "ostraca backup");
    const Finished partial = Run({"backup", "backups"});
    CHECK(partial.status == 1);
    CHECK_HAS(partial.err, "were left out");
    fs::remove_all(*this / "archive");
    Ask({"restore", "backups", "archive"});
    Ask({"reindex"});
    CHECK(Answers(*this / "archive") == sound);
  }
  CHECK(Ask({"check"})["ok"] == true);
}

}  // namespace ostraca
