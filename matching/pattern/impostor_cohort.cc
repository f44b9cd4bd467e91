#include "matching/pattern/impostor_cohort.h"

#include <cmath>
#include <opencv2/core.hpp>
#include <utility>

#include "base/binary.h"
#include "base/files.h"
#include "base/installation.h"
#include "matching/pattern/options.h"
#include "matching/pattern/score_normalization.h"
#include "synthetic/face.h"

namespace ostraca {
namespace {

constexpr std::uint64_t kDesigns = 64;
constexpr std::uint64_t kSherds = 16;
// Far from the seeds of any simulated collection.
constexpr std::uint64_t kFirstSeed = 0xDEC0'0000'0000;

// Spreads them over the ridge spacings of real paddles, about 2 to 8 mm.
double SizeOfDecoy(std::uint64_t number, std::uint64_t count) {
  return 0.68 * std::pow(1.2 / 0.68, static_cast<double>(number) / static_cast<double>(count - 1));
}

Pattern PatternOf(const HeightMap& relief) {
  const PhaseField field = ComputePhaseField(relief);
  return {field, ExtractLocalFeatures(field, {})};
}

ImpostorCohort WithProbes(ImpostorCohort decoys) {
  for (const Pattern& sherd : decoys.sherds)
    decoys.probes.emplace_back(sherd, SearchOptions().scale_range);
  return decoys;
}

}  // namespace

Bytes MakeDecoysFile() {
  ImpostorCohort decoys;
  for (std::uint64_t i = 0; i < kDesigns; ++i) {
    const cv::Mat1b lines(SimulateDesign(kFirstSeed + i).drawing > 127);
    decoys.designs.push_back(
        PatternOf(RasterizeDrawing(lines, kSimulatedMmPerPx * SizeOfDecoy(i, kDesigns))));
  }
  for (std::uint64_t i = kDesigns; i < kDesigns + kSherds; ++i) {
    // Their true lines stand in for what the networks would see, so no weights are involved.
    Random random(kFirstSeed + i);
    const double scale = 1 / SizeOfDecoy(i - kDesigns, kSherds);
    const SimulatedFace face =
        SimulateFace(SimulateDesign(kFirstSeed + i),
                     {.max_area_mm2 = 1500, .min_scale = scale, .max_scale = scale}, random);
    Pattern& sherd = decoys.sherds.emplace_back(PatternOf({face.lines, face.mask}));
    sherd.chance = MeasureCohortStats(sherd, decoys);
  }
  decoys = WithProbes(std::move(decoys));
  float lures = 0;
  for (const Pattern& design : decoys.designs) lures += MeasureHubness(design, decoys);
  decoys.usual_lure = lures / kDesigns;
  return ToBytes(ToBinary(decoys));
}

const ImpostorCohort& LoadCohort() {
  static const auto kDecoys =
      WithProbes(FromBinary<ImpostorCohort>(std::string(AsText(ReadFile(DataFile("decoys.bin"))))));
  return kDecoys;
}

}  // namespace ostraca
