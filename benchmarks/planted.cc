// benchmark-planted [SEED]
// `similar` on simulated reliefs: how often a motif's one copy comes first among 50 motifs, and
// what adding a large mesh costs.

#include <fmt/core.h>
#include <sys/resource.h>

#include <chrono>
#include <cmath>
#include <string>

#include "base/parallel.h"
#include "base/random.h"
#include "features/simulate/writers.h"
#include "tests/support/reliefs.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

constexpr std::size_t kObjects = 5;
constexpr std::size_t kMotifsOnEach = 10;

struct Carved {
  std::vector<NamedBytes> files = std::vector<NamedBytes>(kObjects);
  std::vector<Instance> instances = std::vector<Instance>(kObjects * kMotifsOnEach);
};

// A copy is on the other sort of carrier, with half as many vertices, mirrored, and at half to
// twice the size.
Carved Carve(std::uint64_t seed, bool is_copy, double broken) {
  Carved carved;
  ParallelFor(AllCores(), "simulating", kObjects, [&](std::size_t i) {
    Random random(100 * seed + i);
    ReliefOptions options{.carrier = (i % 2 == 0) == is_copy ? Carrier::kVessel : Carrier::kSlab,
                          .vertices = is_copy ? 100'000 : 200'000};
    for (std::size_t j = 0; j < kMotifsOnEach; ++j) {
      options.plantings.push_back({.motif = 1000 * seed + i * kMotifsOnEach + j,
                                   .size = 0.5 * std::exp2(is_copy ? random.Uniform(-1, 1) : 0),
                                   .is_mirrored = is_copy,
                                   .broken = broken});
    }
    const std::string id = fmt::format("{}-{}", is_copy ? "copy" : "original", i);
    const SimulatedRelief relief =
        SimulateRelief(options, 100 * seed + i + (is_copy ? kObjects : 0));
    carved.files[i] = {id + ".ply", EncodePly(relief.surface)};
    for (std::size_t j = 0; j < kMotifsOnEach; ++j)
      carved.instances[i * kMotifsOnEach + j] = InstanceOf(id, relief.planted[j]);
  });
  return carved;
}

void CountFirst(std::uint64_t seed, double broken) {
  const Carved originals = Carve(seed, false, 0);
  const Carved copies = Carve(seed, true, broken);
  const Scratch scratch;
  Service::Init(scratch.path());
  Service service(scratch.path(), Archive::Access::kWrite, AllCores());
  std::vector<NamedBytes> files = originals.files;
  files.insert(files.end(), copies.files.begin(), copies.files.end());
  AddFiles(service, files, {});
  const auto count = [&](const Carved& marked, const Carved& wanted) {
    int first = 0;
    for (std::size_t i = 0; i < marked.instances.size(); ++i) {
      const std::vector<SimilarHit> hits =
          service.Similar(RequestFor(marked.instances[i], {.top = 1})).hits;
      if (!hits.empty() && IsOn(hits.front(), wanted.instances[i])) ++first;
    }
    return first;
  };
  fmt::print("with {:.0f}% of each copy broken off, the copy is first for {} of {}\n", 100 * broken,
             count(originals, copies), copies.instances.size());
  if (broken > 0)
    fmt::print("marking the broken copy, its original is first for {}\n", count(copies, originals));
  std::fflush(stdout);
}

double SecondsToAdd(int faces) {
  const std::vector<NamedBytes> files{
      {"large.ply",
       EncodePly(
           SimulateRelief({.plantings = {{1}, {2}, {3}}, .vertices = faces / 2}, 1).surface)}};
  const Scratch scratch;
  Service::Init(scratch.path());
  const auto start = std::chrono::steady_clock::now();
  {
    Service service(scratch.path(), Archive::Access::kWrite, {});
    if (AddFiles(service, files, {}).at(0).outcome != Outcome::kAdded)
      Fail(ErrorKind::kInternal, "the mesh was not added");
  }
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  const auto peak_mib = [](int who) {
    rusage usage{};
    getrusage(who, &usage);
    return usage.ru_maxrss / 1024;  // NOLINT(cppcoreguidelines-pro-type-union-access)
  };
  fmt::print("{} faces are added in {:.1f} s; peaks so far: {} MiB here and {} MiB in a worker\n",
             faces, seconds, peak_mib(RUSAGE_SELF), peak_mib(RUSAGE_CHILDREN));
  return seconds;
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {
  ostraca::KeepLibrariesSerial();
  const std::uint64_t seed = argc > 1 ? std::stoull(*std::next(argv)) : 1;
  ostraca::CountFirst(seed, 0);
  ostraca::CountFirst(seed, 1.0 / 3);
  for (double before = 0; const int faces : {50'000, 500'000, 5'000'000}) {
    const double seconds = ostraca::SecondsToAdd(faces);
    if (before > 0) fmt::print("ten times the faces took {:.1f} times as long\n", seconds / before);
    before = seconds;
  }
}
