#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "benchmarks/scale/measures.h"
#include "service/search.h"
#include "synthetic/design.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

// `run` returns the share of its first hits that are right: of ten for `find`, since a design has
// ten sherds, and else of one.
struct QuerySet {
  std::string name;
  std::size_t count;
  std::function<double(const Context&, std::size_t query)> run;
};

ObjectRef Unstored(const NamedBytes& file) {
  return {file.name, SourceFile{file.name, file.bytes}, {.mm_per_px = kSimulatedMmPerPx}};
}

QuerySet FindQueries(const Sizes& sizes, bool as_files) {
  const std::size_t first = as_files ? 0 : sizes.Unseen();
  std::vector<ObjectRef> subjects;
  for (std::size_t i = first; i < first + sizes.Unseen(); ++i)
    subjects.push_back(as_files ? Unstored(MakeDesignFile(i)) : ObjectRef{DesignId(i)});
  return {
      as_files ? "`find FILE`" : "`find DESIGN`", subjects.size(),
      [=](const Context& context, std::size_t i) {
        const auto is_right = [&](const Match& hit) {
          return std::stoul(hit.object.substr(1)) % sizes.sherds / kSherdsOfDesign == first + i;
        };
        return static_cast<double>(std::ranges::count_if(
                   FindSherds(context, {subjects[i], {.top = kSherdsOfDesign}}).hits, is_right)) /
               kSherdsOfDesign;
      }};
}

// Only a sherd that overlaps the query can be found, so the first hit alone is checked.
QuerySet FindSherdQueries(const Sizes& sizes) {
  return {
      "`find SHERD`", sizes.Unseen(), [=](const Context& context, std::size_t i) {
        const std::vector<Match> hits = FindSherds(context, {{SherdId(i * kSherdsOfDesign)}}).hits;
        return std::stoul(hits.at(0).object.substr(1)) % sizes.sherds / kSherdsOfDesign == i ? 1.0
                                                                                             : 0.0;
      }};
}

QuerySet IdentifyQueries(const Sizes& sizes) {
  std::vector<ObjectRef> subjects;
  subjects.reserve(sizes.Unseen());
  for (std::size_t i = 0; i < sizes.Unseen(); ++i)
    subjects.push_back(Unstored(MakeSherdFile((sizes.Unseen() + i) * kSherdsOfDesign)));
  return {"`identify FILE`", subjects.size(), [=](const Context& context, std::size_t i) {
            return Identify(context, {subjects[i]}).hits.at(0).design ==
                           DesignId(sizes.Unseen() + i)
                       ? 1.0
                       : 0.0;
          }};
}

QuerySet SimilarQueries(const Collections& made) {
  // The first relief is in both archives.
  return {"`similar`", std::min<std::size_t>(12, made.sizes.reliefs),
          [&](const Context& context, std::size_t i) {
            const MotifLabel& query = made.motifs.at(i);
            const SimilarHit hit = FindSimilar(context, MakeSimilarRequest(query)).hits.at(0);
            return std::ranges::any_of(made.motifs,
                                       [&](const MotifLabel& it) {
                                         return &it != &query && it.motif == query.motif &&
                                                IsOn(hit, it);
                                       })
                       ? 1.0
                       : 0.0;
          }};
}

struct Timing {
  double seconds = 0;
  double right = 0;
};

// The means on one thread, after an untimed round that warms the page cache.
Timing TimeQueries(const fs::path& archive, const QuerySet& query_set,
                   const TaskContext& task = {}) {
  const Context host(archive, Archive::Access::kRead, {});
  double right = 0;
  const auto round = [&](const TaskContext& own) {
    right = 0;
    for (std::size_t i = 0; i < query_set.count; ++i) {
      own.Report("reading", 0, 0);
      right += query_set.run(host.For({}, own, Archive::Access::kRead), i);
    }
    own.Report("reading", 0, 0);
  };
  round({});
  const double seconds = MeasureSeconds([&] { round(task); });
  return {seconds / static_cast<double>(query_set.count),
          right / static_cast<double>(query_set.count)};
}

}  // namespace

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
    const double total = TimeQueries(archive, query_set, {.on_progress = note}).seconds *
                         static_cast<double>(query_set.count);
    std::vector<std::string> percentages;
    percentages.reserve(stages.size());
    for (const auto& [stage, seconds] : stages)
      percentages.push_back(fmt::format("{} {:.0f}%", stage, 100 * seconds / total));
    text += fmt::format("| {} | {} | {} |\n", query_set.name, among, fmt::join(percentages, ", "));
  };
  const Sizes& sizes = made.sizes;
  add(IdentifyQueries(sizes), made.small, fmt::format("{} designs", sizes.Designs()));
  for (const bool as_files : {false, true})
    add(FindQueries(sizes, as_files), made.large, fmt::format("{} sherds", sizes.Most()));
  add(SimilarQueries(made), made.reliefs, fmt::format("{} reliefs", sizes.reliefs));
  return text;
}

std::vector<Growth> Growths(const Collections& made) {
  using Sized = std::vector<std::pair<std::size_t, fs::path>>;
  const auto growth = [](const QuerySet& query_set, const char* among, const Sized& archives) {
    Growth result{fmt::format("{}, {}", query_set.name, among)};
    for (const auto& [size, archive] : archives) {
      result.sizes.push_back(static_cast<double>(size));
      const auto [seconds, right] = TimeQueries(archive, query_set);
      result.seconds.push_back(seconds);
      result.right.push_back(right);
    }
    return result;
  };
  const Sizes& sizes = made.sizes;
  const Sized sherds(made.by_sherds.begin(), made.by_sherds.end());
  return {growth(FindQueries(sizes, false), "sherds", sherds),
          growth(FindQueries(sizes, true), "sherds", sherds),
          growth(FindSherdQueries(sizes), "sherds", sherds),
          growth(IdentifyQueries(sizes), "designs",
                 {{sizes.Designs() / 10, made.few_designs}, {sizes.Designs(), made.small}}),
          growth(SimilarQueries(made), "reliefs",
                 {{(sizes.reliefs + 9) / 10, made.few_reliefs}, {sizes.reliefs, made.reliefs}})};
}

}  // namespace ostraca
