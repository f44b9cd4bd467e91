// benchmark-daemon DATA: what a reindex costs with nothing changed, what a full one costs 1, 8 and
// 64 clients that search throughout it, and whether the daemon's memory grows with its requests.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <thread>

#include "base/parallel.h"
#include "base/statistics.h"
#include "benchmarks/served.h"
#include "benchmarks/timing.h"
#include "evaluation/datasets.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

struct Query {
  std::string target;
  Json request;
  Json answer;
};

Json TopHit(const Json& answer) {
  return Json::array({answer["hits"][0]["design"], answer["hits"][0]["object"]});
}

// `find` asks for every sherd, so it has fewer hits if one is missing.
bool LacksAny(const Json& answer, const Json& expected) {
  return answer["hits"].size() != expected["hits"].size() ||
         (expected["verdict"] == "match" && TopHit(answer) != TopHit(expected));
}

// The 95th percentile of the latency of clients that search continuously during `meanwhile`.
double MeasureLatency(const char* name, std::size_t count, const HttpClient& client,
                      const std::vector<Query>& queries, const std::function<void()>& meanwhile) {
  std::mutex mutex;
  std::vector<double> seconds;
  int errors = 0;
  int lacking = 0;
  std::map<std::string, int> changed;
  {
    std::vector<std::jthread> clients;
    clients.reserve(count);
    for (std::size_t first = 0; first < count; ++first) {
      clients.emplace_back([&, first](const std::stop_token& stop) {
        for (std::size_t i = 3 * first; !stop.stop_requested(); ++i) {
          const Query& query = queries[i % queries.size()];
          Reply reply;
          const double took =
              MeasureSeconds([&] { reply = client.Post(query.target, query.request); });
          const std::scoped_lock lock(mutex);
          seconds.push_back(took);
          errors += reply.status != 200 ? 1 : 0;
          if (reply.status != 200) continue;
          lacking += LacksAny(reply.Parsed(), query.answer) ? 1 : 0;
          if (TopHit(reply.Parsed()) != TopHit(query.answer)) ++changed[query.answer["query"]];
        }
      });
    }
    meanwhile();
  }
  fmt::print(
      "{}: {} searches, {} errors, {} lacking a hit or a match; median {:.3f} s, "
      "95th percentile {:.3f} s\n",
      name, seconds.size(), errors, lacking, Quantile(seconds, 0.5), Quantile(seconds, 0.95));
  for (const auto& [id, count] : changed)
    fmt::print("  {} had another first hit {} times\n", id, count);
  return Quantile(seconds, 0.95);
}

void MeasureMemory(const Served& served, const std::vector<Query>& queries) {
  const std::vector<std::string> targets{"/api/objects",     "/api/designs?limit=20", "/api/status",
                                         "/api/objects/s09", "/api/objects/absent",   "/health",
                                         "/api/proposals",   "/api/catalog.csv"};
  const HttpClient async_client = served.client.With({{"Prefer", "respond-async"}});
  fmt::print("resident MiB after each 1000 requests:");
  for (int thousand = 0; thousand < 10; ++thousand) {
    ParallelFor({.threads = 8}, "", 1000, [&](std::size_t i) {
      const Query& query = queries[i / 100 % queries.size()];
      const Reply reply = i % 100 == 0   ? served.client.Post(query.target, query.request)
                          : i % 100 == 1 ? served.client.Get("/api/pictures/s09")
                          : i % 100 == 2 ? served.client.Get("/api/originals/s01")
                          : i % 100 < 8  ? async_client.Post("/api/holds", {{"names", {"later"}}})
                                         : served.client.Get(targets[i % targets.size()]);
      if (reply.status == 0 || reply.status >= 500) Fail(ErrorKind::kInternal, "{}", reply.body);
    });
    fmt::print(" {:.0f}", served.ResidentMib());
  }
  fmt::print("\n");
}

void Measure(const fs::path& data) {
  const Scratch scratch;
  MakeRealArchive(data, scratch.path());
  const Served served(scratch.path());
  const auto reindex = [&](bool all) { served.Call("reindex", {{"all", all}}); };
  reindex(false);
  const double full = MeasureSeconds([&] { reindex(true); });
  const double idle = MeasureSeconds([&] { reindex(false); });
  fmt::print("reindex: {:.3f} s with nothing changed, {:.1f} s in full: {:.2f}%\n", idle, full,
             100 * idle / full);

  std::vector<Query> queries;
  for (const auto& [sherd, design] : ReadSherdLabels(data / "sherds/labels.csv")) {
    queries.push_back({"/api/identify", {{"subject", {{"name", sherd}}}}});
    if (queries.size() % 4 == 1)
      queries.push_back(
          {"/api/find", {{"subject", {{"name", design}}}, {"options", {{"top", 19}}}}});
  }
  for (Query& it : queries) it.answer = served.client.Post(it.target, it.request).Parsed();
  for (const std::size_t clients : {1U, 8U, 64U}) {
    const double alone = MeasureLatency("idle", clients, served.client, queries,
                                        [] { std::this_thread::sleep_for(10s); });
    double seconds = 0;
    const double beside = MeasureLatency("during a full reindex", clients, served.client, queries,
                                         [&] { seconds = MeasureSeconds([&] { reindex(true); }); });
    fmt::print(
        "{} clients: the 95th percentile is {:.2f} times the idle one; the reindex took {:.0f} s\n",
        clients, beside / alone, seconds);
  }
  MeasureMemory(served, queries);
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  if (argc != 2) {
    fmt::print(stderr, "usage: benchmark-daemon DATA\n");
    return 2;
  }
  ostraca::KeepLibrariesSerial();
  ostraca::Measure(argv[1]);
}
