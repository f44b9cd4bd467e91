#pragma once

// Simulated collections as ordinary files, with their ground truth.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "base/task_context.h"
#include "io/source.h"
#include "synthetic/design.h"
#include "synthetic/relief.h"

namespace ostraca {

// Gets the files one at a time, in a fixed order.
using FileSink = std::function<void(const NamedBytes&)>;

struct SherdDatasetOptions {
  int designs = 12;
  int sherds = 36;
  double wear = 0.5;
  std::uint64_t seed = 1;
  int undrawn_sherds = 0;  // Further sherds, all of one more design.
  OSTRACA_FIELDS(designs, sherds, wear, seed)
};

struct SherdTruth {
  std::string sherd;
  std::string design;
  cv::Mat1b footprint;  // See SimulatedFace.
};

// Makes a collection of designs, and sherds that were stamped with them:
//   designs/dNN.png      drawings, at kSimulatedMmPerPx
//   truth/dNN.png        the drawing of the undrawn design, if there is one
//   scans/sNNN.*         in turn a point file, a closed mesh and a depth image at that pixel size
//   catalog.csv          a made-up site and level for each sherd
//   truth/sNNN.png       each sherd's true ridges, laid flat
//   truth/labels.csv     each sherd's design and pose
std::vector<SherdTruth> SimulateSherdDataset(const SherdDatasetOptions& options,
                                             const FileSink& write, const TaskContext& task);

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
// styles:
//   reliefs/KIND-NN.ply   in turn a slab, a vessel and a lamp
//   truth/motifs.csv      each motif's object, centre and radius
std::vector<MotifTruth> SimulateReliefDataset(const ReliefDatasetOptions& options,
                                              const FileSink& write, const TaskContext& task);

}  // namespace ostraca
