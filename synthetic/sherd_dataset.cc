#include "synthetic/sherd_dataset.h"

#include <numbers>

#include "base/parallel.h"
#include "base/random.h"
#include "io/png.h"
#include "io/writers.h"
#include "synthetic/depth_image.h"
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
                                             const std::function<void(const NamedBytes&)>& write,
                                             const TaskContext& task) {
  const std::uint64_t first_seed = options.seed * 1'000'000;
  const auto design_name = [](std::size_t i) { return fmt::format("d{:02}", i + 1); };
  std::vector<SimulatedDesign> designs(static_cast<std::size_t>(options.designs));
  ParallelThenInOrder(task, "drawing", designs.size(), [&](std::size_t i) {
    designs[i] = SimulateDesign(first_seed + i);
    return [&, file = NamedBytes{"designs/" + design_name(i) + ".png",
                                 EncodePng(designs[i].drawing)}] { write(file); };
  });

  std::vector<SherdTruth> truths;
  std::string labels = "file,design,x_mm,y_mm,turn_deg,scale\n";
  ParallelThenInOrder(
      task, "stamping", static_cast<std::size_t>(options.sherds), [&](std::size_t i) {
        const std::size_t format_index = (i + i / designs.size()) % 3;
        const SimulatedSherd sherd =
            SimulateSherd(designs[i % designs.size()], first_seed + i,
                          {.face = {.wear = options.wear}, .closed = format_index == 1});
        const SimulatedFace& face = sherd.face;
        const SherdTruth truth{fmt::format("s{:03}", i + 1), design_name(i % designs.size()),
                               face.footprint};
        NamedBytes scan{"scans/" + truth.sherd +
                        std::array{".xyz", ".ply", ".png"}.at(format_index)};
        if (format_index == 0) scan.bytes = EncodeXyz(sherd.surface);
        if (format_index == 1) scan.bytes = EncodePly(sherd.surface);
        if (format_index == 2)
          scan.bytes = EncodePng(RenderDepthImage(sherd.surface, kSimulatedMmPerPx));
        return [&, truth, scan, face] {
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

}  // namespace ostraca
