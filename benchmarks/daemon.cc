// benchmark-daemon DATA: what a reindex costs with nothing changed, what a full one costs eight
// clients that search throughout it, and whether the daemon's memory grows with its requests.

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
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

struct Question {
  std::string target;
  Json request;
  Json answer;
};

Json BestOf(const Json& answer) {
  return Json::array({answer["hits"][0]["design"], answer["hits"][0]["object"]});
}

// `find` asks for every sherd, so it has fewer hits if one is missing.
bool LacksAny(const Json& answer, const Json& usual) {
  return answer["hits"].size() != usual["hits"].size() ||
         (usual["verdict"] == "match" && BestOf(answer) != BestOf(usual));
}

// The 95th percentile, of eight clients that ask without a pause for as long as `meanwhile` takes.
double Latency(const char* name, const HttpClient& client, const std::vector<Question>& questions,
               const std::function<void()>& meanwhile) {
  std::mutex mutex;
  std::vector<double> seconds;
  int errors = 0;
  int lacking = 0;
  std::map<std::string, int> changed;
  {
    std::vector<std::jthread> clients;
    clients.reserve(8);
    for (std::size_t first = 0; first < 8; ++first) {
      clients.emplace_back([&, first](const std::stop_token& stop) {
        for (std::size_t i = 3 * first; !stop.stop_requested(); ++i) {
          const Question& question = questions[i % questions.size()];
          Reply reply;
          const double took =
              SecondsOf([&] { reply = client.Post(question.target, question.request); });
          const std::scoped_lock lock(mutex);
          seconds.push_back(took);
          errors += reply.status != 200 ? 1 : 0;
          if (reply.status != 200) continue;
          lacking += LacksAny(reply.Parsed(), question.answer) ? 1 : 0;
          if (BestOf(reply.Parsed()) != BestOf(question.answer))
            ++changed[question.answer["query"]];
        }
      });
    }
    meanwhile();
  }
  fmt::print(
      "{}: {} searches, {} errors, {} lacking a hit or a match; median {:.2f} s, "
      "95th percentile {:.2f} s\n",
      name, seconds.size(), errors, lacking, Quantile(seconds, 0.5), Quantile(seconds, 0.95));
  for (const auto& [query, count] : changed)
    fmt::print("  {} had another first hit {} times\n", query, count);
  return Quantile(seconds, 0.95);
}

void MeasureMemory(const Served& served, const std::vector<Question>& questions) {
  const std::vector<std::string> targets{"/api/objects",     "/api/designs?limit=20", "/api/status",
                                         "/api/objects/s09", "/api/objects/absent",   "/health",
                                         "/api/proposals",   "/api/catalog.csv"};
  const HttpClient patient = served.client.With({{"Prefer", "respond-async"}});
  fmt::print("resident MiB after each 1000 requests:");
  for (int thousand = 0; thousand < 10; ++thousand) {
    ParallelFor({.threads = 8}, "", 1000, [&](std::size_t i) {
      const Question& question = questions[i / 100 % questions.size()];
      const Reply reply = i % 100 == 0   ? served.client.Post(question.target, question.request)
                          : i % 100 == 1 ? served.client.Get("/api/pictures/s09")
                          : i % 100 == 2 ? served.client.Get("/api/originals/s01")
                          : i % 100 < 8  ? patient.Post("/api/holds", {{"names", {"later"}}})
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
  const double full = SecondsOf([&] { reindex(true); });
  const double idle = SecondsOf([&] { reindex(false); });
  fmt::print("reindex: {:.3f} s with nothing changed, {:.1f} s in full: {:.2f}%\n", idle, full,
             100 * idle / full);

  std::vector<Question> questions;
  for (const auto& [sherd, design] : ReadLabels(data / "sherds/labels.csv")) {
    questions.push_back({"/api/identify", {{"subject", {{"name", sherd}}}}});
    if (questions.size() % 4 == 1)
      questions.push_back(
          {"/api/find", {{"subject", {{"name", design}}}, {"options", {{"top", 19}}}}});
  }
  for (Question& it : questions) it.answer = served.client.Post(it.target, it.request).Parsed();
  const double alone =
      Latency("idle", served.client, questions, [] { std::this_thread::sleep_for(30s); });
  const double beside =
      Latency("during a full reindex", served.client, questions, [&] { reindex(true); });
  fmt::print("95th percentile: {:.2f} times the idle one\n", beside / alone);
  MeasureMemory(served, questions);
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
