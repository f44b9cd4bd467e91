// The built program, as users and their scripts run it.

#include <csignal>
#include <filesystem>
#include <fstream>
#include <opencv2/imgcodecs.hpp>

#include "evaluation/datasets.h"
#include "io/writers.h"
#include "tests/support/daemon.h"
#include "tests/support/forms.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace ostraca {

namespace fs = std::filesystem;

TEST_CASE_FIXTURE(PopulatedFixture,
                  "searches answer in the documented JSON, and write their evidence") {
  CHECK(Ask({"list"})["objects"][1]["id"] == "s1");
  const Json identified = Ask({"identify", "s1", "--top", "2", "--out", "pictures"});
  CHECK(identified["verdict"] == "match");
  CHECK(identified["hits"][1]["verdict"] == "none");
  REQUIRE(identified["hits"].size() == 2);
  CHECK(identified["hits"][0]["design"] == "d1");
  CHECK(identified["hits"][0]["chamfer_mm"] < 0.5);
  CHECK(identified["hits"][0]["pose"]["mirrored"] == false);
  CHECK(identified["pictures"] ==
        Json{"pictures/s1-01-d1.png", identified["pictures"][1], "pictures/s1-sheet.png"});
  for (const std::string path : identified["pictures"]) CHECK(cv::imread(*this / path).cols > 300);
  CHECK(Ask({"identify", "scans/s1.ply", "--top", "2"})["hits"] == identified["hits"]);
  CHECK(Ask({"find", "d2"})["hits"][0]["object"] == "s2");
  CHECK(Ask({"find", "designs/d2.png", "--mm-per-px", "0.25"})["hits"] ==
        Ask({"find", "d2"})["hits"]);
  CHECK(Ask({"segment", "s0"})["pictures"] ==
        Json{"s0-relief.png", "s0-curves.png", "s0-mask.png"});
  CHECK(Ask({"show", "d0", "--out", "."})["polarity"] == "light");
  CHECK(fs::exists(*this / "d0-curves.png"));
  CHECK(Program(path(), {"-C", "archive", "find", "d2", "--csv"}, {"LC_ALL=de_DE.UTF-8"})
            .Wait()
            .out == Run({"find", "d2", "--csv"}).out);
}

TEST_CASE_FIXTURE(PopulatedFixture, "an id comes before a path, and a prefix settles a clash") {
  Ask({"rename", "s1", "d1"});
  const Finished clash = Run({"find", "d1"});
  CHECK(clash.status == 2);
  CHECK_HAS(clash.err, "design:d1 or object:d1");
  CHECK(Ask({"find", "design:d1"})["hits"][0]["object"] == "d1");
  CHECK(Ask({"identify", "d1"})["hits"][0]["design"] == "d1");
  Ask({"rename", "s2", "scans/s0.ply"});
  CHECK(Ask({"identify", "scans/s0.ply"})["hits"][0]["design"] == "d2");
}

TEST_CASE_FIXTURE(PopulatedFixture,
                  "users' text stays text in spreadsheets, terminals and file names") {
  Ask({"rename", "s0", "=SUM(1,\"2\")"});
  CHECK_HAS(Run({"list", "--csv"}).out, "\"'=SUM(1,\"\"2\"\")\",sherd");
  Ask({"rename", "s1", "../../<b>é"});
  CHECK(Ask({"show", "../../<b>e\u0301", "--out", "out"})["pictures"][0] ==
        "out/_._..__b_é-relief.png");
  const Finished escape = Run({"rename", "s2", "a\033[2Jb"});
  CHECK(escape.status == 2);
  CHECK(escape.err.find('\033') == std::string::npos);
}

TEST_CASE_FIXTURE(PopulatedFixture,
                  "no output has a character that controls a terminal or reverses a name") {
  const std::string reversing{'\xE2', '\x80', '\xAE'};  // U+202E
  const std::string value = "a\x1b[2J\u009b\x7f" + reversing + "b";
  Ask({"catalog", "import",
       Write("c.csv", AsBytes("id,site,x\x1b\ns0," + value + ",1\n" + value + ",2,3"))});
  Ask({"confirm", "s0", "d0", "--note", "a\rb" + value});
  Ask({"rename", "s1", reversing + "gnp.exe"});
  Ask({"catalog", "export", "exported.csv"});
  CHECK(Ask({"catalog", "import", "exported.csv"})["changed"] == 0);
  launcher = {"/bin/sh", "-c", "\"$@\" | /bin/cat", "sh", BuiltProgram()};
  for (const Texts& words : std::vector<Texts>{{"catalog", "export"},
                                               {"catalog", "export", "--json"},
                                               {"catalog", "import", "c.csv", "--csv"},
                                               {"show", "s0"},
                                               {"show", "s0", "--csv"},
                                               {"decisions", "--csv"},
                                               {"list"},
                                               {"find", "d1", "--out", "out"}}) {
    const std::string out = Run(words).out;
    for (const std::string& control : {reversing, std::string("\x1b"), std::string("\u009b"),
                                       std::string("\x7f"), std::string("\rb")})
      CHECK_MESSAGE(out.find(control) == std::string::npos, words[0]);
  }
  CHECK(Ask({"show", "s0"})["catalog"]["site"] == value);
  CHECK(fs::exists(*this / "out/d1-01-_gnp.exe.png"));
}

TEST_CASE_FIXTURE(PopulatedFixture,
                  "an import lists the first few unmatched rows, and counts the rest") {
  std::string csv = "id,site\ns0,a\n";
  for (int i = 0; i < 500; ++i) csv += fmt::format("x{},b\n", i);
  const std::string out = Run({"catalog", "import", Write("c.csv", AsBytes(csv))}).out;
  CHECK(std::ranges::count(out, '\n') < 30);
  CHECK_HAS(out, "and 480 more");
  CHECK(Ask({"catalog", "import", "c.csv"})["unmatched"].size() == 500);
}

TEST_CASE_FIXTURE(CliFixture, "a hit's pictures take little more memory than their files") {
  Ask({"design", "add", Write("d1.png", DesignFile(1).bytes), "--mm-per-px", "0.25"});
  Ask({"add", Write("s1.ply", SherdFile(1).bytes)});
  {
    Archive archive(*this / "archive", Archive::Access::kWrite);
    Record record = archive.Find(Collection::kObjects, "s1").value();
    const Features features{
        {{}, record.findings, archive.features().LoadSegmentation(record.serial)},
        archive.features().LoadPattern(record.serial)};
    for (int i = 0; i < 59; ++i)
      archive.Store({{{.id = fmt::format("copy{}", i), .current = record.current}, features}});
  }
  // Measured in a daemon, since a child's peak memory includes this process's from before the exec.
  const Daemon daemon(*this, "", {"--threads", "1"});
  const auto peak_mib = [&](const char* top) {
    Ask({"find", "d1", "--top", top, "--out", "out"});
    std::ifstream status(fmt::format("/proc/{}/status", daemon.program().id()));
    for (std::string word; status >> word && word != "VmHWM:";) continue;
    long kib = 0;
    status >> kib;
    return kib / 1024;
  };
  const long peak_of_ten = peak_mib("10");
  CHECK(peak_mib("60") - peak_of_ten < 75);
}

TEST_CASE_FIXTURE(PopulatedFixture, "a source that disappears is marked, and its object stays") {
  fs::rename(*this / "scans/s1.ply", *this / "moved.ply");
  CHECK_HAS(Run({"add", "scans"}).err, "s1: its source file is gone");
  CHECK(Ask({"show", "s1"})["source_missing"] == true);
  CHECK(Ask({"reindex", "--all"})["renewed"] == 6);
  CHECK(Ask({"add", "moved.ply"})["duplicate"] == 1);
  CHECK(Ask({"show", "s1"})["source_missing"] == false);
}

TEST_CASE_FIXTURE(CliFixture, "wrong usage is 2, failure is 1, and no match is 0") {
  for (const std::vector<std::string>& words :
       std::vector<std::vector<std::string>>{{},
                                             {"frobnicate"},
                                             {"identify"},
                                             {"add"},
                                             {"design"},
                                             {"list", "--json", "--csv"},
                                             {"find", "a", "--top", "0"},
                                             {"add", "a", "--units", "feet"},
                                             {"add", "a", "--mm-per-px", "nan"},
                                             {"add", "a", "--mm-per-px", "-1"},
                                             {"rename", "a"}}) {
    CHECK(Run(words).status == 2);
  }
  CHECK(Program(path(), {"list"}).Wait().status == 2);
  CHECK(Run({"--help"}).status == 0);
  const Finished unknown = Run({"identify", "nothing", "--json"});
  CHECK(unknown.status == 1);
  CHECK_HAS(unknown.Parsed()["error"].get<std::string>(), "no object is called nothing");
  Write("a.ply", SherdFile(1).bytes);
  CHECK(Ask({"identify", "a.ply"})["hits"].empty());
}

TEST_CASE_FIXTURE(CliFixture,
                  "files that are not scans are skipped in a folder, and fail when named") {
  Write("in/Grabung Süd/壺 1.ply", SherdFile(1).bytes);
  for (const char* name :
       {"._a.ply", ".DS_Store", "Thumbs.db", "b.ply.part", "notes.txt", "photo.jpg"})
    Write(fs::path("in") / name, AsBytes("words"));
  Write("in/drawing.png", DesignFile(1).bytes);
  const Json added = Ask({"add", "in"});
  CHECK(added["skipped"] == 7);
  CHECK(Ask({"list"})["objects"][0]["id"] == "Grabung Süd/壺 1");
  CHECK(Run({"add", "in/notes.txt"}).status == 1);
}

TEST_CASE_FIXTURE(CliFixture,
                  "empty, truncated and malformed files fail one by one, in little memory") {
  const Bytes whole = SherdFile(1).bytes;
  const std::vector<NamedBytes> bad{
      {"empty.xyz", {}},
      {"cut.ply", {whole.begin(), whole.begin() + 5000}},
      {"lying.ply",
       ToBytes("ply\nformat binary_little_endian 1.0\nelement vertex 99000000\nproperty double "
               "x\nproperty double y\nproperty double z\nend_header\nxx")},
      {"lying.stl", ToBytes(std::string(80, ' ') + "\xFF\xFF\xFF\x01")},
      {"words.png", ToBytes("words")}};
  for (const NamedBytes& file : bad) Write("in/" + file.name, file.bytes);
  Write("in/good.ply", whole);
  const PeakMemory peak;
  launcher = peak.Launcher();
  const Finished finished = Run({"add", "in", "--json"});
  CHECK(finished.status == 1);
  CHECK(peak.Mib() < 1024);
  for (const NamedBytes& file : bad) CHECK_HAS(finished.err, "in/" + file.name + ": ");
  CHECK(finished.Parsed()["failed"] == bad.size());
  CHECK(Ask({"list"})["objects"].size() == 1);
}

TEST_CASE_FIXTURE(CliFixture,
                  "a glTF's buffer is kept with it, and a tray has a picture of which is which") {
  const SourceFile model = MeshForms(ClearSherd(1, 0).surface).at(9).file;
  Write("in/" + model.name, model.bytes);
  Write("in/" + model.companions.at(0).name, model.companions[0].bytes);
  Write("in/tray.xyz", EncodeXyz(SimulatedTray(2, true)));
  Ask({"add", "in"});
  fs::remove_all(*this / "in");
  CHECK(Ask({"reindex", "--all"})["renewed"] == 3);
  const Json shown = Ask({"show", "tray-2", "--out", "."});
  CHECK(shown["tray"] == Json{"tray-1", "tray-2"});
  CHECK(cv::imread(*this / "tray-tray.png").cols > 800);
  CHECK_HAS(Run({"remove", "tray-1"}).out, "kept the original");
  CHECK_HAS(Run({"remove", "tray-2"}).out, "deleted the original");
}

TEST_CASE_FIXTURE(
    CliFixture,
    "after Ctrl-C or a kill, all that was reported is there and the command carries on") {
  for (std::uint64_t i = 0; i < 8; ++i) Write("in/" + SherdFile(i).name, SherdFile(i).bytes);
  int signal = 0;
  SUBCASE("Ctrl-C") { signal = SIGINT; }
  SUBCASE("kill") { signal = SIGKILL; }
  Program adding = Start({"add", "in", "--threads", "1"});
  REQUIRE(Eventually([&] { return !adding.OutSoFar().empty(); }));
  adding.Signal(signal);
  const Finished stopped = adding.Wait();
  CHECK(stopped.status == (signal == SIGINT ? 1 : -SIGKILL));
  const Json again = Ask({"add", "in"});
  CHECK(again["unchanged"] >= std::ranges::count(stopped.out, '\n'));
  CHECK(again["added"] > 0);
  CHECK(Ask({"find", "s0"})["hits"].size() == 7);
}

TEST_CASE("the demo finds the design that it planted") {
  const Scratch folder;
  const Finished demo =
      Program(folder.path(), {"demo", "--designs", "3", "--sherds", "6", "--reliefs", "2"}).Wait();
  CHECK(demo.status == 0);
  CHECK(fs::exists(folder / "ostraca-demo/pictures/s001-01-d01.png"));
  CHECK(fs::exists(folder / "ostraca-demo/pictures/slab-01-sheet.png"));
  CHECK(fs::exists(folder / "ostraca-demo/pictures/rebuilt-drawing.svg"));
  CHECK(ReadSherdLabels(folder / "ostraca-demo/truth/labels.csv").at(4) ==
        std::pair<std::string, std::string>("s005", "d02"));
}

}  // namespace ostraca
