#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/files.h"
#include "benchmarks/scale/measures.h"
#include "evaluation/metrics.h"
#include "service/search.h"
#include "synthetic/design.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using RunQuery = std::function<void(const Context&, std::size_t query)>;

// A design has ten sherds, so this leaves room for others that are like it.
constexpr std::size_t kTop = 24;

ObjectRef Unstored(const NamedBytes& drawing, double mm_per_px) {
  return {drawing.name, SourceFile{drawing.name, drawing.bytes}, {.mm_per_px = mm_per_px}};
}

std::set<std::string> TrueSherds(const SearchResult& result, std::size_t design) {
  std::set<std::string> ids;
  for (std::size_t i = 0; i < kSherdsOfDesign; ++i) {
    const std::string id = SherdId(design * kSherdsOfDesign + i);
    if (std::ranges::count(result.hits, id, &Match::object) > 0) ids.insert(id);
  }
  return ids;
}

double MeasureRealMap(const Context& context, const fs::path& data, const SearchOptions& options) {
  std::map<std::string, std::set<std::string>> sherds;
  for (const auto& [sherd, design] : ReadSherdLabels(data / "sherds/labels.csv"))
    sherds[design].insert(sherd);
  double sum = 0;
  for (const auto& [design, own] : sherds) {
    const NamedBytes drawing{design + ".png", ReadFile(data / "designs" / (design + ".png"))};
    std::vector<bool> is_relevant;
    for (const Match& hit : FindSherds(context, {Unstored(drawing, 0.1), options}).hits)
      is_relevant.push_back(own.contains(hit.object));
    sum += AveragePrecision(is_relevant, own.size());
  }
  return sum / static_cast<double>(sherds.size());
}

struct QuerySet {
  std::string name;
  std::size_t count;
  RunQuery run;
};

QuerySet FindQueries(const Sizes& sizes) {
  return {"`find DESIGN`", sizes.Unseen(), [=](const Context& context, std::size_t i) {
            std::ignore = FindSherds(context, {{DesignId(sizes.Unseen() + i)}});
          }};
}

QuerySet IdentifyQueries(const Sizes& sizes) {
  return {"`identify`", sizes.Unseen(), [=](const Context& context, std::size_t i) {
            std::ignore = Identify(
                context, {{SherdId((sizes.Unseen() + i) * kSherdsOfDesign % (sizes.sherds / 10))}});
          }};
}

QuerySet SimilarQueries(const Collections& made) {
  // The first relief is in both archives.
  return {"`similar`", std::min<std::size_t>(12, made.sizes.reliefs),
          [&](const Context& context, std::size_t i) {
            std::ignore = FindSimilar(context, MakeSimilarRequest(made.motifs.at(i)));
          }};
}

// On one thread, after an untimed round that warms the page cache.
double SecondsPerQuery(const fs::path& archive, const QuerySet& query_set,
                       const TaskContext& task = {}) {
  const Context host(archive, Archive::Access::kRead, {});
  const auto round = [&](const TaskContext& own) {
    for (std::size_t i = 0; i < query_set.count; ++i) {
      own.Report("reading", 0, 0);
      query_set.run(host.For({}, own, Archive::Access::kRead), i);
    }
    own.Report("reading", 0, 0);
  };
  round({});
  return MeasureSeconds([&] { round(task); }) / static_cast<double>(query_set.count);
}

}  // namespace

std::string AgainstExhaustive(const Collections& made, Figures& figures) {
  constexpr std::size_t kTimedInFull = 3;
  struct Indexed {
    std::size_t top;
    double seconds = 0;
    std::size_t kept = 0;
  };
  const Context one(made.medium, Archive::Access::kRead, {});
  const Context all = one.For({}, AllCores(), Archive::Access::kRead);
  const std::size_t count = made.sizes.Unseen();
  const std::size_t timed = std::min(count, kTimedInFull);
  std::array<Indexed, 2> searches{{{kTop}, {100}}};
  double exhaustive = 0;
  std::size_t ranked = 0;
  for (std::size_t design = 0; design < count; ++design) {
    const ObjectRef drawing = Unstored(MakeDesignFile(design), kSimulatedMmPerPx);
    SearchResult result;
    const double seconds = MeasureSeconds([&] {
      result =
          FindSherds((design < timed ? one : all), {drawing, {.top = 100, .exhaustive = true}});
    });
    if (design < timed) exhaustive += seconds / static_cast<double>(timed);
    const std::set<std::string> relevant = TrueSherds(result, design);
    ranked += relevant.size();
    for (Indexed& it : searches) {
      it.seconds += MeasureSeconds([&] { result = FindSherds(one, {drawing, {.top = it.top}}); }) /
                    static_cast<double>(count);
      for (const std::string& id : TrueSherds(result, design)) it.kept += relevant.count(id);
    }
  }
  std::string text = fmt::format(
      "| `find` with {} drawings that are not stored, among {} sherds | seconds on one thread, "
      "reading included | times as fast | of the {} true sherds in the exhaustive top 100 |\n"
      "|---|---|---|---|\n| `--exhaustive`, timed on {} of them | {:.1f} | | |\n",
      count, made.sizes.sherds, ranked, timed, exhaustive);
  figures["true_sherds"] = static_cast<double>(ranked);
  for (const auto& [top, seconds, kept] : searches) {
    figures[fmt::format("true_sherds_in_top_{}", top)] = static_cast<double>(kept);
    text += fmt::format("| `--top {}` | {:.3f} | **{:.0f}** | **{:.1f}%** |\n", top, seconds,
                        exhaustive / seconds,
                        100.0 * static_cast<double>(kept) / static_cast<double>(ranked));
  }
  if (!made.data) return text;
  return text +
         fmt::format(
             "\nFor the real sherds that are hidden there, the top 100 has a mAP of {:.2f}, and "
             "of {:.2f} with `--exhaustive`.\n",
             MeasureRealMap(all, *made.data, {.top = 100}),
             MeasureRealMap(all, *made.data, {.top = 100, .exhaustive = true}));
}

std::string Stages(const Collections& made) {
  std::string text = "| search | among | share of its time, by stage |\n|---|---|---|\n";
  const auto add = [&](const QuerySet& query_set, const fs::path& archive,
                       const std::string& among) {
    std::vector<std::pair<std::string, double>> stages{{"reading", 0}};
    std::size_t current = 0;
    std::optional<std::chrono::steady_clock::time_point> since;
    const auto note = [&](std::string_view stage, std::size_t /*done*/, std::size_t /*total*/) {
      const auto now = std::chrono::steady_clock::now();
      stages[current].second += std::chrono::duration<double>(now - since.value_or(now)).count();
      since = now;
      current = static_cast<std::size_t>(
          std::ranges::find(stages, stage, [](const auto& it) { return it.first; }) -
          stages.begin());
      if (current == stages.size()) stages.emplace_back(stage, 0);
    };
    const double total = SecondsPerQuery(archive, query_set, {.on_progress = note}) *
                         static_cast<double>(query_set.count);
    std::vector<std::string> percentages;
    percentages.reserve(stages.size());
    for (const auto& [stage, seconds] : stages)
      percentages.push_back(fmt::format("{} {:.0f}%", stage, 100 * seconds / total));
    text += fmt::format("| {} | {} | {} |\n", query_set.name, among, fmt::join(percentages, ", "));
  };
  const Sizes& sizes = made.sizes;
  add(IdentifyQueries(sizes), made.small, fmt::format("{} designs", sizes.Designs()));
  add(FindQueries(sizes), made.medium, fmt::format("{} sherds", sizes.sherds));
  add(FindQueries(sizes), made.large, fmt::format("{} sherds", 10 * sizes.sherds));
  add(SimilarQueries(made), made.reliefs, fmt::format("{} reliefs", sizes.reliefs));
  return text;
}

std::vector<Growth> Growths(const Collections& made) {
  using Sized = std::vector<std::pair<std::size_t, fs::path>>;
  const auto growth = [](const QuerySet& query_set, const char* among, const Sized& archives) {
    Growth result{fmt::format("{}, {}", query_set.name, among)};
    for (const auto& [size, archive] : archives) {
      result.sizes.push_back(static_cast<double>(size));
      result.seconds.push_back(SecondsPerQuery(archive, query_set));
    }
    return result;
  };
  const Sizes& sizes = made.sizes;
  return {growth(FindQueries(sizes), "sherds",
                 {{sizes.sherds / 10, made.small},
                  {sizes.sherds, made.medium},
                  {10 * sizes.sherds, made.large}}),
          growth(IdentifyQueries(sizes), "designs",
                 {{sizes.Designs() / 10, made.few_designs}, {sizes.Designs(), made.small}}),
          growth(SimilarQueries(made), "reliefs",
                 {{(sizes.reliefs + 9) / 10, made.few_reliefs}, {sizes.reliefs, made.reliefs}})};
}

}  // namespace ostraca
