#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/task_context.h"
#include "io/source.h"
#include "synthetic/design.h"

namespace ostraca {

struct SherdDatasetOptions {
  int designs = 12;
  int sherds = 36;
  double wear = 0.5;
  std::uint64_t seed = 1;
  OSTRACA_FIELDS(designs, sherds, wear, seed)
};

struct SherdTruth {
  std::string sherd;
  std::string design;
  cv::Mat1b footprint;  // See SimulatedFace.
};

// Makes a collection as ordinary files, and hands them to `write` one at a time, in order:
//   designs/dNN.png      drawings, at kSimulatedMmPerPx
//   scans/sNNN.*         in turn a point file, a closed mesh and a depth image at that pixel size
//   catalog.csv          a made-up site and level for each sherd
//   truth/sNNN.png       each sherd's true ridges, laid flat
//   truth/labels.csv     each sherd's design and pose
std::vector<SherdTruth> SimulateSherdDataset(const SherdDatasetOptions& options,
                                             const std::function<void(const NamedBytes&)>& write,
                                             const TaskContext& task);

}  // namespace ostraca
