// `extract` and `add --extracted`. tests/tools/slurm_test.sh runs them on Slurm.

#include <filesystem>
#include <tuple>

#include "base/installation.h"
#include "features/segmentation/weights.h"
#include "io/writers.h"
#include "tests/support/daemon.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

struct PackFixture : CliFixture {
  PackFixture() {
    for (const std::uint64_t i : {0U, 1U}) Write("in/" + SherdFile(i).name, SherdFile(i).bytes);
    Write("in/tray.ply", EncodePly(SimulatedTray(2, true)));
    Write("in/notes.docx", AsBytes("no scan"));
  }

  // With a program that has no worker, which therefore can extract nothing.
  [[nodiscard]] Finished AddWithoutWorker(const std::string& more = "") const {
    fs::create_directory(*this / "bin");
    fs::copy(BuiltProgram(), *this / "bin", fs::copy_options::skip_existing);
    if (!fs::exists(*this / "bin/data"))
      fs::create_symlink(BesideProgram("data"), *this / "bin/data");
    return Shell("bin/ostraca -C archive add in --extracted packs --json " + more);
  }
};

}  // namespace

TEST_CASE_FIXTURE(PackFixture, "packs stand in for extraction, and the answers are the same") {
  for (const char* shard : {"0/2", "1/2"})
    Ask({"extract", "in", "--shard", shard, "--out", "packs", "--prefix", "a"});
  int unchanged = 0;
  Write("in/later.docx", AsBytes("moves no other file to another shard"));
  for (const char* shard : {"0/2", "1/2"}) {
    const Json again = Ask({"extract", "in", "--shard", shard, "--out", "packs"});
    CHECK(again["extracted"] == 0);
    unchanged += again["unchanged"].get<int>();
    // Runs that go wrong leave the pack as it is.
    CHECK(Run({"extract", "absent", "--shard", shard, "--out", "packs"}).status == 1);
    std::ignore = Run({"extract", "in/notes.docx", "--shard", shard, "--out", "packs"});
  }
  CHECK(unchanged == 3);
  Ask({"extract", "in", "--shard", "7/100", "--out", "packs"});

  SUBCASE("alone") {
    const Finished added = AddWithoutWorker();
    CHECK_MESSAGE(added.status == 0, added.err);
    CHECK(added.err.find("pack") == std::string::npos);
  }
  SUBCASE("through the daemon") {
    const Daemon daemon(*this);
    CHECK(Ask({"add", "in", "--extracted", "packs"})["added"] == 3);
    CHECK(daemon.program().Children().empty());
  }
  const CliFixture plain;
  plain.Ask({"add", *this / "in"});
  for (const char* search : {"find", "similar"}) {
    const Json hits = Ask({search, "s0"})["hits"];
    CHECK_FALSE(hits.empty());
    CHECK(hits == plain.Ask({search, "s0"})["hits"]);
  }
  CHECK(Ask({"check"})["ok"] == true);
}

TEST_CASE_FIXTURE(PackFixture, "a pack that cannot serve is named, and its files are extracted") {
  Ask({"extract", "in", "--out", "packs"});
  const fs::path pack = "packs/shard-0-of-1.pack";
  std::string bytes = Read(pack);
  std::string message = pack.string() + " is damaged";
  SUBCASE("a changed bit in the features") { bytes[1000] ^= 1; }
  SUBCASE("in the directory") { bytes[bytes.size() - 40] ^= 1; }
  SUBCASE("cut short") { bytes.resize(bytes.size() / 2); }
  SUBCASE("other weights") {
    Weights own = DecodeWeights("", ReadFile(DataFile(kShippedWeights)));
    own.note = "another";
    Ask({"weights", Write("own.weights", EncodeWeights(own))});
    message = pack.string() + " is stale";
  }
  SUBCASE("a scan that has changed since") {
    Write("in/s0.ply", SherdFile(2).bytes);
    message = "1 of 3 files were in no pack";
  }
  Write(pack, AsBytes(bytes));
  const Finished added = Run({"add", "in", "--extracted", "packs"});
  CHECK(added.status == 0);
  CHECK_HAS(added.err, message);
  CHECK(Ask({"list"})["objects"].size() == 4);
}

TEST_CASE_FIXTURE(PackFixture, "a pack serves only its own options, and lets nothing past a hold") {
  Ask({"extract", "in", "--out", "packs", "--face", "+z"});
  CHECK(AddWithoutWorker().Parsed()["failed"] == 3);
  Ask({"hold", "s1"});
  const Json added = AddWithoutWorker("--face +z").Parsed();
  CHECK(added["added"] == 2);
  CHECK(added["held"] == 1);
}

TEST_CASE_FIXTURE(PackFixture, "extract names what it cannot read, and refuses a wrong shard") {
  Write("in/broken.ply", AsBytes("ply\nformat ascii 1.0\n"));
  const Finished finished = Run({"extract", "in", "--out", "packs", "--json"});
  CHECK(finished.status == 1);
  CHECK_HAS(finished.err, "broken.ply");
  CHECK(finished.Parsed()["extracted"] == 3);
  for (const char* shard : {"2/2", "1", "-1/2", "0/0", "a/b"})
    CHECK(Run({"extract", "in", "--out", "packs", "--shard", shard}).status == 2);
  CHECK_HAS(Run({"add", "in", "--extracted", "absent"}).err, "cannot read the packs in absent");
}

}  // namespace ostraca
