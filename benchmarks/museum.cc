// benchmark-museum [ARCHIVE LABELS DATA [EXHAUSTIVE]]
// Accuracy, verdicts and the recall of each stage, in a museum that holds the real sherds of DATA
// without their designs; see OpenMuseum. With EXHAUSTIVE, only the index against `--exhaustive`,
// for so many undrawn designs. Without arguments, it simulates a museum.

#include "tests/support/museum.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <tuple>

#include "base/parallel.h"
#include "benchmarks/command.h"
#include "benchmarks/page.h"
#include "service/objects.h"
#include "service/reconstruct.h"
#include "service/reindex.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

const SearchOptions kTop{.top = 24};

std::string SearchesHead() {
  return TableHead({"search", "searches", "mAP", "first hit right", "and a `match`", "any `match`",
                    "right, wrong `match`", "recall: graph", "retrieve", "verify", "re-rank",
                    "top"});
}

std::string FormatRow(const char* name, const SearchFigures& it) {
  std::vector<std::string> recalls;
  for (const char* stage : {"graph", "retrieve", "verify", "rerank", "top"})
    recalls.push_back(it.recall_by_stage.contains(stage)
                          ? fmt::format("{:.2f}", it.recall_by_stage.at(stage))
                          : "");
  return fmt::format("| {} | {} | {:.3f} | {:.1f}% | {:.1f}% | {:.1f}% | {}, {} | {} |\n", name,
                     it.searches, it.map, 100 * it.first, 100 * it.first_is_match,
                     100 * it.any_match, it.right_matches, it.wrong_matches,
                     fmt::join(recalls, " | "));
}

SearchFigures FindDesigns(const Museum& museum, const std::vector<std::string>& designs,
                          bool as_files, const SearchOptions& options = kTop) {
  return MeasureSearches(museum, Kind::kSherd, DesignQueries(museum, designs, as_files, options));
}

// The same museum, in an archive that may be changed.
Museum Copy(Museum museum, const Scratch& scratch) {
  CloneArchive(museum.archive, scratch / "archive");
  museum.archive = scratch / "archive";
  return museum;
}

std::string MeasureRealSherds(const Museum& museum) {
  const Scratch scratch;
  const Museum copy = Copy(museum, scratch);
  {
    Context context(copy.archive, Archive::Access::kWrite, AllCores());
    for (const std::string& design : museum.undrawn) {
      const ObjectRef file = museum.as_file(design);
      AddFiles(context, {{file.name, file.file->bytes}}, {Collection::kDesigns, file.settings});
    }
    std::ignore = Reindex(context, {});
  }
  return FormatRow("**real sherds**: `find`, a stored design",
                   FindDesigns(copy, museum.undrawn, false)) +
         FormatRow("**real sherds**: `find`, a drawing as a file",
                   FindDesigns(museum, museum.undrawn, true));
}

// Thirty undrawn designs are each rebuilt from 12 sherds and saved, and their other sherds
// identified. Those of a design that cannot be rebuilt count as misses.
SearchFigures MeasureRebuiltDesigns(const Museum& museum) {
  const Scratch scratch;
  const Museum copy = Copy(museum, scratch);
  std::vector<MuseumQuery> queries;
  {
    Context context(copy.archive, Archive::Access::kWrite, AllCores());
    for (const std::string& design : std::span(museum.undrawn).first(30)) {
      std::vector<std::string> sherds = museum.SherdsOf({design});
      for (const std::string& id : std::span(sherds).subspan(12))
        queries.push_back({{{"object:" + id}}, design});
      sherds.resize(12);
      try {
        SaveReconstruction(context, {design, {sherds}});
      } catch (const Error& error) {
        if (error.kind() != ErrorKind::kBadInput) throw;
        fmt::print(stderr, "design {}: {}\n", design, error.what());
      }
    }
  }
  return MeasureSearches(copy, Kind::kDesign, queries);
}

// Each finish is searched with, and is then stored beside others of its kind in a small archive.
void ReportFinishes(const Museum& museum) {
  constexpr std::uint64_t kEach = 24;
  std::string text =
      TableHead({fmt::format("simulated finishes, of {} each", kEach), "named rightly",
                 "a `match` with a design", "with another such sherd"});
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
    text += fmt::format("| {} | {} | {:.0f} | {:.0f} |\n", NameOf(finish), named,
                        kEach * MeasureSearches(museum, Kind::kDesign, files).any_match,
                        kEach * MeasureSearches({scratch.path()}, Kind::kSherd, stored).any_match);
  }
  Publish("finishes", text);
}

std::string MeasureCrowd(const Museum& museum) {
  constexpr std::size_t kSherds = 400;
  const auto by_sherds = [&](Kind among, const std::vector<std::string>& designs,
                             std::size_t count) {
    return MeasureSearches(museum, among, SherdQueries(museum, designs, count));
  };
  return FormatRow("`find`, a stored design", FindDesigns(museum, museum.drawn, false)) +
         FormatRow("`find`, a drawing as a file", FindDesigns(museum, museum.undrawn, true)) +
         FormatRow("`find SHERD`", by_sherds(Kind::kSherd, museum.undrawn, kSherds / 4)) +
         FormatRow("`identify`", by_sherds(Kind::kDesign, museum.drawn, kSherds)) +
         FormatRow("`identify`, the design being undrawn",
                   by_sherds(Kind::kDesign, museum.undrawn, kSherds)) +
         FormatRow("`identify`, the design being rebuilt from 12 other sherds",
                   MeasureRebuiltDesigns(museum));
}

void ReportAgainstExhaustive(const Museum& museum, std::size_t designs) {
  std::vector<std::string> some = museum.undrawn;
  some.resize(std::min(some.size(), designs));
  const SearchFigures indexed = FindDesigns(museum, some, true);
  const SearchFigures all = FindDesigns(museum, some, true, {.top = kTop.top, .exhaustive = true});
  Publish("exhaustive",
          SearchesHead() + FormatRow("`find`, a drawing as a file", indexed) +
              FormatRow("the same, `--exhaustive`", all) +
              fmt::format("\nThe index gives **{:.0f}%** of the exhaustive mAP, and is **{:.0f} "
                          "times** as fast: {:.2f} s against {:.1f} s, on one thread.\n",
                          100 * indexed.map / all.map, all.seconds / indexed.seconds,
                          indexed.seconds, all.seconds));
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {
  using namespace ostraca;
  KeepLibrariesSerial();
  const std::span words(argv, static_cast<std::size_t>(argc));
  if (argc < 4) {
    const Scratch scratch;
    fmt::print("{}{}", SearchesHead(), MeasureCrowd(SimulateMuseum(scratch.path(), 124, 16)));
    return 0;
  }
  const fs::path data = words[3];
  const Museum crowd = OpenMuseum(words[1], words[2], data / "designs");
  if (argc > 4) {
    ReportAgainstExhaustive(crowd, std::stoul(words[4]));
    return 0;
  }
  const Museum real = OpenMuseum(words[1], data / "sherds/labels.csv", data / "designs");
  Publish("museum", SearchesHead() + MeasureRealSherds(real) + MeasureCrowd(crowd));
  ReportFinishes(crowd);
}
