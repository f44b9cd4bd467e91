#pragma once

// Scoring searches for similar reliefs against known places.

#include <filesystem>
#include <string>
#include <vector>

#include "service/service.h"
#include "synthetic/relief.h"

namespace ostraca {

// One instance of a motif.
struct Instance {
  std::string motif;
  std::string object;
  FilePoint centre{};
  double radius = 0;
  std::string tier;
};

[[nodiscard]] Instance InstanceOf(const std::string& object, const MotifGroundTruth& planted);

// A table with the columns of Instance, whose centre is x, y and z.
[[nodiscard]] std::vector<Instance> ReadInstances(const std::filesystem::path& table);

[[nodiscard]] SimilarRequest RequestFor(const Instance& marked, const SimilarOptions& options = {});

[[nodiscard]] bool IsOn(const SimilarHit& hit, const Instance& instance, double radii = 0.5);

// For each of `others`, the rank of the first hit on it from 1, or 0. A hit counts once, and hits
// on the marked place itself do not count.
[[nodiscard]] std::vector<int> RanksOf(const std::vector<SimilarHit>& hits, const Instance& marked,
                                       const std::vector<Instance>& others);

[[nodiscard]] double AveragePrecision(std::vector<int> ranks);

}  // namespace ostraca
