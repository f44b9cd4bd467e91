#include "matching/pattern/score_normalization.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <utility>
#include <vector>

#include "base/binary.h"
#include "base/files.h"
#include "base/installation.h"
#include "matching/pattern/options.h"
#include "matching/pattern/registration.h"
#include "synthetic/face.h"

namespace ostraca {
namespace {

// The stored cohort statistics and the calibration in verdict.cc depend on these.
struct ScoreParams {
  // Of the cohort's 64 designs. The mean of all would say little: most have the wrong ridge
  // spacing, and the true design has to beat the best of the wrong ones.
  std::size_t num_top_impostors = 8;
  // Keeps a nearly plain sherd from scoring high on a scratch.
  float min_impostor_mean = 100;
  float min_hubness = 0.1F;
  // A mean NCC above the typical one raises the score a little, and one below lowers it.
  double typical_ncc = 0.6;
  double ncc_gain = 0.5;
};
constexpr ScoreParams kParams;

// Simulated patterns that match nothing, for score normalisation. The set is fixed and is no part
// of any archive, so a pair's score does not depend on what else is stored.
struct ImpostorCohort {
  std::vector<Pattern> designs;
  std::vector<Pattern> sherds;  // Stamped with designs other than those above.
  float mean_design_hubness = 1;
  OSTRACA_FIELDS(designs, sherds, mean_design_hubness)

  std::vector<MovingImage> moving_images;  // Of the sherds; rebuilt on loading.
};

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

float RawScore(const MovingImage& moving, const Pattern& fixed) {
  return std::max(0.0F, Register(moving, fixed).value_or(Registration()).quality.raw_score);
}

float MeasureTopImpostorMean(const Pattern& sherd, const ImpostorCohort& cohort) {
  const MovingImage moving(sherd, SearchOptions().scale_range);
  std::vector<float> raw_scores;
  raw_scores.reserve(cohort.designs.size());
  for (const Pattern& design : cohort.designs) raw_scores.push_back(RawScore(moving, design));
  std::ranges::sort(raw_scores, std::greater());
  raw_scores.resize(kParams.num_top_impostors);
  return std::max(kParams.min_impostor_mean, static_cast<float>(cv::mean(raw_scores)[0]));
}

// The mean normalised score of the cohort's sherds on `fixed`, relative to that on its designs.
float MeasureHubness(const Pattern& fixed, const ImpostorCohort& cohort) {
  float sum = 0;
  for (std::size_t i = 0; i < cohort.sherds.size(); ++i)
    sum += RawScore(cohort.moving_images.at(i), fixed) /
           cohort.sherds[i].cohort_stats.top_impostor_mean;
  return sum / static_cast<float>(cohort.sherds.size()) / cohort.mean_design_hubness;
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
    sherd.cohort_stats.top_impostor_mean = MeasureTopImpostorMean(sherd, cohort);
  }
  cohort = WithMovingImages(std::move(cohort));
  float hubness_sum = 0;
  for (const Pattern& design : cohort.designs) hubness_sum += MeasureHubness(design, cohort);
  cohort.mean_design_hubness = hubness_sum / kDesigns;
  return ToBytes(ToBinary(cohort));
}

CohortStats MeasureCohortStats(const Pattern& pattern) {
  static const auto kCohort = WithMovingImages(
      FromBinary<ImpostorCohort>(std::string(AsText(ReadFile(DataFile("decoys.bin"))))));
  CohortStats stats;
  if (!pattern.is_drawing) stats.top_impostor_mean = MeasureTopImpostorMean(pattern, kCohort);
  stats.hubness = MeasureHubness(pattern, kCohort);
  return stats;
}

double HubnessPenalty(const CohortStats& fixed) {
  // Hubness is damped by a cube root, because it is also low when the ridge spacing merely differs
  // from the cohort's.
  return std::cbrt(std::max(fixed.hubness, kParams.min_hubness));
}

double NormalizeScore(const MatchQuality& quality, const CohortStats& moving,
                      const CohortStats& fixed) {
  const double ncc_bonus = std::exp(kParams.ncc_gain * (quality.mean_ncc - kParams.typical_ncc));
  return std::max(quality.raw_score, 0.0F) / HubnessPenalty(fixed) / moving.top_impostor_mean *
         ncc_bonus;
}

}  // namespace ostraca
