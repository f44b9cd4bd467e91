#include "synthetic/relief_dataset.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "base/random.h"
#include "io/writers.h"

namespace ostraca {

std::vector<MotifTruth> SimulateReliefDataset(const ReliefDatasetOptions& options,
                                              const std::function<void(const NamedBytes&)>& write,
                                              const TaskContext& task) {
  Random random(options.seed);
  const auto motif_count = static_cast<std::uint64_t>(std::max(2, 2 * options.reliefs + 1));
  std::vector<ReliefOptions> reliefs;
  std::uint64_t planted = 0;
  for (int i = 0; i < options.reliefs; ++i) {
    ReliefOptions& relief =
        reliefs.emplace_back(ReliefOptions{static_cast<BaseShape>(i % 3),
                                           {},
                                           cvRound(options.vertices * random.Uniform(0.6, 1.4)),
                                           options.wear});
    while (std::ssize(relief.motifs) < MaxMotifs(relief.base_shape)) {
      relief.motifs.push_back(
          {.motif = 1000 * options.seed + planted % motif_count,
           .jitter = {planted, options.variation, options.wear * random.Uniform(0, 2)},
           .size = std::exp2(random.Uniform(-1.2, 0)),
           .is_mirrored = random.Chance(0.3),
           .broken = random.Chance(0.3 * options.wear) ? 1.0 / 3 : 0});
      ++planted;
    }
  }
  std::vector<MotifTruth> truths;
  std::string table = "motif,object,x,y,z,radius\n";
  ParallelThenInOrder(
      task, "simulating", reliefs.size(), [&](std::size_t i) -> std::function<void()> {
        return [&, i, relief = SimulateRelief(reliefs[i], 1000 * options.seed + i)] {
          const std::string id = fmt::format("{}-{:02}", NameOf(reliefs[i].base_shape), i + 1);
          write({fmt::format("reliefs/{}.ply", id), EncodePly(relief.surface)});
          for (const MotifGroundTruth& one : relief.planted) {
            truths.push_back({id, one});
            table += fmt::format("m{},{},{:.2f},{:.2f}\n", one.motif, id,
                                 fmt::join(one.centre, ","), one.radius);
          }
        };
      });
  write({"truth/motifs.csv", ToBytes(table)});
  return truths;
}

}  // namespace ostraca
