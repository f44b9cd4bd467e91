#include "synthetic/datasets.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "base/parallel.h"
#include "base/random.h"
#include "io/png.h"
#include "io/writers.h"
#include "synthetic/sherd.h"

namespace ostraca {
namespace {

std::string MakeCatalog(const std::vector<SherdTruth>& truths, std::uint64_t seed) {
  Random random(seed);
  std::string table = "id,site,level\n";
  for (const SherdTruth& truth : truths) {
    const char site = static_cast<char>('A' + random.Between(0, 3));
    table += fmt::format("{},Site {},{}\n", truth.sherd, site, random.Between(1, 5));
  }
  return table;
}

}  // namespace

std::vector<SherdTruth> SimulateSherdDataset(const SherdDatasetOptions& options,
                                             const FileSink& write, const TaskContext& task) {
  const std::uint64_t first_seed = options.seed * 1'000'000;
  const auto design_name = [](std::size_t i) { return fmt::format("d{:02}", i + 1); };
  const auto drawn = static_cast<std::size_t>(options.designs);
  std::vector<SimulatedDesign> designs(drawn + (options.undrawn_sherds > 0 ? 1 : 0));
  ParallelThenInOrder(task, "drawing", designs.size(), [&](std::size_t i) {
    designs[i] = SimulateDesign(first_seed + i);
    return [&, file = NamedBytes{(i < drawn ? "designs/" : "truth/") + design_name(i) + ".png",
                                 EncodePng(designs[i].drawing)}] { write(file); };
  });

  std::vector<SherdTruth> truths;
  std::string labels = "file,design,x_mm,y_mm,turn_deg,scale\n";
  const auto sherd_count =
      static_cast<std::size_t>(options.sherds) + static_cast<std::size_t>(options.undrawn_sherds);
  ParallelThenInOrder(task, "stamping", sherd_count, [&](std::size_t i) {
    const std::size_t format = (i + i / drawn) % 3;
    const std::size_t design = std::cmp_less(i, options.sherds) ? i % drawn : drawn;
    const SimulatedSherd sherd = SimulateSherd(
        designs[design], first_seed + i, {.face = {.wear = options.wear}, .closed = format == 1});
    const SherdTruth truth{fmt::format("s{:03}", i + 1), design_name(design), sherd.face.footprint};
    NamedBytes scan{"scans/" + truth.sherd + std::array{".xyz", ".ply", ".png"}.at(format)};
    if (format == 0) scan.bytes = EncodeXyz(sherd.surface);
    if (format == 1) scan.bytes = EncodePly(sherd.surface);
    if (format == 2) scan.bytes = EncodePng(RenderDepthImage(sherd.surface, kSimulatedMmPerPx));
    return [&, truth, scan, face = sherd.face] {
      write(scan);
      write({"truth/" + truth.sherd + ".png", EncodePng(face.curves)});
      labels += fmt::format("../{},{},{:.2f},{:.2f},{:.2f},{:.4f}\n", scan.name, truth.design,
                            face.centre_mm.x, face.centre_mm.y,
                            face.rotation_rad * 180 / std::numbers::pi, face.scale);
      truths.push_back(truth);
    };
  });
  write({"catalog.csv", ToBytes(MakeCatalog(truths, options.seed))});
  write({"truth/labels.csv", ToBytes(labels)});
  return truths;
}

std::vector<MotifTruth> SimulateReliefDataset(const ReliefDatasetOptions& options,
                                              const FileSink& write, const TaskContext& task) {
  Random random(options.seed);
  const auto motif_count = static_cast<std::uint64_t>(std::max(2, 2 * options.reliefs + 1));
  std::vector<ReliefOptions> reliefs;
  std::uint64_t planted = 0;
  for (int i = 0; i < options.reliefs; ++i) {
    const int vertices = cvRound(options.vertices * random.Uniform(0.6, 1.4));
    ReliefOptions relief{static_cast<BaseShape>(i % 3), {}, vertices, options.wear};
    while (std::ssize(relief.motifs) < MaxMotifs(relief.base_shape)) {
      relief.motifs.push_back(
          {.motif = 1000 * options.seed + planted % motif_count,
           .jitter = {planted, options.variation, options.wear * random.Uniform(0, 2)},
           .size = std::exp2(random.Uniform(-1.2, 0)),
           .is_mirrored = random.Chance(0.3),
           .broken = random.Chance(0.3 * options.wear) ? 1.0 / 3 : 0});
      ++planted;
    }
    reliefs.push_back(std::move(relief));
  }
  std::vector<MotifTruth> truths;
  std::string table = "motif,object,x,y,z,radius\n";
  ParallelThenInOrder(task, "simulating", reliefs.size(), [&](std::size_t i) {
    return [&, i, relief = SimulateRelief(reliefs[i], 1000 * options.seed + i)] {
      const std::string id = fmt::format("{}-{:02}", NameOf(reliefs[i].base_shape), i + 1);
      write({fmt::format("reliefs/{}.ply", id), EncodePly(relief.surface)});
      for (const MotifGroundTruth& one : relief.planted) {
        truths.push_back({id, one});
        table += fmt::format("m{},{},{:.2f},{:.2f}\n", one.motif, id, fmt::join(one.centre, ","),
                             one.radius);
      }
    };
  });
  write({"truth/motifs.csv", ToBytes(table)});
  return truths;
}

}  // namespace ostraca
