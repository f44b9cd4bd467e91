// Fault injection: a kill, a full disk, one failed write or a power cut in the middle of each
// command that writes. A few points are tried here; `./run faults` tries them all.

#include <sys/stat.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <thread>
#include <tuple>

#include "base/installation.h"
#include "service/search.h"
#include "store/curation/removal.h"
#include "store/disk/keys.h"
#include "store/upkeep/check.h"
#include "store/upkeep/runs.h"
#include "tests/support/daemon.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

bool TriesAll() { return std::getenv("OSTRACA_ALL_FAULTS") != nullptr; }

// `r0` is in the backup, `s0` and `d0` came after it, and `r1` and `r2` are still to be added.
struct TemplateArchive : CliFixture {
  TemplateArchive() {
    Ask({"add", Write("r0.ply", SmallRelief(0).bytes), "--kind", "relief"});
    Ask({"backup", "backups"});
    Ask({"design", "add", Write("d0.png", DesignFile(0).bytes), "--mm-per-px", "0.25"});
    Ask({"add", Write("s0.ply", SherdFile(0).bytes)});
    Ask({"confirm", "s0", "d0"});
    Ask({"reindex"});
    for (const std::uint64_t i : {1U, 2U}) Write("in/" + SmallRelief(i).name, SmallRelief(i).bytes);
    const CliFixture partner;
    partner.Ask({"add", *this / "in", "--kind", "relief"});
    partner.Ask({"confirm", "r1", "r2", "--relation", "mould"});
    partner.Ask({"export", *this / "bag"});
    for (const std::uint64_t i : {1U, 2U})
      Ask({"add", Write(fmt::format("t{}.ply", i), SherdFile(0, i).bytes)});
    // So that `reindex --all` replaces the features of one object, and keeps those of the others.
    Archive archive(*this / "archive", Archive::Access::kWrite);
    const auto background = [&](const char* id) {
      return keys::OfFeatures(archive.Find(Collection::kObjects, id).value().serial, "background");
    };
    archive.database().Commit({{ColumnFamily::kDerived, background("t1"),
                                archive.database().Get(ColumnFamily::kDerived, background("t2"))}});
  }
};

std::string InodeOf(const fs::path& path) {
  struct stat status{};
  stat(path.c_str(), &status);
  return std::to_string(status.st_ino);
}

// NOLINTNEXTLINE(misc-no-recursion)
void LayOutSynced(const fs::path& notes, const std::string& inode, const fs::path& folder) {
  fs::create_directory(folder);
  std::ifstream list(notes / inode);
  for (std::string number, type, name; list >> number >> type >> name;) {
    if (type == "d") {
      LayOutSynced(notes, number, folder / name);
    } else {
      WriteFile(folder / name, fs::exists(notes / number) ? ReadFile(notes / number) : Bytes());
    }
  }
}

class FaultTrial : public CliFixture {
 public:
  explicit FaultTrial(std::string command) : command_(std::move(command)) {
    fs::remove_all(*this / "archive");
    for (const char* part : {"archive", "backups"})
      fs::copy(Original() / part, *this / part, fs::copy_options::recursive);
  }

  [[nodiscard]] Texts Faulty(const std::string& kind, std::size_t at) const {
    return {"LD_PRELOAD=" + WorkerProgram().replace_filename("libostraca-faults.so").string(),
            "ASAN_OPTIONS=verify_asan_link_order=0",
            "FAULT_ROOT=" + path().string(),
            "FAULT_NOTES=" + notes.path().string(),
            "FAULT_KIND=" + kind,
            fmt::format("FAULT_AT={}", at)};
  }

  [[nodiscard]] Program Begin(const Texts& environment = {}) const {
    if (command_ == "add")
      return Start({"add", Original() / "in", "--kind", "relief"}, environment);
    if (command_ == "import") return Start({"import", Original() / "bag"}, environment);
    if (command_ == "reconstruct")
      return Start({"reconstruct", "s0", "t1", "t2", "--save", "rebuilt"}, environment);
    if (command_ == "remove") return Start({"remove", "r0"}, environment);
    if (command_ == "reindex") return Start({"reindex", "--all"}, environment);
    return Start({"backup", "backups", "--keep", "1"}, environment);
  }

  void DropWhatWasNotSynced() const {
    const Scratch after;
    LayOutSynced(notes.path(), InodeOf(path()), after.path());
    for (const char* part : {"archive", "backups"}) {
      fs::remove_all(*this / part);
      fs::rename(after / part, *this / part);
    }
  }

  void Verify(const Finished& finished) const {
    INFO("status ", finished.status, ": ", finished.out, finished.err);
    CHECK(finished.status <= 1);
    CHECK((finished.status >= 0 || finished.status == -SIGKILL));
    Verify("archive", finished, true);
    // The next writer recovers the database, and finishes a removal.
    Ask({"hold", "another"});
    Verify("archive", finished, true);
    CHECK_FALSE(IsPurgeOwed(Archive(*this / "archive", Archive::Access::kRead)));
    if (command_ == "import") {
      // The same command carries on, and doubles nothing.
      CHECK(Begin().Wait().status == 0);
      CHECK(Ask({"decisions"})["decisions"].size() == 2);
    }
    if (command_ != "backup") return;
    CHECK(Restore(*this / "backups", *this / "restored", {}, {}).failed.empty());
    Verify("restored", finished, finished.status == 0);
    CHECK(Begin().Wait().status == 0);
  }

  Scratch notes;

 private:
  static const TemplateArchive& Original() {
    static const TemplateArchive kModel;
    return kModel;
  }

  void Verify(const char* root, const Finished& finished, bool has_all) const {
    const CheckResult checked = CheckArchive(*this / root, {});
    REQUIRE_MESSAGE(checked.ok, ToText(checked));
    const Context context(*this / root, Archive::Access::kRead, {});
    const auto has = [&](const std::string& id) {
      return context.archive().Find(Collection::kObjects, id).has_value();
    };
    if (command_ != "remove") CHECK(has("r0"));
    if (command_ == "remove" && finished.status == 0) {
      CHECK_FALSE(has("r0"));
      CHECK(FindFilesContaining(*this / root, AsText(SmallRelief(0).bytes).substr(5000, 200))
                .empty());
    }
    for (const std::string id : {"r1", "r2"}) {
      if (finished.out.find("added      " + id) != std::string::npos) CHECK(has(id));
    }
    if ((command_ == "add" || command_ == "import") && finished.status == 0) CHECK(has("r2"));
    if (command_ == "reconstruct" && finished.status == 0)
      CHECK(context.archive().Find(Collection::kDesigns, "rebuilt").has_value());
    if (!has_all) return;
    CHECK(Identify(context, {.subject = {"s0"}, .among = {"d0"}}).hits.at(0).decisions.size() == 1);
  }

  std::string command_;
};

void InjectFaults(const std::string& command) {
  const FaultTrial sound(command);
  const Clock::time_point start = Clock::now();
  REQUIRE(sound.Begin(sound.Faulty("error", 0)).Wait().status == 0);
  const Clock::duration took = Clock::now() - start;
  const std::size_t writes = fs::file_size(sound.notes / "count");
  REQUIRE(writes > 20);
  Random random(writes);
  const auto any_write = [&] {
    return static_cast<std::size_t>(random.Between(1, static_cast<int>(writes)));
  };

  const int kills = TriesAll() ? 50 : 3;
  int interrupted = 0;
  for (int seed = 0; interrupted < kills; ++seed) {
    INFO("kill ", seed);
    REQUIRE(seed < 10 * kills);
    const FaultTrial trial(command);
    // At a write, at any moment, or the daemon at any moment while it works for the command.
    std::optional<Daemon> daemon;
    if (seed % 3 == 2) daemon.emplace(trial);
    Program program = trial.Begin(seed % 3 == 0 ? trial.Faulty("kill", any_write()) : Texts());
    if (seed % 3 != 0) std::this_thread::sleep_for(took * random.Uniform(0, 0.9));
    if (daemon) daemon->Stop(SIGKILL);
    if (seed % 3 == 1) program.Signal(SIGKILL);
    const Finished finished = program.Wait();
    // A kill that came too late does not count.
    interrupted += finished.status != 0 ? 1 : 0;
    trial.Verify(finished);
  }

  std::vector<std::size_t> points{any_write(), any_write()};
  if (TriesAll()) points.resize(writes);
  if (TriesAll()) std::iota(points.begin(), points.end(), 1);
  for (const std::string kind : {"error", "full", "cut"}) {
    // A power cut may also come just after the command has said that it is done.
    if (kind == "cut") points.push_back(10 * writes);
    for (const std::size_t at : points) {
      INFO(kind, " at write ", at);
      const FaultTrial trial(command);
      const Finished finished = trial.Begin(trial.Faulty(kind, at)).Wait();
      if (kind == "cut") trial.DropWhatWasNotSynced();
      trial.Verify(finished);
    }
  }
  MESSAGE(command, ": ", kills, " kills, and ", 3 * points.size() - 2, " faults among its ", writes,
          " writes");
}

}  // namespace

TEST_CASE("add loses nothing that it acknowledged") { InjectFaults("add"); }
TEST_CASE("remove takes all of one and none of the others") { InjectFaults("remove"); }
TEST_CASE("reindex loses nothing") { InjectFaults("reindex"); }
TEST_CASE("import loses nothing, and can be run again") { InjectFaults("import"); }
TEST_CASE("a reconstruction is saved whole or not at all") { InjectFaults("reconstruct"); }
TEST_CASE("backup leaves the last whole one, or a new one") { InjectFaults("backup"); }

TEST_CASE("the daemon outlives a full disk, says so, and takes the file once there is room") {
  const FaultTrial trial("add");
  const Daemon daemon(trial, "watch = {settle_seconds = 0, walk_seconds = 0.5}",
                      {"--watch", "in", "--kind", "relief"}, trial.Faulty("error", 0));
  trial.notes.Write("full", {});
  CHECK_HAS(trial.Run({"rename", "s0", "lost"}).err, "No space left");
  CHECK(daemon.Get("/health").status == 503);
  trial.Write("in/r1.ply", SmallRelief(1).bytes);
  CHECK(Eventually(
      [&] { return daemon.program().ErrSoFar().find("files wait") != std::string::npos; }));
  CHECK(daemon.Ask("/api/identify", About("s0"))["hits"][0]["design"] == "d0");
  fs::remove(trial.notes / "full");
  CHECK(Eventually([&] { return daemon.Get("/api/objects/r1").status == 200; }));
  CHECK(daemon.Get("/health").status == 200);
  CHECK(trial.Ask({"status"})["failures"].empty());
  CHECK(trial.Ask({"check"})["ok"] == true);
}

TEST_CASE("it starts on a full disk too, and serves searches") {
  const FaultTrial trial("add");
  trial.notes.Write("full", {});

  const Daemon daemon(trial, "", {}, trial.Faulty("error", 0));
  CHECK(daemon.Get("/health").status == 503);
  CHECK(daemon.Ask("/api/identify", About("s0"))["hits"][0]["design"] == "d0");
  CHECK_HAS(trial.Run({"rename", "s0", "lost"}).err, "No space left");
  fs::remove(trial.notes / "full");
  CHECK(Eventually([&] { return trial.Run({"rename", "s0", "kept"}).status == 0; }));
  CHECK(trial.Ask({"check"})["ok"] == true);
}

TEST_CASE_FIXTURE(CachedFixture, "a purge that was cut short does not wait for a reindex") {
  {
    Archive archive(*this / "archive", Archive::Access::kWrite);
    RemoveRecords(archive, {archive.Find(Collection::kObjects, "s0").value()});
    std::ignore = BeginRun(archive, true);
  }
  const Daemon daemon(*this, "", {"--threads", "1"});
  Json status;
  REQUIRE(Eventually([&] {
    // With its workers stopped, the reindex cannot end.
    for (const pid_t worker : daemon.program().Children()) kill(worker, SIGSTOP);
    status = daemon.Read("/api/status");
    return status["purge_unfinished"] == false;
  }));
  CHECK(status["reindex_unfinished"] == true);
  for (const pid_t worker : daemon.program().Children()) kill(worker, SIGCONT);
}

}  // namespace ostraca
