// benchmark-daemon DATA: what a reindex costs with nothing changed, what a full one costs 1, 8 and
// 64 clients that search throughout it, and whether the daemon's memory grows with its requests.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>

#include "base/parallel.h"
#include "base/statistics.h"
#include "benchmarks/page.h"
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

struct Load {
  std::vector<double> seconds;  // Of each search.
  int errors = 0;
  int lacking = 0;
  int changed = 0;  // In the first hit.
};

// Clients search continuously during `meanwhile`.
Load MeasureLoad(std::size_t count, const HttpClient& client, const std::vector<Query>& queries,
                 const std::function<void()>& meanwhile) {
  std::mutex mutex;
  Load load;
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
          load.seconds.push_back(took);
          load.errors += reply.status != 200 ? 1 : 0;
          if (reply.status != 200) continue;
          load.lacking += LacksAny(reply.Parsed(), query.answer) ? 1 : 0;
          load.changed += TopHit(reply.Parsed()) != TopHit(query.answer) ? 1 : 0;
        }
      });
    }
    meanwhile();
  }
  return load;
}

std::string MeasureMemory(const Served& served, const std::vector<Query>& queries) {
  const std::vector<std::string> targets{"/api/objects",     "/api/designs?limit=20", "/api/status",
                                         "/api/objects/s09", "/api/objects/absent",   "/health",
                                         "/api/proposals",   "/api/catalog.csv"};
  const HttpClient async_client = served.client.With({{"Prefer", "respond-async"}});
  std::vector<double> mib(10);
  for (double& resident : mib) {
    ParallelFor({.threads = 8}, "", 1000, [&](std::size_t i) {
      const Query& query = queries[i / 100 % queries.size()];
      const Reply reply = i % 100 == 0   ? served.client.Post(query.target, query.request)
                          : i % 100 == 1 ? served.client.Get("/api/pictures/s09")
                          : i % 100 == 2 ? served.client.Get("/api/originals/s01")
                          : i % 100 < 8  ? async_client.Post("/api/holds", {{"names", {"later"}}})
                                         : served.client.Get(targets[i % targets.size()]);
      if (reply.status == 0 || reply.status >= 500) Fail(ErrorKind::kInternal, "{}", reply.body);
    });
    resident = served.ResidentMib();
  }
  return fmt::format("After each further 1,000 mixed requests, the daemon holds {:.0f} MiB.\n",
                     fmt::join(mib, ", "));
}

void Measure(const fs::path& data) {
  const Scratch scratch;
  MakeRealArchive(data, scratch.path());
  const Served served(scratch.path());
  const auto reindex = [&](bool all) { served.Call("reindex", {{"all", all}}); };
  reindex(false);
  const double full = MeasureSeconds([&] { reindex(true); });
  const double idle = MeasureSeconds([&] { reindex(false); });

  std::vector<Query> queries;
  for (const auto& [sherd, design] : ReadSherdLabels(data / "sherds/labels.csv")) {
    queries.push_back({"/api/identify", {{"subject", {{"name", sherd}}}}});
    if (queries.size() % 4 == 1)
      queries.push_back(
          {"/api/find", {{"subject", {{"name", design}}}, {"options", {{"top", 19}}}}});
  }
  for (Query& it : queries) it.answer = served.client.Post(it.target, it.request).Parsed();
  std::string text = TableHead({"clients", "the 95th percentile of a search when idle, s",
                                "during `reindex --all`", "ratio", "searches meanwhile", "errors",
                                "lacking a hit or a `match`", "with another first hit",
                                "the reindex then takes, s"});
  for (const std::size_t clients : {1U, 8U, 64U}) {
    const Load alone =
        MeasureLoad(clients, served.client, queries, [] { std::this_thread::sleep_for(10s); });
    double seconds = 0;
    const Load beside = MeasureLoad(clients, served.client, queries,
                                    [&] { seconds = MeasureSeconds([&] { reindex(true); }); });
    const double before = Quantile(alone.seconds, 0.95);
    const double during = Quantile(beside.seconds, 0.95);
    text += fmt::format("| {} | {:.3f} | {:.3f} | **{:.2f}** | {} | {} | {} | {} | {:.0f} |\n",
                        clients, before, during, during / before, beside.seconds.size(),
                        alone.errors + beside.errors, beside.lacking, beside.changed, seconds);
  }
  text += fmt::format(
      "\nWithout clients, `reindex --all` takes {:.1f} s, and a reindex with nothing changed "
      "{:.3f} s.\n",
      full, idle);
  Publish("daemon", text + MeasureMemory(served, queries));
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a failure ends the run.
  if (argc != 2) {
    fmt::print(stderr, "usage: benchmark-daemon DATA\n");
    return 2;
  }
  ostraca::KeepLibrariesSerial();
  ostraca::Measure(argv[1]);
}
