// Backing up and restoring.

#include <fmt/chrono.h>

#include <filesystem>

#include "tests/support/daemon.h"
#include "tests/support/damage.h"
#include "tests/support/samples.h"

namespace ostraca {

namespace fs = std::filesystem;

TEST_CASE_FIXTURE(
    CachedFixture,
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
  Ask({"restore", "backups", "earlier", "--at", "1", "--with-removed"});
  CHECK(Answers(*this / "earlier") == before);
  CHECK(Ask({"-C", "earlier", "check"})["ok"] == true);

  const std::string removed(AsText(SherdFile(0).bytes).substr(5000, 200));
  CHECK(FindFilesContaining(*this / "backups", removed).size() == 1);
  Ask({"backup", "backups", "--keep", "2"});
  CHECK(FindFilesContaining(*this / "backups", removed).empty());
}

TEST_CASE_FIXTURE(CachedFixture,
                  "damage in a backup is named, costs only itself, and is repaired by --verify") {
  Ask({"backup", "backups"});
  Flip(FileInBackup(*this / "backups", Sha256(SherdFile(1).bytes)), 0.5);
  const Finished restored = Run({"restore", "backups", "first"});
  CHECK(restored.status == 1);
  CHECK_HAS(restored.err, "s1.ply is damaged");
  CHECK(Answers(*this / "first") == Answers(*this / "archive"));
  CHECK_HAS(Run({"backup", "backups", "--verify"}).err, "has been copied again");
  Ask({"restore", "backups", "second"});
  Flip(*this / "backups/backups" / Ask({"backup", "backups"})["name"].get<std::string>(), 0.5);
  CHECK_HAS(Run({"restore", "backups", "third"}).err, "--at");
}

TEST_CASE_FIXTURE(CachedFixture,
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

TEST_CASE_FIXTURE(CachedFixture, "backup and restore leave alone what is not theirs") {
  CHECK_HAS(Run({"backup", "scans"}).err, "neither a folder of backups nor empty");
  CHECK_HAS(Run({"backup", "archive/inside"}).err, "inside the archive");
  Ask({"backup", "backups"});
  CHECK_HAS(Run({"restore", "backups", "archive"}).err, "an archive already");
  CHECK_HAS(Run({"restore", "backups", "scans"}).err, "not an empty folder");
  CHECK_HAS(Run({"restore", "scans", "new"}).err, "not a folder that `ostraca backup` made");
  Ask({"init", "other"});
  CHECK_HAS(Run({"-C", "other", "backup", "backups"}).err, "another archive's");
}

TEST_CASE_FIXTURE(CachedFixture,
                  "each backup looks for damage, and reports what it can and cannot repair") {
  Ask({"backup", "backups"});
  Ask({"remove", "s0"});
  const auto copy_of = [&](std::uint64_t sherd) {
    return FileInBackup(*this / "backups", Sha256(SherdFile(sherd).bytes));
  };
  SUBCASE("flipped") {
    for (const std::uint64_t sherd : {0U, 1U}) Flip(copy_of(sherd), 0.5);
  }
  SUBCASE("gone") {
    for (const std::uint64_t sherd : {0U, 1U}) fs::remove(copy_of(sherd));
  }
  const Finished next = Run({"backup", "backups"});
  CHECK(next.status == 1);
  CHECK_HAS(next.err, copy_of(1).string() + " was damaged or gone, and has been copied again");
  CHECK_HAS(next.err, copy_of(0).string() + " is damaged or gone, and the archive has no copy");
  CHECK_HAS(Run({"status"}).out, "found 2 damaged");
  CHECK(ReadFile(copy_of(1)) == SherdFile(1).bytes);
  Run({"backup", "backups", "--keep", "1"});
  CHECK(Ask({"backup", "backups"})["damaged"].empty());
}

TEST_CASE_FIXTURE(CachedFixture, "a backup does not start anew below an empty mount point") {
  Ask({"backup", "mount/backups"});
  fs::remove_all(*this / "mount/backups");
  CHECK_HAS(Run({"backup", "mount/backups"}).err, "mount it");
  CHECK(fs::is_empty(*this / "mount"));
  Ask({"backup", "mount/backups", "--anew"});
}

TEST_CASE_FIXTURE(CliFixture, "a date is the local one") {
  Ask({"backup", "backups"});
  const std::time_t made =
      std::time(nullptr) - Ask({"status"})["last_backup"]["age_seconds"].get<std::time_t>();
  // A zone in which it is another day than in UTC.
  const std::time_t hours = made / 3600 % 24 < 12 ? -14 : 14;
  const auto restore = [&](std::time_t time) {
    return Start(
               {"restore", "backups", "new", "--at", fmt::format("{:%Y-%m-%d}", fmt::gmtime(time))},
               {fmt::format("TZ=FAR{}", -hours)})
        .Wait()
        .status;
  };
  CHECK(restore(made) == 1);
  CHECK(restore(made + hours * 3600) == 0);
}

TEST_CASE_FIXTURE(
    CachedFixture,
    "a restore revives no token, and nothing that a later backup knows to be held or removed") {
  Ask({"catalog", "import", Write("c.csv", AsBytes("id,site\ns2,9TF2"))});
  Ask({"backup", "backups"});
  const std::string token = Ask({"token", "add", "visitor"})["token"];
  Ask({"backup", "backups"});
  Ask({"remove", "s0"});
  Ask({"rename", "s1", "renamed"});
  Ask({"hold", "renamed", "later"});
  Ask({"catalog", "withhold", "site"});
  const std::string last = Ask({"backup", "backups"})["name"];
  fs::remove_all(*this / "archive");

  const auto check_restricted = [&] {
    CHECK(Each(Ask({"list"})["objects"], "id") == Texts{"r0", "s2"});
    CHECK(FindFilesContaining(*this / "archive", AsText(SherdFile(0).bytes).substr(5000, 200))
              .empty());
    CHECK_HAS(Run({"add", Write("later.ply", SmallRelief(5).bytes)}).err, "on hold");
    CHECK(Ask({"catalog", "columns"})["columns"][0]["open"] == false);
    CHECK(Ask({"check"})["ok"] == true);
    const Daemon daemon(*this);
    CHECK(daemon.Get("/api/objects").status == 401);
    CHECK(daemon.With({{"Authorization", "Bearer " + token}}).Get("/api/objects").status == 401);
    CHECK(Holder(*this, daemon, "visitor").Get("/api/objects").status == 200);
  };
  for (const char* number : {"1", "2", "3"}) {
    Ask({"restore", "backups", "archive", "--at", number});
    check_restricted();
    fs::remove_all(*this / "archive");
  }
  Ask({"restore", "backups", "archive", "--at", "1", "--with-removed"});
  CHECK(Each(Ask({"list"})["objects"], "id") == Texts{"r0", "s0", "s2"});

  Flip(*this / "backups/backups" / last, 0.5);
  const Finished unsure = Run({"restore", "backups", "other", "--at", "1"});
  CHECK(unsure.status == 1);
  CHECK_HAS(unsure.err, "repeat any holds and removals that only it knew of");
}

}  // namespace ostraca
