#include "matching/pattern/score_normalization.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <vector>

#include "matching/pattern/options.h"
#include "matching/pattern/registration.h"

namespace ostraca {
namespace {

float RawScore(const MovingImage& moving, const Pattern& fixed) {
  return std::max(0.0F, Register(moving, fixed).value_or(Registration()).quality.raw_score);
}

}  // namespace

CohortStats MeasureCohortStats(const Pattern& sherd, const ImpostorCohort& cohort,
                               const ScoreParams& params) {
  const MovingImage moving(sherd, SearchOptions().scale_range);
  std::vector<float> raw_scores;
  raw_scores.reserve(cohort.designs.size());
  for (const Pattern& design : cohort.designs) raw_scores.push_back(RawScore(moving, design));
  std::ranges::sort(raw_scores, std::greater());
  raw_scores.resize(params.num_top_impostors);
  return {std::max(params.min_impostor_mean, static_cast<float>(cv::mean(raw_scores)[0]))};
}

float MeasureHubness(const Pattern& fixed, const ImpostorCohort& cohort) {
  float sum = 0;
  for (std::size_t i = 0; i < cohort.sherds.size(); ++i)
    sum += RawScore(cohort.moving_images.at(i), fixed) /
           cohort.sherds[i].cohort_stats.top_impostor_mean;
  return sum / static_cast<float>(cohort.sherds.size()) / cohort.mean_design_hubness;
}

double HubnessPenalty(const CohortStats& fixed, const ScoreParams& params) {
  // Hubness is damped by a cube root, because it is also low when the ridge spacing merely differs
  // from the cohort's.
  return std::cbrt(std::max(fixed.hubness, params.min_hubness));
}

double NormalizeScore(const MatchQuality& quality, const CohortStats& moving,
                      const CohortStats& fixed, const ScoreParams& params) {
  const double ncc_bonus = std::exp(params.ncc_gain * (quality.mean_ncc - params.typical_ncc));
  return std::max(quality.raw_score, 0.0F) / HubnessPenalty(fixed, params) /
         moving.top_impostor_mean * ncc_bonus;
}

}  // namespace ostraca
