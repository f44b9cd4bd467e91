// benchmark-subjects simulated [SEED] | real DATA
// `similar` for one subject by different hands, on other objects only: with one example and with
// three; and how often a search for a motif that is absent gives a match. DATA holds
// reliefs/{meshes/,subjects.csv,motifs.csv}.

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <numeric>
#include <set>

#include "base/parallel.h"
#include "benchmarks/page.h"
#include "io/writers.h"
#include "synthetic/subject.h"
#include "tests/support/reliefs.h"
#include "tests/support/scratch.h"
#include "tests/support/surfaces.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using Motifs = std::map<std::string, std::vector<MotifLabel>>;

struct Collected {
  std::vector<NamedBytes> files;
  Motifs subjects;
  Motifs others;  // Repeated motifs, which serve only to measure the verdicts.
};

Motifs ByMotif(const std::vector<MotifLabel>& labels) {
  Motifs motifs;
  for (const MotifLabel& label : labels) motifs[label.motif].push_back(label);
  return motifs;
}

// Twelve panels of 30 carvings in various sizes. Each of 24 subjects is on five of them.
Collected Simulate(std::uint64_t seed) {
  constexpr std::uint64_t kPanels = 12;
  Collected all;
  Random random(seed);
  for (std::uint64_t panel = 0; panel < kPanels; ++panel) {
    const std::string id = fmt::format("panel-{}", panel);
    std::vector<RawSurface> tiles;
    for (std::uint64_t i = 0; i < 30; ++i) {
      const bool is_shared = i < 24 && (i + 5 * panel) % kPanels < 5;
      const std::uint64_t subject = 100'000 * seed + (is_shared ? i : 100 * (panel + 1) + i);
      const SimulatedCarving carving = SimulateCarving(subject, panel);
      const double size = 10 * std::exp2(random.Uniform(-1, 1));
      const double turn = random.Angle();
      const cv::Matx33d linear = cv::Matx33d(std::cos(turn), -std::sin(turn), 0, std::sin(turn),
                                             std::cos(turn), 0, 0, 0, 1) *
                                 size;
      const std::uint64_t row = i / 6;
      const cv::Vec3d shift(100.0 * static_cast<double>(i % 6), 100.0 * static_cast<double>(row),
                            0);
      tiles.push_back(Moved(carving.ToMesh(), linear, shift));
      const cv::Vec3d centre = linear * cv::Vec3d(carving.At({})) + shift;
      if (is_shared) {
        const std::string motif = std::to_string(i);
        all.subjects[motif].push_back({motif, id, {centre[0], centre[1], centre[2]}, 0.9 * size});
      }
    }
    all.files.push_back({id + ".ply", EncodePly(JoinedMeshes(tiles))});
  }
  return all;
}

// The first instance on each object.
std::vector<MotifLabel> QueriesOf(const std::vector<MotifLabel>& instances) {
  std::set<std::string> objects;
  std::vector<MotifLabel> queries;
  std::ranges::copy_if(instances, std::back_inserter(queries),
                       [&](const MotifLabel& it) { return objects.insert(it.object).second; });
  return queries;
}

struct Tally {
  std::map<std::string, std::vector<double>> precisions;
  int in_ten = 0;
  int searches = 0;

  void Add(const std::string& motif, const std::vector<int>& ranks) {
    precisions[motif].push_back(AveragePrecision(ranks));
    in_ten += std::ranges::any_of(ranks, [](int rank) { return rank > 0 && rank <= 10; }) ? 1 : 0;
    ++searches;
  }
  [[nodiscard]] std::string Row(std::string_view name) const {
    double sum = 0;
    for (const auto& [motif, own] : precisions)
      sum += std::reduce(own.begin(), own.end()) / static_cast<double>(own.size());
    return fmt::format("| {} | {:.3f} | {} of {} |\n", name,
                       sum / static_cast<double>(precisions.size()), in_ten, searches);
  }
};

// The two more examples are the first instances on other objects, and are not counted in either.
std::string MeasurePrecision(const Context& context, const Motifs& subjects) {
  Tally dense;
  Tally usual;
  Tally with_one;
  Tally with_three;
  for (const auto& [motif, instances] : subjects) {
    for (const MotifLabel& query : QueriesOf(instances)) {
      std::vector<MotifLabel> others = instances;
      std::erase_if(others, [&](const MotifLabel& it) { return it.object == query.object; });
      SimilarRequest request =
          MakeSimilarRequest(query, {.top = 100, .rank = ReliefReranker::kDense});
      request.others = true;
      dense.Add(motif, FindRanks(FindSimilar(context, request).hits, query, others));
      request.options.rank = ReliefReranker::kAll;
      std::vector<SimilarHit> hits = FindSimilar(context, request).hits;
      usual.Add(motif, FindRanks(hits, query, others));
      if (others.size() < 3) continue;
      for (const MotifLabel& example : {others[0], others[1]}) {
        request.like.push_back({example.object, {example.centre}, example.radius});
        std::erase_if(hits, [&](const SimilarHit& it) { return IsOn(it, example, 0.75); });
      }
      others.erase(others.begin(), others.begin() + 2);
      with_one.Add(motif, FindRanks(hits, query, others));
      with_three.Add(motif, FindRanks(FindSimilar(context, request).hits, query, others));
    }
  }
  return dense.Row("the alignment alone") + usual.Row("**the whole pipeline**") +
         with_one.Row("the instances that remain when two more are set aside, from one example") +
         with_three.Row("the same from all three");
}

std::string MeasureFalseMatches(const Context& context, const Collected& all) {
  std::array<int, 3> verdicts{};
  for (const Motifs* motifs : {&all.subjects, &all.others}) {
    for (const auto& [motif, instances] : *motifs) {
      std::vector<std::string> without;
      for (const NamedBytes& file : all.files) {
        const std::string id = fs::path(file.name).stem().string();
        if (std::ranges::count(instances, id, &MotifLabel::object) == 0) without.push_back(id);
      }
      for (const MotifLabel& query : QueriesOf(instances)) {
        SimilarRequest request = MakeSimilarRequest(query);
        request.within = without;
        const SimilarResult result = FindSimilar(context, request);
        ++verdicts.at(static_cast<std::size_t>(result.verdict));
        if (result.verdict == Verdict::kMatch)
          fmt::print("  {} on {} matches {}\n", motif, query.object, result.hits.front().object);
      }
    }
  }
  return fmt::format(
      "Searches among the objects that lack the motif give {} `match`, {} `uncertain` and {} "
      "`none`.\n",
      verdicts[0], verdicts[1], verdicts[2]);
}

std::string MeasureTrueMatches(const Context& context, const Motifs& motifs,
                               std::string_view name) {
  int matched = 0;
  int searches = 0;
  for (const auto& [motif, instances] : motifs) {
    for (const MotifLabel& query : QueriesOf(instances)) {
      std::vector<SimilarHit> hits = FindSimilar(context, MakeSimilarRequest(query)).hits;
      std::erase_if(hits, [](const SimilarHit& it) { return it.verdict != Verdict::kMatch; });
      matched += AveragePrecision(FindRanks(hits, query, instances)) > 0 ? 1 : 0;
      ++searches;
    }
  }
  if (searches == 0) return "";
  return fmt::format("{} gets a right `match` in {} of {} searches.\n", name, matched, searches);
}

void Measure(const std::string& source, const Collected& all) {
  const Scratch scratch;
  ArchiveFolder::Create(scratch.path());
  Context context(scratch.path(), Archive::Access::kWrite, AllCores());
  AddFiles(context, all.files, {.settings = {.kind = StatedKind::kRelief}});
  Publish(source + "-subjects",
          TableHead({source + " subjects", "mAP", "a right hit in the top 10"}) +
              MeasurePrecision(context, all.subjects) + "\n" + MeasureFalseMatches(context, all) +
              MeasureTrueMatches(context, all.subjects, "A subject") +
              MeasureTrueMatches(context, all.others, "A repeated motif"));
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {
  using namespace ostraca;
  const std::vector<std::string> words(std::next(argv), std::next(argv, argc));
  KeepLibrariesSerial();
  if (!words.empty() && words[0] == "simulated") {
    Measure("simulated", Simulate(words.size() > 1 ? std::stoull(words[1]) : 1));
  } else if (words.size() == 2 && words[0] == "real") {
    const fs::path folder = fs::path(words[1]) / "reliefs";
    Measure("real",
            {ReadFolderFiles(folder / "meshes"), ByMotif(ReadMotifLabels(folder / "subjects.csv")),
             ByMotif(ReadMotifLabels(folder / "motifs.csv"))});
  } else {
    fmt::print(stderr, "usage: benchmark-subjects simulated [SEED] | real DATA\n");
    return 2;
  }
}
