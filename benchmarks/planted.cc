// benchmark-planted [SEED]
// `similar` on simulated reliefs: how often a motif's one copy comes first among other motifs, and
// what adding a large mesh costs.

#include <fmt/core.h>
#include <sys/resource.h>

#include <cmath>
#include <string>

#include "base/parallel.h"
#include "base/random.h"
#include "benchmarks/page.h"
#include "benchmarks/timing.h"
#include "io/writers.h"
#include "tests/support/reliefs.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

constexpr std::size_t kObjects = 5;
constexpr std::size_t kMotifsOnEach = 10;

struct MotifSet {
  std::vector<NamedBytes> files = std::vector<NamedBytes>(kObjects);
  std::vector<MotifLabel> instances = std::vector<MotifLabel>(kObjects * kMotifsOnEach);
};

// A copy is on the other base shape, with half as many vertices, mirrored, and at half to
// twice the size.
MotifSet SimulateMotifSet(std::uint64_t seed, bool is_copy, double broken) {
  MotifSet set;
  ParallelFor(AllCores(), "simulating", kObjects, [&](std::size_t i) {
    Random random(100 * seed + i);
    ReliefOptions options{
        .base_shape = (i % 2 == 0) == is_copy ? BaseShape::kVessel : BaseShape::kSlab,
        .vertices = is_copy ? 100'000 : 200'000};
    for (std::size_t j = 0; j < kMotifsOnEach; ++j) {
      options.motifs.push_back({.motif = 1000 * seed + i * kMotifsOnEach + j,
                                .size = 0.5 * std::exp2(is_copy ? random.Uniform(-1, 1) : 0),
                                .is_mirrored = is_copy,
                                .broken = broken});
    }
    const std::string id = fmt::format("{}-{}", is_copy ? "copy" : "original", i);
    const SimulatedRelief relief =
        SimulateRelief(options, 100 * seed + i + (is_copy ? kObjects : 0));
    set.files[i] = {id + ".ply", EncodePly(relief.surface)};
    for (std::size_t j = 0; j < kMotifsOnEach; ++j)
      set.instances[i * kMotifsOnEach + j] = MakeMotifLabel(id, relief.planted[j]);
  });
  return set;
}

// How many copies rank first, in archives that each hold `together` originals and their copies.
int CountFirst(const MotifSet& originals, const MotifSet& copies, std::size_t together) {
  int first = 0;
  for (std::size_t start = 0; start < kObjects; start += together) {
    const Scratch scratch;
    ArchiveFolder::Create(scratch.path());
    Context context(scratch.path(), Archive::Access::kWrite, AllCores());
    std::vector<NamedBytes> files;
    for (std::size_t i = start; i < start + together; ++i)
      files.insert(files.end(), {originals.files[i], copies.files[i]});
    AddFiles(context, files, {});
    for (std::size_t i = start * kMotifsOnEach; i < (start + together) * kMotifsOnEach; ++i) {
      const std::vector<SimilarHit> hits =
          FindSimilar(context, MakeSimilarRequest(originals.instances[i], {.top = 1})).hits;
      if (!hits.empty() && IsOn(hits.front(), copies.instances[i])) ++first;
    }
  }
  return first;
}

void ReportCopies(std::uint64_t seed) {
  const MotifSet originals = SimulateMotifSet(seed, false, 0);
  const MotifSet whole = SimulateMotifSet(seed, true, 0);
  const MotifSet broken = SimulateMotifSet(seed, true, 1.0 / 3);
  std::string text =
      TableHead({fmt::format("simulated: the copy comes first, of {}", whole.instances.size()),
                 "whole", "with a third broken off"});
  for (const std::size_t together : {std::size_t{1}, kObjects}) {
    text += fmt::format("| on {} objects, among {} other motifs | {} | {} |\n", 2 * together,
                        2 * together * kMotifsOnEach - 2, CountFirst(originals, whole, together),
                        CountFirst(originals, broken, together));
  }
  Publish("planted", text);
}

std::string FormatAdding(int faces) {
  const std::vector<NamedBytes> files{
      {"large.ply",
       EncodePly(SimulateRelief({.motifs = {{1}, {2}, {3}}, .vertices = faces / 2}, 1).surface)}};
  const Scratch scratch;
  ArchiveFolder::Create(scratch.path());
  const double seconds = MeasureSeconds([&] {
    Context context(scratch.path(), Archive::Access::kWrite, {});
    if (AddFiles(context, files, {}).at(0).outcome != Outcome::kAdded)
      Fail(ErrorKind::kInternal, "the mesh was not added");
  });
  const auto peak_mib = [](int who) {
    rusage usage{};
    getrusage(who, &usage);
    return usage.ru_maxrss / 1024;
  };
  return fmt::format("| {} | {:.1f} | {} | {} |\n", faces, seconds, peak_mib(RUSAGE_CHILDREN),
                     peak_mib(RUSAGE_SELF));
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a failure ends the run.
  ostraca::KeepLibrariesSerial();
  const std::uint64_t seed = argc > 1 ? std::stoull(*std::next(argv)) : 1;
  // First, since the peaks are those of the whole run.
  std::string text =
      ostraca::TableHead({"faces of a simulated mesh", "seconds to add it",
                          "peak MiB in the worker", "in the program that simulates and holds it"});
  for (const int faces : {50'000, 500'000, 5'000'000}) text += ostraca::FormatAdding(faces);
  ostraca::Publish("large-meshes", text);
  ostraca::ReportCopies(seed);
}
