// Watched folders, through a running daemon.

#include <csignal>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <thread>

#include "io/writers.h"
#include "server/settings.h"
#include "tests/support/daemon.h"
#include "tests/support/forms.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

struct Watched : CliFixture {
  // Walks are rare unless `watch` says otherwise, so that events have to do the work.
  void Serve(const std::string& watch = "settle_seconds = 0.3", const std::string& more = {}) {
    fs::create_directories(*this / "in");
    daemon.emplace(
        *this,
        fmt::format("watch = {{{}}}\n{}\n[[folder]]\npath = 'in'\nkind = 'relief'", watch, more));
  }

  [[nodiscard]] Texts Ids() const { return Each(daemon->Read("/api/objects")["objects"], "id"); }
  [[nodiscard]] Json Failures() const { return daemon->Read("/api/status")["failures"]; }

  // When a file that comes now has been stored, all before it have been dealt with.
  void Settle() {
    const NamedBytes marker = SmallRelief(100 + markers++);
    Write("in/z/" + marker.name, marker.bytes);
    REQUIRE(Eventually([&] {
      return std::ranges::count(Ids(), "z/" + fs::path(marker.name).stem().string()) == 1 &&
             daemon->Read("/api/status")["daemon"]["queue"] == 0;
    }));
  }

  std::optional<Daemon> daemon;
  std::uint64_t markers = 0;
};

// The processor time that a process has used, in hundredths of a second. None once it has ended.
std::optional<long> ProcessTicks(pid_t process) {
  std::ifstream stat(fmt::format("/proc/{}/stat", process));
  const Texts fields{std::istream_iterator<std::string>(stat), {}};
  if (fields.size() < 15 || fields[2] == "Z") return std::nullopt;
  return std::stol(fields[13]) + std::stol(fields[14]);
}

}  // namespace

TEST_CASE_FIXTURE(Watched, "a slow copy is stored once and whole, by its folder's settings") {
  fs::create_directories(*this / "scans");
  Write("drawings/d1.png", DesignFile(1).bytes);
  Serve("settle_seconds = 3.5",
        "[[folder]]\npath = 'scans'\nprefix = '2031'\nunits = 'cm'\n"
        "[[folder]]\npath = 'drawings'\nkind = 'design'\nmm_per_px = 0.25");
  const Bytes bytes = EncodeXyz(Moved(ClearSherd(1, 0).surface, cv::Matx33d::eye() * 0.1));
  const std::string_view text = AsText(bytes);
  const std::size_t third = text.find('\n', text.size() / 3) + 1;
  const fs::path path = *this / "scans/pit 4/s1.xyz";
  // A copy that closes the file between its pieces, and one that stalls with it open.
  WriteFile(path, AsBytes(text.substr(0, third)));
  std::this_thread::sleep_for(2500ms);
  {
    std::ofstream copy(path, std::ios::app);
    copy << text.substr(third, third) << std::flush;
    std::this_thread::sleep_for(9s);
    CHECK(Ids().empty());
    copy << text.substr(2 * third);
  }
  const fs::file_time_type written = fs::last_write_time(path);
  REQUIRE(Eventually([&] { return Ids() == Texts{"2031/pit 4/s1"}; }));
  CHECK(daemon->Get("/api/originals/2031/pit%204/s1").body == text);
  CHECK(Ask({"show", "2031/pit 4/s1"})["earlier"].empty());
  CHECK(Ask({"find", "d1"})["hits"][0]["verdict"] == "match");
  CHECK(Failures().empty());
  CHECK(fs::last_write_time(path) == written);
}

TEST_CASE_FIXTURE(Watched, "a copy that stalled and was stored gives way to the whole file") {
  std::string whole;
  for (const auto& [x, y, z] : SimulatedTray(2, false).points)
    whole += fmt::format("{:.3f} {:.3f} {:.3f}\n", x, y, z);
  const std::string start = whole.substr(0, whole.find('\n', whole.size() / 3) + 1);
  fs::create_directories(*this / "scans");
  Serve("settle_seconds = 0.1", "[[folder]]\npath = 'scans'");
  Write("scans/t.xyz", AsBytes(start));
  REQUIRE(Eventually([&] { return Ids() == Texts{"t"}; }));
  Write("scans/t.xyz", AsBytes(whole));
  REQUIRE(Eventually([&] { return Ids() == Texts{"t-1", "t-2"}; }));
  CHECK(daemon->Get("/api/originals/t-1").body == whole);
  CHECK(Failures().empty());
}

TEST_CASE_FIXTURE(Watched, "so does one that was given its full size first, and has been renamed") {
  const Bytes whole = SmallRelief(0).bytes;
  // A longer run of zeros would be refused as unfinished.
  Bytes padded = whole;
  std::fill(padded.end() - 300, padded.end(), 0);
  Serve();
  Write("in/a.ply", padded);
  REQUIRE(Eventually([&] { return Ids() == Texts{"a"}; }));
  Ask({"rename", "a", "b"});
  Write("in/a.ply", whole);
  CHECK(Eventually([&] { return daemon->Get("/api/originals/b").body == AsText(whole); }));
  CHECK(Ids() == Texts{"b"});
}

TEST_CASE_FIXTURE(Watched, "and one that was finished and moved while nobody looked") {
  Bytes part = SmallRelief(0).bytes;
  std::fill(part.end() - 300, part.end(), 0);
  Serve();
  Write("in/a.ply", part);
  Settle();
  daemon.reset();
  fs::remove(*this / "in/a.ply");
  Write("in/done/a.ply", SmallRelief(0).bytes);
  Serve();
  Settle();
  CHECK(Ids() == Texts{"a", "z/r100", "z/r101"});
  CHECK(daemon->Get("/api/originals/a").body == AsText(SmallRelief(0).bytes));
}

TEST_CASE_FIXTURE(Watched,
                  "what was stored of a file that then changed stays marked when the file goes") {
  Serve();
  Write("in/a.ply", SmallRelief(0).bytes);
  Settle();
  Write("in/a.ply", SmallRelief(1).bytes);
  Settle();
  fs::rename(*this / "in/a.ply", *this / "moved.ply");
  Settle();
  CHECK(Each(Failures(), "trouble") == Texts{"changed"});
  CHECK_HAS(Ask({"show", "a"})["warnings"].dump(), "may be an unfinished copy");
  SUBCASE("replaced") {
    Ask({"add", Write("a.ply", SmallRelief(1).bytes), "--replace", "--kind", "relief"});
  }
  SUBCASE("vouched for") { Ask({"add", Write("a.ply", SmallRelief(0).bytes)}); }
  CHECK(Failures().empty());
  CHECK(Ask({"show", "a"})["warnings"].empty());
}

TEST_CASE_FIXTURE(Watched, "a worker that is killed does not cost the file, however often") {
  Serve("settle_seconds = 0.1, walk_seconds = 1");
  Write("in/a.ply", SmallRelief(0).bytes);
  CHECK(Eventually([&] {
    for (const pid_t worker : daemon->program().Children()) kill(worker, SIGKILL);
    return !Failures().empty();
  }));
  CHECK(Failures().dump().find("export it again") == std::string::npos);
  CHECK(Eventually([&] { return Ids() == Texts{"a"} && Failures().empty(); }));
}

TEST_CASE_FIXTURE(Watched, "a worker ends with its daemon, even in the middle of a file") {
  RawSurface large;
  for (int i = 0; i < 3'000'000; ++i)
    large.AddPoint({0.01 * (i % 2000), 0.01 * (i - i % 2000) / 2000, 0.001 * (i % 7)});
  Write("in/large.ply", EncodePly(large));
  Serve("settle_seconds = 0.1");
  REQUIRE(Eventually([&] { return !daemon->program().Children().empty(); }));
  const pid_t worker = daemon->program().Children().front();
  // Processor time, unlike the clock's, does not depend on how busy the machine is.
  const auto ticks = [&] { return ProcessTicks(worker); };
  REQUIRE(Eventually([&] { return ticks() > 200; }));
  const long before = ticks().value();
  daemon->Stop(SIGKILL);
  long last = before;
  CHECK(Eventually([&] {
    const std::optional<long> now = ticks();
    last = now.value_or(last);
    return !now;
  }));
  CHECK(last - before < 50);
}

TEST_CASE_FIXTURE(Watched, "a file that changes waits for a person, with the command to run") {
  Serve();
  Write("in/a b/r.ply", SmallRelief(0).bytes);
  Settle();
  Ask({"rename", "a b/r", "renamed"});
  Ask({"rename", "renamed", "a b/r"});
  Write("in/a b/r.ply", SmallRelief(0).bytes);
  Settle();
  CHECK(Failures().empty());
  const fs::path path = Write("in/a b/r.ply", SmallRelief(1).bytes);
  Settle();
  CHECK(Failures()[0]["trouble"] == "changed");
  CHECK_HAS(Run({"status"}).out,
            fmt::format("ostraca add '{}' --prefix 'a b/' --kind=relief --replace", path.string()));
  CHECK(Ask({"show", "a b/r"})["earlier"].empty());
  CHECK(Ask({"add", path, "--prefix", "a b/", "--kind=relief", "--replace"})["replaced"] == 1);
  CHECK(Failures().empty());
}

TEST_CASE_FIXTURE(Watched,
                  "emptying or unmounting removes nothing, and a walk finds what sent no event") {
  Serve("settle_seconds = 0.1, walk_seconds = 0.5, queue_limit = 2");
  for (std::uint64_t i = 0; i < 5; ++i) Write("in/" + SmallRelief(i).name, SmallRelief(i).bytes);
  REQUIRE(Eventually([&] {
    const Json folder = daemon->Read("/api/status")["daemon"]["folders"][0];
    CHECK(folder["settling"].get<int>() + folder["queued"].get<int>() <= 2);
    return Ids().size() == 5;
  }));
  fs::remove(*this / "in/r0.ply");
  fs::rename(*this / "in", *this / "away");
  REQUIRE(Eventually([&] { return Run({"status"}).out.find("not mounted") != std::string::npos; }));
  CHECK(Ask({"reindex"})["missing_sources"].size() == 5);
  // Nothing watches the folder that it comes back in.
  Write("mounted/r9.ply", SmallRelief(9).bytes);
  fs::rename(*this / "mounted", *this / "in");
  CHECK(Eventually([&] { return Ids().size() == 6; }));
  CHECK(Ask({"check"})["originals"] == 6);
}

#ifndef __SANITIZE_ADDRESS__  // Its own memory would put even a small relief past the limit.
TEST_CASE_FIXTURE(
    Watched, "a file past a worker's limit is set aside until it changes, and costs nothing else") {
  RawSurface large;
  for (int i = 0; i < 3'000'000; ++i)
    large.AddPoint({0.01 * (i % 2000), 0.01 * (i - i % 2000) / 2000, 0.001 * (i % 7)});
  Write("in/large.ply", EncodePly(large));
  Write("in/cut.ply", ByteView(SmallRelief(0).bytes).first(5000));
  Write("in/notes.txt", AsBytes("words"));
  const std::string limit = "workers.memory_limit_mib = 380";
  Serve("settle_seconds = 0.1", limit);
  Settle();
  REQUIRE(Each(Failures(), "id") == Texts{"cut", "large"});
  CHECK_HAS(Failures()[1]["reason"], "limit of 380 MiB");
  CHECK(Ask({"reindex"})["set_aside"].size() == 2);
  const Json before = Failures();

  Serve("settle_seconds = 0.1", limit);
  Settle();
  CHECK(daemon->program().ErrSoFar().find("set aside") == std::string::npos);
  CHECK(Failures() == before);
  Write("in/cut.ply", SmallRelief(0).bytes);
  fs::remove(*this / "in/large.ply");
  Settle();
  CHECK(Failures().empty());
  CHECK(Ids().front() == "cut");
}
#endif

TEST_CASE_FIXTURE(Watched, "a model waits for its companion") {
  Serve();
  const SourceFile model = MeshForms(ClearSherd(1, 0).surface).at(9).file;
  const NamedBytes& buffer = model.companions.at(0);
  Write("in/" + model.name, model.bytes);
  Settle();
  CHECK_HAS(Failures()[0]["reason"], "needs " + buffer.name);
  Write("in/" + buffer.name, ByteView(buffer.bytes).first(1000));
  REQUIRE(Eventually([&] { return Failures()[0]["trouble"] == "failed"; }));
  Write("in/" + buffer.name, buffer.bytes);
  REQUIRE(Eventually([&] { return Ids().size() == 2; }));
  Bytes other = buffer.bytes;
  other.at(100) ^= 1U;
  Write("in/" + buffer.name, other);
  CHECK(Eventually([&] { return Failures()[0]["trouble"] == "changed"; }));
  // It is another scan, so it stays in sight when the stored one goes.
  Ask({"remove", fs::path(model.name).stem()});
  Settle();
  CHECK(Eventually([&] { return Failures()[0]["trouble"] == "failed"; }));
}

TEST_CASE_FIXTURE(Watched, "files that stay unreadable keep no others out of a full queue") {
  for (const char* name : {"in/a.gltf", "in/b.gltf"})
    Write(name, AsBytes(R"({"buffers": [{"uri": "a.bin"}]})"));
  Write("in/r0.ply", SmallRelief(0).bytes);
  Serve("settle_seconds = 0.1, queue_limit = 1");
  CHECK(Eventually([&] { return Ids() == Texts{"r0"}; }));
  CHECK(Each(Failures(), "trouble") == Texts{"unreadable", "unreadable"});
}

TEST_CASE_FIXTURE(Watched,
                  "the watch neither takes what is held nor brings back what was removed") {
  Serve();
  Ask({"hold", "r0"});
  for (std::uint64_t i = 0; i < 2; ++i) Write("in/" + SmallRelief(i).name, SmallRelief(i).bytes);
  Settle();
  Ask({"remove", "r1"});
  Write("in/r1.ply", SmallRelief(1).bytes);
  Write("in/copy.ply", SmallRelief(1).bytes);
  Serve();
  Settle();
  CHECK(Ids() == Texts{"z/r100", "z/r101"});
  CHECK(Failures().empty());
  CHECK(Ask({"check"})["originals"] == 2);

  // A new scan under a removed id is neither stored nor lost from sight.
  Write("in/r1.ply", SmallRelief(2).bytes);
  Ask({"hold", "--release", "r0"});
  Settle();
  CHECK(Ids() == Texts{"r0", "z/r100", "z/r101", "z/r102"});
  CHECK_HAS(Failures()[0]["reason"], "one that was removed");
  CHECK(Ask({"add", "in/r1.ply", "--kind", "relief"})["added"] == 1);
}

TEST_CASE_FIXTURE(CliFixture,
                  "the commented settings are the defaults, and a misspelt one stops the start") {
  const fs::path shipped = fs::path(__FILE__).parent_path() / "../../config/settings.toml";
  std::string defaults;
  std::string examples;
  std::ifstream file(shipped);
  for (std::string line; std::getline(file, line);) {
    const bool is_default = line.size() > 1 && line[0] == '#' && std::isalpha(line[1]) != 0;
    defaults += line.substr(is_default ? 1 : 0) + "\n";
    examples += line.substr(line.starts_with("##") ? 2 : 0) + "\n";
  }
  CHECK(Json(ReadSettings(Write("a.toml", AsBytes(defaults)))) == Json(DaemonSettings()));
  CHECK(ReadSettings(Write("b.toml", AsBytes(examples))).folders.at(1).collection ==
        Collection::kDesigns);
  CHECK(
      ReadSettings(Write("c.toml", AsBytes("\xEF\xBB\xBFreindex.at = 03:15:00\r\n"))).reindex.at ==
      "03:15:00");

  for (const auto& [text, reason] : std::vector<std::pair<std::string, std::string>>{
           {"[server]\nprot = 1", "server.prot is not known"},
           {"[[folder]]\nunits = 'mm'", "folder[0].path is absent"},
           {"[[folder]]\npath = 'a'\nunits = 'feet'", "must be one of"},
           {"[[folder]]\npath = 'a'\nmm_per_px = 0,1", "line 3"},
           {"[[folder]]\npath = 'a'\n[[folder]]\npath = 'a/b'", "side by side"},
           {"reindex.at = '25:00'", "time of day"}}) {
    Write("archive/settings.toml", AsBytes(text));
    const Finished refused = Run({"serve", "--port", "0"});
    CHECK(refused.status == 2);
    CHECK_HAS(refused.err, reason);
  }
}

}  // namespace ostraca
