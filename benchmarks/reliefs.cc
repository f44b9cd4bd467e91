// benchmark-reliefs DATA
// `similar` on the labelled motifs by each ranking, and against --exhaustive, in one run. DATA
// holds reliefs/{meshes/,motifs.csv}. Each search has one thread, and the index is read once.

#include "tests/support/reliefs.h"

#include <fmt/core.h>

#include <filesystem>
#include <map>
#include <numeric>

#include "base/parallel.h"
#include "benchmarks/page.h"
#include "benchmarks/timing.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

struct Trial {
  MotifLabel query;
  std::vector<MotifLabel> others;
};

// The first four instances of each motif are each a query.
std::vector<Trial> MakeTrials(const std::vector<MotifLabel>& all) {
  std::vector<Trial> trials;
  std::map<std::string, int> counts;
  for (const MotifLabel& query : all) {
    if (++counts[query.motif] > 4) continue;
    Trial& trial = trials.emplace_back(query);
    for (const MotifLabel& other : all) {
      if (other.motif == query.motif && &other != &query) trial.others.push_back(other);
    }
  }
  return trials;
}

double Mean(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

std::string FormatRow(std::string_view name, const Context& context,
                      const std::vector<Trial>& trials, const SimilarOptions& options) {
  std::vector<std::vector<int>> ranks(trials.size());
  std::vector<double> seconds(trials.size());
  ParallelFor(AllCores(), "searching", trials.size(), [&](std::size_t i) {
    seconds[i] = MeasureSeconds([&] {
      ranks[i] = FindRanks(FindSimilar(context, MakeSimilarRequest(trials[i].query, options)).hits,
                           trials[i].query, trials[i].others);
    });
  });
  std::map<std::string, std::map<std::string, std::vector<double>>> precisions;
  int across = 0;
  int across_in_ten = 0;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const auto& [query, others] = trials[i];
    precisions[query.tier][query.motif].push_back(AveragePrecision(ranks[i]));
    for (std::size_t j = 0; j < others.size(); ++j) {
      if (others[j].object == query.object) continue;
      ++across;
      if (ranks[i][j] > 0 && ranks[i][j] <= 10) ++across_in_ten;
    }
  }
  std::string text = fmt::format("| {} |", name);
  for (const auto& [tier, motifs] : precisions) {
    std::vector<double> means;
    means.reserve(motifs.size());
    for (const auto& [motif, own] : motifs) means.push_back(Mean(own));
    text += fmt::format(" {:.3f} |", Mean(means));
  }
  return text + fmt::format(" {} of {} | {:.2f} |\n", across_in_ten, across, Mean(seconds));
}

void Measure(const fs::path& data) {
  const Scratch scratch;
  const std::vector<NamedBytes> files = ReadFolderFiles(data / "reliefs/meshes");
  ArchiveFolder::Create(scratch.path());
  {
    Context writer(scratch.path(), Archive::Access::kWrite, AllCores());
    AddFiles(writer, files, {});
  }

  const Context context(scratch.path(), Archive::Access::kRead, {});
  const std::vector<Trial> trials = MakeTrials(ReadMotifLabels(data / "reliefs/motifs.csv"));
  std::string text =
      TableHead({"ranked by", "core mAP", "hard mAP", "pairs on different objects in the top 10",
                 "seconds on one thread"});
  for (const auto& [name, rank] : {std::pair("points alone", ReliefReranker::kPoints),
                                   {"segments alone", ReliefReranker::kSegments},
                                   {"their plain product", ReliefReranker::kProduct},
                                   {"Bayesian fusion", ReliefReranker::kBayes},
                                   {"the dense comparison alone", ReliefReranker::kDense},
                                   {"**the whole pipeline**", ReliefReranker::kAll}}) {
    text += FormatRow(name, context, trials, {.top = 100, .rank = rank});
  }
  Publish("reliefs", text + FormatRow("the same, `--exhaustive`", context, trials,
                                      {.top = 100, .exhaustive = true}));
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {
  if (argc != 2) {
    fmt::print(stderr, "usage: benchmark-reliefs DATA\n");
    return 2;
  }
  ostraca::KeepLibrariesSerial();
  ostraca::Measure(*std::next(argv));
}
