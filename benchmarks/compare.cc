// benchmark-compare cracks [SEED] | casts DATA [SEED] | large
// `compare` on simulated sherds of cracked and whole paddles; the night and `compare` on simulated
// casts of the real meshes in DATA/reliefs/meshes; and the cost of two meshes of 5 million faces.

#include "service/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/parallel.h"
#include "benchmarks/timing.h"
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

void MeasureCracks(Context& context, std::uint64_t seed, double wear) {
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
  fmt::print(
      "wear {}: marks on {} of {} cracked pairs and on {} of {} whole ones; {} pairs did not "
      "match\n",
      wear, marked[0], kDesigns, marked[1], kDesigns, unmatched);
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
  ReindexResult night;
  const double night_seconds = MeasureSeconds([&] { night = Reindex(context); });
  const auto right = std::ranges::count_if(
      night.proposals, [](const Proposed& it) { return it.object == "cast-" + it.other; });
  fmt::print("the night proposes {} of {} casts and {} other pairs, in {:.0f} s for {} reliefs\n",
             right, kCasts, std::ssize(night.proposals) - right, night_seconds,
             originals.size() + kCasts);
  for (const auto& [id, cast] : casts) {
    CompareResult result;
    const double seconds =
        MeasureSeconds([&] { result = Compare(context, {{id}, {"cast-" + id}}); });
    const auto flaw =
        std::ranges::find_if(result.differences, [&truth = cast.second](const Difference& it) {
          return cv::norm(cv::Vec3d(it.center.data()) - cv::Vec3d(truth.flaw.data())) <
                 truth.flaw_radius;
        });
    fmt::print(
        "{:20} {:9} score {:.2f}, overlap {:.2f}, ratio off by {:+.4f}, flaw at rank {} of {}, "
        "{:.2f} s\n",
        id, NameOf(result.verdict), result.score, result.overlap,
        result.size_ratio.value_or(0) - cast.first,
        flaw == result.differences.end() ? 0 : flaw - result.differences.begin() + 1,
        result.differences.size(), seconds);
  }
  int matched = 0;
  double best = 0;
  for (std::size_t i = 0; i < originals.size(); ++i) {
    const auto id = [&](std::size_t k) {
      return fs::path(originals[k % originals.size()].name).stem().string();
    };
    const CompareResult result = Compare(context, {{id(i)}, {id(i + 1)}});
    matched += result.verdict == Verdict::kNone ? 0 : 1;
    best = std::max(best, result.score);
  }
  fmt::print("{} of {} unrelated pairs match; their best score is {:.2f}\n", matched,
             originals.size(), best);
}

// Through the program itself, which GNU time watches.
void MeasureLarge(const Scratch& scratch) {
  {
    Context context(scratch.path(), Archive::Access::kWrite, AllCores());
    const RawSurface slab =
        SimulateRelief({BaseShape::kSlab, {{1}, {2}, {3}, {4}, {5}, {6}}, 2'500'000}, 1).surface;
    Random random(1);
    AddFiles(context,
             {{"a.ply", EncodePly(slab)},
              {"b.ply", EncodePly(Moved(slab, RandomRotation(random) * 0.9))}},
             {.settings = kRelief});
    fmt::print("{} faces each\n", slab.faces.size());
  }
  std::fflush(stdout);
  const std::string command =
      fmt::format("/usr/bin/time -f '%e s, %M KiB' '{0}' -C '{1}' compare a b --out '{1}/out'",
                  BesideProgram("ostraca").string(), scratch.path().string());
  if (std::system(command.c_str()) != 0) Fail(ErrorKind::kInternal, "compare failed");  // NOLINT
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a failure should abort.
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
    for (const double wear : {kClearWear, kModerateWear})
      in_new_archive([&](Context& context) { MeasureCracks(context, seed(1), wear); });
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
