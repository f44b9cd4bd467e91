// benchmark-compare cracks [SEED] | casts DATA [SEED] | large
// `compare` on simulated sherds of cracked and whole paddles; the night and `compare` on simulated
// casts of the real meshes in DATA/reliefs/meshes; and the cost of two meshes of 5 million faces.

#include "service/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/parallel.h"
#include "benchmarks/command.h"
#include "benchmarks/page.h"
#include "io/png.h"
#include "io/readers.h"
#include "io/writers.h"
#include "service/reindex.h"
#include "synthetic/face.h"
#include "tests/support/casts.h"
#include "tests/support/reliefs.h"
#include "tests/support/scratch.h"
#include "tests/support/surfaces.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

const ScanOptions kRelief{.units = Units::kMm, .kind = StatedKind::kRelief};

std::string MeasureCracks(Context& context, std::uint64_t seed, double wear) {
  constexpr std::size_t kDesigns = 30;
  std::vector<NamedBytes> designs(kDesigns);
  std::vector<NamedBytes> sherds(4 * kDesigns);
  ParallelFor(AllCores(), "simulating", 2 * kDesigns, [&](std::size_t i) {
    const std::uint64_t design = 100 * seed + i / 2;
    if (i % 2 == 0)
      designs[i / 2] = {fmt::format("d{}.png", design), EncodePng(SimulateDesign(design).drawing)};
    std::ranges::move(SimulatePaddlePair(design, i % 2 == 0, wear), &sherds[2 * i]);
  });
  AddFiles(context, designs,
           {.collection = Collection::kDesigns, .settings = {.mm_per_px = kSimulatedMmPerPx}});
  AddFiles(context, sherds, {});
  std::array<int, 2> marked{};
  int unmatched = 0;
  for (std::size_t i = 0; i < 2 * kDesigns; ++i) {
    const auto id = [&](std::size_t k) { return fs::path(sherds[2 * i + k].name).stem().string(); };
    const CompareResult result = Compare(context, {{id(0)}, {id(1)}});
    marked.at(i % 2) += result.marks.empty() ? 0 : 1;
    unmatched += result.verdict == Verdict::kNone ? 1 : 0;
  }
  return fmt::format("{0} of {2} | {1} of {2} | {3}", marked[0], marked[1], kDesigns, unmatched);
}

void MeasureCasts(Context& context, const fs::path& data, std::uint64_t seed) {
  constexpr std::size_t kCasts = 10;
  const std::vector<NamedBytes> originals = ReadFolderFiles(data / "reliefs/meshes");
  AddFiles(context, originals, {.settings = kRelief});
  std::map<std::string, std::pair<double, SimulatedCast>> casts;
  Random random(seed);
  while (casts.size() < kCasts) {
    const NamedBytes& file = originals.at(
        static_cast<std::size_t>(random.Between(0, static_cast<int>(originals.size()) - 1)));
    const double size = 0.8 + 0.2 * static_cast<double>(casts.size()) / (kCasts - 1);
    casts.try_emplace(fs::path(file.name).stem().string(), size,
                      SimulateCast(ReadSurface({file.name, file.bytes}), {.size = size},
                                   100 * seed + casts.size()));
  }
  std::vector<NamedBytes> files;
  files.reserve(casts.size());
  for (const auto& [id, cast] : casts)
    files.push_back({"cast-" + id + ".ply", EncodePly(cast.second.surface)});
  AddFiles(context, files, {.settings = kRelief});
  const ReindexResult night = Reindex(context);
  const auto right = std::ranges::count_if(
      night.proposals, [](const Proposed& it) { return it.object == "cast-" + it.other; });
  double ratio_error = 0;
  int flaw_first = 0;
  for (const auto& [id, cast] : casts) {
    const CompareResult result = Compare(context, {{id}, {"cast-" + id}});
    const auto& [size, truth] = cast;
    ratio_error = std::max(ratio_error, std::abs(result.size_ratio.value_or(0) - size));
    if (!result.differences.empty() && cv::norm(cv::Vec3d(result.differences[0].center.data()) -
                                                cv::Vec3d(truth.flaw.data())) < truth.flaw_radius)
      ++flaw_first;
  }
  int matched = 0;
  for (std::size_t i = 0; i < originals.size(); ++i) {
    const auto id = [&](std::size_t k) {
      return fs::path(originals[k % originals.size()].name).stem().string();
    };
    const CompareResult result = Compare(context, {{id(i)}, {id(i + 1)}});
    matched += result.verdict == Verdict::kNone ? 0 : 1;
  }
  Publish("casts",
          TableHead({fmt::format("{} casts among {} meshes", kCasts, originals.size()), ""}) +
              fmt::format("| proposed by the night; other pairs proposed | {}; {} |\n"
                          "| the largest error of `size_ratio` | {:.4f} |\n"
                          "| the flaw is listed first | {} |\n"
                          "| of {} unrelated pairs, those that match | {} |\n",
                          right, std::ssize(night.proposals) - right, ratio_error, flaw_first,
                          originals.size(), matched));
}

void MeasureLarge(const Scratch& scratch) {
  std::size_t faces = 0;
  {
    Context context(scratch.path(), Archive::Access::kWrite, AllCores());
    const RawSurface slab =
        SimulateRelief({BaseShape::kSlab, {{1}, {2}, {3}, {4}, {5}, {6}}, 2'500'000}, 1).surface;
    Random random(1);
    AddFiles(context,
             {{"a.ply", EncodePly(slab)},
              {"b.ply", EncodePly(Moved(slab, RandomRotation(random) * 0.9))}},
             {.settings = kRelief});
    faces = slab.faces.size();
  }
  const CommandCost cost =
      MeasureCommand(scratch.path(), {"compare", "a", "b", "--out", scratch / "out"});
  if (cost.answer.at("verdict") != "match") Fail(ErrorKind::kInternal, "the copies do not match");
  Publish("large-comparison",
          fmt::format("Comparing two stored meshes of {:.0f} million faces, "
                      "with pictures, takes {:.1f} s on one thread, and {:.0f} MiB.\n",
                      static_cast<double>(faces) / 1e6, cost.seconds, cost.peak_mib));
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a failure ends the run.
  using namespace ostraca;
  const std::vector<std::string> words(std::next(argv), std::next(argv, argc));
  const std::string job = words.empty() ? "" : words.front();
  const auto seed = [&](std::size_t i) { return words.size() > i ? std::stoull(words[i]) : 1; };
  KeepLibrariesSerial();
  const auto in_new_archive = [](const auto& measure) {
    const Scratch scratch;
    ArchiveFolder::Create(scratch.path());
    Context context(scratch.path(), Archive::Access::kWrite, AllCores());
    measure(context);
  };
  if (job == "cracks") {
    std::string text = TableHead(
        {"pairs that get a mark", "cracked paddle", "whole paddle", "pairs that do not match"});
    for (const auto& tier : {std::pair("clear", kClearWear), {"moderately worn", kModerateWear}}) {
      in_new_archive([&](Context& context) {
        text +=
            fmt::format("| {} | {} |\n", tier.first, MeasureCracks(context, seed(1), tier.second));
      });
    }
    Publish("cracks", text);
  } else if (job == "casts" && words.size() > 1) {
    in_new_archive([&](Context& context) { MeasureCasts(context, words[1], seed(2)); });
  } else if (job == "large") {
    const Scratch scratch;
    ArchiveFolder::Create(scratch.path());
    MeasureLarge(scratch);
  } else {
    fmt::print(stderr, "usage: benchmark-compare cracks [SEED] | casts DATA [SEED] | large\n");
    return 2;
  }
}
