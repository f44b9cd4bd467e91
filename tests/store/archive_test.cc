#include "store/archive.h"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <map>
#include <set>
#include <thread>
#include <tuple>

#include "base/files.h"
#include "store/disk/db_handle.h"
#include "store/disk/keys.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using Access = Archive::Access;

struct EmptyArchive : Scratch {
  EmptyArchive() { ArchiveFolder::Create(path()); }
};

Record Put(Archive& archive, const std::string& id, const SourceFile& file) {
  const Record record{.id = id, .current = {.original = Original::Of(file), .added_as = id}};
  archive.KeepOriginal(record.current.original, file);
  return archive.Store({{record, Features{{.findings = {.kind = Kind::kSherd}}, Pattern()}}}).at(0);
}

Record Put(Archive& archive, const std::string& id) {
  return Put(archive, id, {id + ".xyz", ToBytes("scan of " + id)});
}

std::map<fs::path, Bytes> FilesIn(const fs::path& folder) {
  std::map<fs::path, Bytes> files;
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    if (fs::is_regular_file(path)) files[path] = ReadFile(path);
  }
  return files;
}

// The archive as a crash would leave it just after three commits, all of them only in the log.
struct Crashed : Scratch {
  Crashed() {
    const EmptyArchive live;
    Archive archive(live.path(), Access::kWrite);
    for (const char* id : {"a", "b", "c"}) {
      before_last = ReadWatermark(live / "db");
      Put(archive, id);
    }
    fs::copy(live.path(), path(), fs::copy_options::recursive);
    for (const fs::path& file : fs::directory_iterator(path() / "db")) {
      if (file.extension() == ".log") log = std::max(log, file);
    }
  }

  fs::path log;
  std::uint64_t before_last = 0;
};

}  // namespace

TEST_CASE("what was stored is there after reopening, byte for byte") {
  const EmptyArchive folder;
  const SourceFile file{"vase.gltf", ToBytes("model"), {{"parts/vase.bin", ToBytes("buffer")}}};
  {
    Archive archive(folder.path(), Access::kWrite);
    Put(archive, "Ύψος/vase", file);
  }
  const Archive archive(folder.path(), Access::kRead);
  const Original original =
      archive.Find(Collection::kObjects, "Ύψος/vase").value().current.original;
  CHECK(archive.PathOf(original.file).filename() == Sha256(file.bytes));
  CHECK(archive.ReadOriginal(original).bytes == file.bytes);
  CHECK(archive.ReadOriginal(original).companions.at(0).bytes == file.companions[0].bytes);
  CHECK_FALSE(archive.Find(Collection::kDesigns, "Ύψος/vase"));
}

TEST_CASE("a key outlasts a rename and is never used again") {
  const EmptyArchive folder;
  Archive archive(folder.path(), Access::kWrite);
  Put(archive, "other");
  Record record = Put(archive, "a");
  record.id = "other";
  CHECK_REFUSED(archive.Store({{record}}), "is taken");
  record.id = "b";
  archive.Store({{record}});
  CHECK_FALSE(archive.Find(Collection::kObjects, "a"));
  CHECK(archive.Find(Collection::kObjects, "b")->key == record.key);
  archive.Remove({record});
  CHECK(Put(archive, "b").key > record.key);
}

TEST_CASE("an original goes with the last record that needs it") {
  const EmptyArchive folder;
  Archive archive(folder.path(), Access::kWrite);
  const SourceFile tray{"tray.xyz", ToBytes("two sherds")};
  const Record first = Put(archive, "tray-1", tray);
  const Record second = Put(archive, "tray-2", tray);
  CHECK(archive.Remove({first}).empty());
  CHECK(archive.ReadOriginal(second.current.original).bytes == tray.bytes);
  CHECK(archive.Remove({second}).at(0).name == "tray.xyz");
  CHECK(FilesIn(folder / "originals").empty());
  CHECK(archive.ListLive(Kind::kSherd, Artefact::kPattern).empty());
}

TEST_CASE(
    "a removal that was cut short is finished by the next writer, and spares what is needed") {
  const EmptyArchive folder;
  const SourceFile removed{"gone.xyz", ToBytes("gone")};
  Record kept;
  {
    Archive archive(folder.path(), Access::kWrite);
    kept = Put(archive, "kept");
    archive.KeepOriginal(Original::Of(removed), removed);
  }
  Database(folder / "db", Database::Mode::kWrite)
      .Commit({{ColumnFamily::kRecords, std::string(keys::kPurge) + Sha256(removed.bytes), ""},
               {ColumnFamily::kRecords,
                std::string(keys::kPurge) + kept.current.original.file.sha256, ""}});
  const Archive archive(folder.path(), Access::kWrite);
  CHECK(FilesIn(folder / "originals").size() == 1);
  CHECK(fs::exists(archive.PathOf(kept.current.original.file)));
}

TEST_CASE("the bitmap of live serials follows every change, and is made where it is absent") {
  const EmptyArchive folder;
  Archive archive(folder.path(), Access::kWrite);
  Random random(1);
  std::vector<Record> records;
  for (int step = 0; step < 120; ++step) {
    const int action = records.empty() ? 0 : random.Between(0, 6);
    if (action <= 1) {
      records.push_back(Put(archive, std::to_string(step)));
    } else if (action == 2) {
      archive.Remove({records.back()});
      records.pop_back();
    } else if (action <= 4) {
      Record& record = records.at(static_cast<std::size_t>(step) % records.size());
      record.held = action == 3;
      record = archive.Store({{record, Features{{.findings = record.findings}, Pattern()}}}).at(0);
    } else if (action == 5) {
      archive.database().Commit(
          {keys::Put(keys::kCounter, keys::Number(archive.Counter() + 3000))});
    } else {
      for (const std::string& key : archive.database().Keys(ColumnFamily::kRecords, "live/"))
        archive.database().Commit({keys::Erase(key)});
    }
    std::set<std::uint64_t> expected;
    for (const Record& record : records) {
      if (!record.held) expected.insert(record.serial);
    }
    SerialSet serials = archive.LiveSerials(Kind::kSherd, Artefact::kPattern);
    REQUIRE(serials.List() == std::vector(expected.begin(), expected.end()));
    for (const auto& [serial, key] :
         archive.FindLive(Kind::kSherd, Artefact::kPattern, serials.List(3)))
      CHECK(archive.Get(key).serial == serial);
    const std::uint64_t last = archive.Counter() - static_cast<std::uint64_t>(step) % 9;
    serials.EraseThrough(last);
    CHECK(serials.List() == std::vector(expected.upper_bound(last), expected.end()));
    CHECK(serials.size() == serials.List().size());
  }
}

TEST_CASE("a damaged original is noticed, and repaired by storing it again") {
  const EmptyArchive folder;
  Archive archive(folder.path(), Access::kWrite);
  const SourceFile file{"a.xyz", ToBytes("1 2 3")};
  const Original original = Put(archive, "a", file).current.original;
  WriteFile(archive.PathOf(original.file), AsBytes("1 2 4"));
  CHECK_REFUSED(archive.ReadOriginal(original), "damaged");
  archive.KeepOriginal(original, file);
  CHECK(archive.ReadOriginal(original).bytes == file.bytes);
}

TEST_CASE("after a crash, commits are whole, and a torn last write is dropped whole") {
  const Crashed whole;
  CHECK(Archive(whole.path(), Access::kRead).List(Collection::kObjects).size() == 3);
  CHECK(Archive(whole.path(), Access::kWrite).List(Collection::kObjects).size() == 3);
  const Crashed torn;
  WriteWatermark(torn / "db", torn.before_last);
  fs::resize_file(torn.log, fs::file_size(torn.log) - 100);
  const Archive archive(torn.path(), Access::kWrite);
  CHECK(archive.List(Collection::kObjects).size() == 2);
  CHECK(archive.ListLive(Kind::kSherd, Artefact::kPattern).size() == 2);
}

TEST_CASE("damage to acknowledged commits is refused, not rolled back in silence") {
  const Crashed crashed;
  Bytes log = ReadFile(crashed.log);
  SUBCASE("a flipped bit") { log.at(100) ^= 1U; }
  SUBCASE("a lost end") { log.resize(log.size() - 100); }
  WriteFile(crashed.log, log);
  CHECK_REFUSED(Archive(crashed.path(), Access::kRead), "Corruption");
  CHECK_REFUSED(Archive(crashed.path(), Access::kWrite), "Corruption");
}

TEST_CASE("a table that is lost or damaged is refused, not taken for an earlier state") {
  const EmptyArchive folder;
  for (const char* id : {"a", "b"}) {
    Archive archive(folder.path(), Access::kWrite);
    Put(archive, id);
  }
  int tables = 0;
  for (const auto& [path, bytes] : FilesIn(folder / "db")) {
    if (path.extension() != ".sst") continue;
    ++tables;
    WriteFile(path, Bytes(bytes.size()));
    CHECK_REFUSED(Archive(folder.path(), Access::kRead), "Corruption");
    fs::remove(path);
    CHECK_REFUSED(Archive(folder.path(), Access::kRead), path.stem().string());
    WriteFile(path, bytes);
  }
  CHECK(tables > 0);
  CHECK(Archive(folder.path(), Access::kRead).List(Collection::kObjects).size() == 2);
}

TEST_CASE("a snapshot keeps its view, and a purge waits for it") {
  const EmptyArchive folder;
  Archive archive(folder.path(), Access::kWrite);
  const Record record = Put(archive, "qxzvkw");
  std::optional<Archive> before = archive.Snapshot();
  archive.Remove({record});
  const auto let_go = [&](auto...) {
    if (before) CHECK(before->Find(Collection::kObjects, "qxzvkw"));
    before.reset();
  };
  archive.database().PurgeDeleted({{ColumnFamily::kRecords}}, {.on_progress = let_go});
  CHECK(FindFilesContaining(folder.path(), "qxzvkw").empty());
}

TEST_CASE("a newer format is refused untouched, and a reader changes nothing") {
  const EmptyArchive folder;
  const auto before = FilesIn(folder.path());
  CHECK(Archive(folder.path(), Access::kRead).List(Collection::kObjects).empty());
  CHECK(FilesIn(folder.path()) == before);
  WriteFile(folder / "ostraca-archive", AsBytes(std::to_string(kArchiveFormat + 1)));
  const auto newer = FilesIn(folder.path());
  CHECK_REFUSED(Archive(folder.path(), Access::kWrite), "newer Ostraca");
  CHECK(FilesIn(folder.path()) == newer);
}

TEST_CASE("init leaves a folder that is in use alone") {
  const EmptyArchive archive;
  CHECK_REFUSED(ArchiveFolder::Create(archive.path()), "an archive already");
  const Scratch folder;
  folder.Write("notes.txt", AsBytes("mine"));
  CHECK_REFUSED(ArchiveFolder::Create(folder.path()), "not an empty folder");
  CHECK_REFUSED(Archive(folder.path(), Access::kWrite), "not an archive");
  CHECK(FilesIn(folder.path()).size() == 1);
}

TEST_CASE("a second writer waits for the first") {
  const EmptyArchive folder;
  std::optional<Archive> first(std::in_place, folder.path(), Access::kWrite);
  const auto finish_first = [&](auto...) {
    Put(*first, "a");
    first.reset();
  };
  CHECK(Archive(folder.path(), Access::kWrite, {.on_progress = finish_first})
            .Find(Collection::kObjects, "a"));
}

TEST_CASE("readers see every acknowledged commit while writers come and go") {
  const EmptyArchive folder;
  constexpr std::size_t kCommits = 40;
  std::atomic<std::size_t> acknowledged = 0;
  const std::jthread writer([&] {
    for (std::size_t i = 0; i < kCommits; ++i) {
      Archive archive(folder.path(), Access::kWrite);
      Put(archive, std::to_string(i));
      ++acknowledged;
    }
  });
  for (std::size_t least = 0; least < kCommits; least = acknowledged) {
    const Archive archive(folder.path(), Access::kRead);
    const std::vector<Record> records = archive.List(Collection::kObjects);
    CHECK(records.size() >= least);
    for (const Record& record : records)
      CHECK_NOTHROW(std::ignore = archive.features().LoadSegmentation(record.serial));
  }
}

}  // namespace ostraca
