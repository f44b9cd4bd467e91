// Measures reconstruction on simulated sherds and, given museums, grouping:
//   benchmark-groups [ARCHIVE LABELS]...
// Each archive must have been reindexed. Times are on one thread.

#include <fmt/format.h>

#include <span>
#include <tuple>

#include "base/parallel.h"
#include "benchmarks/command.h"
#include "benchmarks/page.h"
#include "benchmarks/timing.h"
#include "io/png.h"
#include "query/groups/grouping.h"
#include "service/reindex.h"
#include "service/search.h"
#include "tests/support/mosaics.h"
#include "tests/support/museum.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

constexpr std::uint64_t kFirstSeed = 7'000'000;

std::string FormatCounts(std::string_view what, std::size_t given, const PlacementCounts& counts,
                         double seconds) {
  const auto percent = [&](std::size_t count) {
    return 100.0 * static_cast<double>(count) / static_cast<double>(counts.placed);
  };
  return fmt::format("| {} | {} of {} | {:.1f}% | {:.1f}% | {:.2f} |\n", what, counts.placed, given,
                     percent(counts.exact + counts.symmetric), percent(counts.exact), seconds);
}

void MeasureReconstruction() {
  constexpr std::uint64_t kDesigns = 30;
  constexpr std::size_t kSherds = 12;
  const Scratch scratch;
  ArchiveFolder::Create(scratch.path());
  Context context(scratch.path(), Archive::Access::kWrite, AllCores());
  std::vector<NamedBytes> library(127);
  for (std::size_t i = 0; i < library.size(); ++i)
    library[i] = {fmt::format("d{}.png", i), EncodePng(SimulateDesign(kFirstSeed + i).drawing)};
  AddFiles(context, library, {Collection::kDesigns, {.mm_per_px = kSimulatedMmPerPx}});
  std::ignore = Reindex(context, {});
  const auto read = [&] { return context.For({}, {}, Archive::Access::kRead); };
  std::string text =
      TableHead({"simulated sherds of one design", "placed", "of those, within 2 mm up to symmetry",
                 "at the very place", "seconds on one thread"});
  double identify_seconds = 0;
  double rebuild_seconds = 0;
  std::size_t identified = 0;
  for (const bool is_hard : {false, true}) {
    PlacementCounts counts;
    double seconds = 0;
    for (std::uint64_t i = 0; i < kDesigns; ++i) {
      const SimulatedDesign design = SimulateDesign(kFirstSeed + i);
      const SimulatedFaces faces = AddSimulatedSherds(
          context, design, fmt::format("{}-{}-", is_hard, i), kSherds, 2 * i + (is_hard ? 1 : 0),
          is_hard ? std::nullopt : std::optional(FaceOptions()));
      const Context reader = read();
      ReconstructResult result;
      seconds += MeasureSeconds([&] {
        result = ReconstructDesign(reader, {.sherds = ListIds(faces), .pictures = true});
      });
      CountPlacements(result, design, faces, counts);
      identify_seconds += MeasureSeconds([&] {
        const SearchResult found = Identify(reader, {{faces.begin()->first}});
        identified += !found.hits.empty() && found.hits[0].design == fmt::format("d{}", i) ? 1 : 0;
      });
    }
    text += FormatCounts(is_hard ? "12 from a store room" : "12 moderately worn",
                         kDesigns * kSherds, counts, seconds / kDesigns);
    rebuild_seconds += seconds;
  }
  const SimulatedDesign design = SimulateDesign(kFirstSeed);
  const SimulatedFaces faces = AddSimulatedSherds(context, design, "many-", 200, kFirstSeed);
  const Scratch pictures;
  Words words = ListIds(faces);
  words.insert(words.begin(), {"reconstruct", "--out", pictures.path()});
  const CommandCost cost = MeasureCommand(scratch.path(), words);
  PlacementCounts counts;
  CountPlacements(cost.answer.get<ReconstructResult>(), design, faces, counts);
  text += FormatCounts("200 from a store room", faces.size(), counts, cost.seconds);
  text += fmt::format(
      "\nA group of 12, with its pictures, takes as long as {:.0f} `identify` searches among 127 "
      "designs ({} of {} right).\n"
      "The command needs {:.0f} MiB for the 200.\n",
      rebuild_seconds / identify_seconds, identified, 2 * kDesigns, cost.peak_mib);
  Publish("reconstruction", text);
}

// Over the pairs of sherds of undrawn designs.
std::string MeasureGrouping(const Museum& museum) {
  const Archive archive(museum.archive, Archive::Access::kRead);
  std::vector<StoredGroup> groups;
  const double seconds = MeasureSeconds([&] { groups = GroupSherds(archive, {}, {}, {}); });
  double right = 0;
  double claimed = 0;
  double all = 0;
  for (const std::string& design : museum.undrawn) {
    const auto count = static_cast<double>(museum.SherdsOf({design}).size());
    all += count * (count - 1);
  }
  for (const StoredGroup& group : groups) {
    std::map<std::string, double> counts;
    for (const std::uint64_t key : group.sherds) {
      const auto label = museum.design_of.find(archive.Get(key).id);
      if (label != museum.design_of.end()) ++counts[label->second];
    }
    for (const auto& [design, count] : counts) {
      if (std::ranges::count(museum.undrawn, design) == 0) continue;
      right += count * (count - 1);
      claimed += count * static_cast<double>(group.sherds.size() - 1);
    }
  }
  return fmt::format("| {} | {} | {:.3f} | {:.3f} | {:.1f} |\n",
                     archive.List(Collection::kObjects).size(),
                     museum.SherdsOf(museum.undrawn).size(), right / claimed, right / all, seconds);
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a failure ends the run.
  using namespace ostraca;
  KeepLibrariesSerial();
  const std::span words(argv, static_cast<std::size_t>(argc));
  if (argc < 3) {
    MeasureReconstruction();
    return 0;
  }
  std::string text = TableHead({"sherds in the archive", "of the undrawn designs that are scored",
                                "precision", "recall", "seconds on one thread"});
  for (std::size_t i = 1; i + 1 < words.size(); i += 2)
    text += MeasureGrouping(OpenMuseum(words[i], words[i + 1], {}));
  Publish("groups", text);
}
