// A held object is not ingested, under any name.

#include "io/writers.h"
#include "tests/support/daemon.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

struct HoldFixture : CliFixture {
  HoldFixture() {
    Ask({"hold", "s10", "s13"});
    Write("in/s10.ply", SmallRelief(0).bytes);
    Write("in/#recycle/s10.ply", SmallRelief(0).bytes);
    Write("in/A copy that comes first.ply", SmallRelief(0).bytes);
    Write("in/SiteA/s13.ply", SmallRelief(1).bytes);
    Write("in/@Recently-Snapshot/old.ply", SmallRelief(2).bytes);
    Write("in/$RECYCLE.BIN/S-1/$R1.ply", SmallRelief(2).bytes);
    Write("in/s1.ply", SmallRelief(3).bytes);
  }

  [[nodiscard]] Texts Ids() const { return Each(Ask({"list"})["objects"], "id"); }
};

}  // namespace

TEST_CASE_FIXTURE(HoldFixture, "a walk stores no copy or namesake of what is on hold") {
  CHECK(Ask({"add", "in", "--dry-run"})["added"] == 1);
  CHECK(Ask({"add", "in"})["held"] == 3);
  CHECK(Ids() == Texts{"s1"});
  CHECK(Ask({"check"})["originals"] == 1);
  CHECK_HAS(Run({"add", Write("later.ply", SmallRelief(0).bytes), "--not-held"}).err, "is on hold");
  CHECK_HAS(Run({"add", Write("s13 (1).ply", SmallRelief(1).bytes)}).err, "--not-held");
  CHECK_HAS(Run({"add", Write("S10.ply", SmallRelief(4).bytes), "--prefix", "2031-"}).err,
            "--not-held");

  Ask({"add", "in/SiteA/s13.ply", "--prefix", "SiteA", "--not-held"});
  CHECK(Ask({"add", "in"})["unchanged"] == 2);
  Ask({"hold", "--release", "s10"});
  CHECK(Ask({"add", "in/s10.ply"})["added"] == 1);
}

TEST_CASE_FIXTURE(HoldFixture,
                  "a watch stores no copy of what is on hold, and quarantines a namesake") {
  const Daemon daemon(*this, "watch = {settle_seconds = 0.1, walk_seconds = 0.5}",
                      {"--watch", "in"});
  REQUIRE(Eventually([&] {
    const Json status = daemon.Read("/api/status");
    return !Ids().empty() && status["daemon"]["queue"] == 0;
  }));
  CHECK(Ids() == Texts{"s1"});
  CHECK(Ask({"check"})["originals"] == 1);
  const Json failures = daemon.Read("/api/status")["failures"];
  REQUIRE(Each(failures, "id") == Texts{"SiteA/s13"});
  CHECK_HAS(failures[0]["reason"], "--prefix SiteA/ --not-held");
  CHECK(daemon
            .Send("POST", "/api/objects?name=%23recycle/a.ply",
                  std::string(AsText(SmallRelief(2).bytes)))
            .status == 422);

  Ask({"hold", "--release", "s13"});
  CHECK(Eventually([&] {
    return Ids() == Texts{"SiteA/s13", "s1"} && daemon.Read("/api/status")["failures"].empty();
  }));
}

TEST_CASE_FIXTURE(HoldFixture, "a copy that was stored before its bytes were refused is hidden") {
  Ask({"add", Write("copy.ply", SmallRelief(0).bytes)});
  CHECK(Run({"add", "in/s10.ply"}).status == 1);
  CHECK(Ids().empty());
  Ask({"hold", "--release", "s10"});
  CHECK(Ids() == Texts{"copy"});
}

TEST_CASE_FIXTURE(CliFixture, "the bytes of every version stay refused, even after removal") {
  Ask({"add", Write("a.ply", SmallRelief(0).bytes)});
  Ask({"add", Write("a.ply", SmallRelief(1).bytes), "--replace"});
  Ask({"hold", "a"});
  SUBCASE("held") {}
  SUBCASE("removed") { Ask({"remove", "a"}); }
  for (const std::uint64_t seed : {0U, 1U})
    CHECK_HAS(Run({"add", Write("b.ply", SmallRelief(seed).bytes)}).err, "is on hold");
}

TEST_CASE_FIXTURE(CliFixture, "a tray waits if one of its sherds is named like an id on hold") {
  Ask({"hold", "tray-2"});
  Write("in/SiteA/tray.ply", EncodePly(SimulatedTray(2, true)));
  CHECK(Ask({"add", "in"})["held"] == 1);
  CHECK(Ask({"list"})["total"] == 0);
}

}  // namespace ostraca
