// benchmark-museum [ARCHIVE LABELS DRAWINGS [EXHAUSTIVE]]
// Accuracy, verdicts and the recall of each stage, in a museum; see OpenMuseum. Without arguments,
// it simulates one. The first EXHAUSTIVE undrawn designs (8) are also searched exhaustively.

#include "tests/support/museum.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/parallel.h"
#include "service/objects.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

SearchFigures Report(const char* name, const Museum& museum, Kind among,
                     const std::vector<MuseumQuery>& queries) {
  SearchFigures it = MeasureSearches(museum, among, queries);
  std::vector<std::string> recalls;
  for (const char* stage : {"graph", "retrieve", "verify", "rerank", "top"})
    recalls.push_back(
        it.recall_by_stage.contains(stage) ? fmt::format("{:.3f}", it.recall_by_stage[stage]) : "");
  fmt::print("| {} | {} | {} | {:.3f} | {:.3f} | {:.3f} | {}, {} | {:.3f} |\n", name, it.searches,
             fmt::join(recalls, " | "), it.map, it.first, it.any_match, it.right_matches,
             it.wrong_matches, it.seconds);
  return it;
}

// Each finish is searched with, and is then stored beside others of its kind in a small archive.
void ReportFinishes(const Museum& museum) {
  constexpr std::uint64_t kEach = 24;
  fmt::print(
      "\n| simulated, of {} | named rightly | `match` with a design | with another such sherd "
      "|\n|---|---|---|---|\n",
      kEach);
  for (int number = 1; number < kFinishes; ++number) {
    const auto finish = static_cast<Finish>(number);
    const Scratch scratch;
    ArchiveFolder::Create(scratch.path());
    std::vector<MuseumQuery> files;
    std::vector<MuseumQuery> stored;
    std::size_t named = 0;
    {
      Context context(scratch.path(), Archive::Access::kWrite, AllCores());
      for (std::uint64_t seed = 0; seed < kEach; ++seed) {
        const ObjectRef file = SimulateRegularSherd(finish, seed);
        AddFiles(context, {{file.name, file.file->bytes}}, {.settings = file.settings});
        const std::string id = std::filesystem::path(file.name).stem();
        named += ShowObject(context, {id}).finish == finish ? 1 : 0;
        files.push_back({{file}});
        stored.push_back({{{id}}});
      }
    }
    fmt::print("| {} | {} | {:.0f} | {:.0f} |\n", NameOf(finish), named,
               kEach * MeasureSearches(museum, Kind::kDesign, files).any_match,
               kEach * MeasureSearches({scratch.path()}, Kind::kSherd, stored).any_match);
  }
}

void Measure(const Museum& museum, std::size_t exhaustive) {
  fmt::print(
      "{} sherds; {} designs are drawn, and {} are not.\n\n"
      "| search | count | recall: graph | retrieve | verify | re-rank | top | mAP | first | has a "
      "`match` | right, wrong `match` | seconds |\n"
      "|---|---|---|---|---|---|---|---|---|---|---|---|\n",
      museum.design_of.size(), museum.drawn.size(), museum.undrawn.size());
  constexpr std::size_t kSherds = 400;
  const SearchOptions top{.top = 24};
  Report("`find`, a stored design", museum, Kind::kSherd,
         DesignQueries(museum, museum.drawn, false, top));
  Report("`find`, a drawing as a file", museum, Kind::kSherd,
         DesignQueries(museum, museum.undrawn, true, top));
  Report("`find SHERD`", museum, Kind::kSherd, SherdQueries(museum, museum.undrawn, kSherds / 4));
  Report("`identify`", museum, Kind::kDesign, SherdQueries(museum, museum.drawn, kSherds));
  Report("`identify`, an undrawn design", museum, Kind::kDesign,
         SherdQueries(museum, museum.undrawn, kSherds));
  if (exhaustive > 0) {
    std::vector<std::string> some = museum.undrawn;
    some.resize(std::min(some.size(), exhaustive));
    const SearchFigures indexed =
        Report("some of those files", museum, Kind::kSherd, DesignQueries(museum, some, true, top));
    const SearchFigures all =
        Report("the same, `--exhaustive`", museum, Kind::kSherd,
               DesignQueries(museum, some, true, {.top = top.top, .exhaustive = true}));
    fmt::print("\nThe index gives {:.1f}% of the exhaustive mAP, and is {:.1f} times as fast.\n",
               100 * indexed.map / all.map, all.seconds / indexed.seconds);
  }
  ReportFinishes(museum);
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {
  using namespace ostraca;
  KeepLibrariesSerial();
  const std::span words(argv, static_cast<std::size_t>(argc));
  const Scratch scratch;
  Measure(
      argc > 3 ? OpenMuseum(words[1], words[2], words[3]) : SimulateMuseum(scratch.path(), 124, 16),
      argc > 4 ? std::stoul(words[4]) : 8);
}
