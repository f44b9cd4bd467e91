#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "base/task_context.h"
#include "io/source.h"
#include "synthetic/relief.h"

namespace ostraca {

struct ReliefDatasetOptions {
  int reliefs = 6;
  int vertices = 100'000;
  double variation = 0.5;  // See StyleJitter.
  double wear = 0.5;
  std::uint64_t seed = 1;
  OSTRACA_FIELDS(reliefs, vertices, variation, wear, seed)
};

struct MotifTruth {
  std::string object;
  MotifGroundTruth planted;
};

// Makes a collection of reliefs in which each motif recurs about four times, in other sizes and
// styles, and passes its files to `write` one at a time, in order:
//   reliefs/KIND-NN.ply   in turn a slab, a vessel and a lamp
//   truth/motifs.csv      each motif's object, centre and radius
std::vector<MotifTruth> SimulateReliefDataset(const ReliefDatasetOptions& options,
                                              const std::function<void(const NamedBytes&)>& write,
                                              const TaskContext& task);

}  // namespace ostraca
