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

// Spreads the impostors over the ridge spacings of real paddles, about 2 to 8 mm.
double ImpostorScale(std::uint64_t index, std::uint64_t count) {
  return 0.68 * std::pow(1.2 / 0.68, static_cast<double>(index) / static_cast<double>(count - 1));
}

Pattern MakePattern(const HeightMap& heights) {
  const PhaseField field = ComputePhaseField(heights);
  return {field, ExtractLocalFeatures(field, {})};
}

ImpostorCohort WithMovingImages(ImpostorCohort cohort) {
  for (const Pattern& sherd : cohort.sherds)
    cohort.moving_images.emplace_back(sherd, SearchOptions().scale_range);
  return cohort;
}

}  // namespace

Bytes MakeCohortFile() {
  ImpostorCohort cohort;
  for (std::uint64_t i = 0; i < kDesigns; ++i) {
    const cv::Mat1b lines(SimulateDesign(kFirstSeed + i).drawing > 127);
    cohort.designs.push_back(
        MakePattern(RasterizeDrawing(lines, kSimulatedMmPerPx * ImpostorScale(i, kDesigns))));
  }
  for (std::uint64_t i = kDesigns; i < kDesigns + kSherds; ++i) {
    // The true curves replace the segmenter's output, so the cohort needs no network weights.
    Random random(kFirstSeed + i);
    const double scale = 1 / ImpostorScale(i - kDesigns, kSherds);
    const SimulatedFace face =
        SimulateFace(SimulateDesign(kFirstSeed + i),
                     {.max_area_mm2 = 1500, .min_scale = scale, .max_scale = scale}, random);
    Pattern& sherd = cohort.sherds.emplace_back(MakePattern({face.lines, face.mask}));
    sherd.cohort_stats = MeasureCohortStats(sherd, cohort);
  }
  cohort = WithMovingImages(std::move(cohort));
  float hubness_sum = 0;
  for (const Pattern& design : cohort.designs) hubness_sum += MeasureHubness(design, cohort);
  cohort.mean_design_hubness = hubness_sum / kDesigns;
  return ToBytes(ToBinary(cohort));
}

const ImpostorCohort& LoadCohort() {
  static const auto kCohort = WithMovingImages(
      FromBinary<ImpostorCohort>(std::string(AsText(ReadFile(DataFile("decoys.bin"))))));
  return kCohort;
}

}  // namespace ostraca
