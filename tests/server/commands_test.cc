// Commands, while a daemon holds the archive.

#include <atomic>
#include <csignal>
#include <filesystem>
#include <sstream>
#include <thread>

#include "tests/support/daemon.h"
#include "tests/support/samples.h"

namespace ostraca {

TEST_CASE_FIXTURE(CachedFixture, "commands print the same with the daemon as without") {
  Write("in/a.ply", SherdFile(3).bytes);
  Write("in/b.ply", SherdFile(3).bytes);
  Write("in/c.ply", AsBytes("words"));
  Write("in/notes.doc", AsBytes("words"));
  Write("labels.csv", AsBytes("id,design\ns0,d0"));
  const std::vector<Texts> commands{
      {"add", "in", "--dry-run"},
      {"add", "in", "--json"},
      {"design", "add", "designs", "--mm-per-px", "0.25"},
      {"list", "--csv"},
      {"identify", "scans/s1.ply", "--out", "out"},
      {"find", "d2", "--json"},
      {"similar", "r0", "--at=12,12,0", "--radius", "8", "--top", "2"},
      {"segment", "s0", "--out", "out"},
      {"evaluate", "--labels", "labels.csv"},
      {"set", "a", "--flip"},
      {"rename", "a", "z"},
      {"remove", "z"},
      {"weights"},
      {"check"},
      {"show", "nothing"},
      {"set", "s0"}};
  const auto transcript = [&] {
    Texts all;
    for (const Texts& words : commands) {
      const Finished it = Run(words);
      all.push_back(fmt::format("{}\n{}", it.status, it.out));
      // Progress, which depends on timing, has no such start.
      std::istringstream lines(it.err);
      for (std::string line; std::getline(lines, line);)
        all.back() += line.starts_with("ostraca: ") ? line : "";
    }
    all.push_back(Sha256(ReadFile(*this / "out/s1-sheet.png")));
    std::filesystem::remove_all(*this / "out");
    return all;
  };
  std::filesystem::copy(*this / "archive", *this / "before",
                        std::filesystem::copy_options::recursive);
  const Texts alone = transcript();
  std::filesystem::remove_all(*this / "archive");
  std::filesystem::rename(*this / "before", *this / "archive");
  const Daemon daemon(*this);
  const Texts through = transcript();
  for (std::size_t i = 0; i < alone.size(); ++i) CHECK(through[i] == alone[i]);
  CHECK_HAS(Run({"serve", "--port", "0"}).err, "a daemon holds");
}

TEST_CASE_FIXTURE(CachedFixture,
                  "Ctrl-C in a command, or SIGTERM in the daemon, stops the work cleanly") {
  Daemon daemon(*this, "", {"--threads", "1"});
  Program reindexing = Start({"reindex", "--all"});
  REQUIRE(Eventually([&] { return daemon.Read("/api/status")["reindex_unfinished"] == true; }));
  std::string reason = "interrupted";
  SUBCASE("command") { reindexing.Signal(SIGINT); }
  SUBCASE("daemon") {
    CHECK(daemon.Stop(SIGTERM).status == 0);
    reason = "the daemon stopped";
  }
  const Finished stopped = reindexing.Wait();
  CHECK(stopped.status == 1);
  CHECK_HAS(stopped.err, reason);
  CHECK(Ask({"reindex"})["renewed"] == 7);
}

TEST_CASE_FIXTURE(CachedFixture,
                  "eight clients miss nothing throughout a full reindex and other writers") {
  const Daemon daemon(*this);
  const Json request{{"subject", {{"name", "d1"}}}, {"among", {"s0", "s1", "s2"}}};
  // The match graph and the decision below change the odds of the hits, and nothing else.
  const auto without_odds = [](const Json& hits) {
    Json by_object{{"first", hits.at(0)["object"]}};
    for (Json hit : hits) {
      hit.erase("chance_hits");
      by_object[hit["object"].get<std::string>()] = hit;
    }
    return by_object;
  };
  const Json found = without_odds(daemon.Ask("/api/find", request)["hits"]);
  const Json marking{{"subject", {{"name", "r0"}}},
                     {"at", {{12, 12, 0}}},
                     {"radius", 8},
                     {"options", {{"top", 1}}}};
  std::atomic<int> wrong = 0;
  std::atomic<int> asked = 0;
  {
    std::vector<std::jthread> clients;
    clients.reserve(8);
    for (int i = 0; i < 8; ++i) {
      clients.emplace_back([&, i](const std::stop_token& stop) {
        for (; !stop.stop_requested();
             ++asked, std::this_thread::sleep_for(std::chrono::milliseconds(300))) {
          const Reply reply =
              i == 0   ? daemon.Post("/api/similar", marking)
              : i <= 2 ? daemon.Post("/api/find", request)
                       : daemon.Get(i % 2 == 0 ? "/api/objects?prefix=s" : "/api/status");
          const bool is_right =
              reply.status == 200 &&
              (i == 0   ? reply.Parsed()["hits"][0]["object"] == "r0"
               : i <= 2 ? without_odds(reply.Parsed()["hits"]) == found
                        : reply.Parsed().value("total", reply.Parsed().value("sherds", 0)) == 3);
          wrong += is_right ? 0 : 1;
        }
      });
    }
    Program reindexing = Start({"reindex", "--all"});
    Program adding = Start({"add", Write("new.ply", SmallRelief(1).bytes), "--kind", "relief"});
    Ask({"backup", "backups"});
    Ask({"confirm", "s0", "d0"});
    CHECK(adding.Wait().status == 0);
    Ask({"hold", "new"});
    CHECK(Ask({"check"})["ok"] == true);
    Ask({"remove", "new"});
    CHECK(reindexing.Wait().status == 0);
  }
  CHECK(asked > 8);
  CHECK(wrong == 0);
  CHECK(Ask({"check"})["ok"] == true);
  Ask({"restore", "backups", "restored"});
  CHECK(Ask({"-C", "restored", "check"})["ok"] == true);
}

}  // namespace ostraca
