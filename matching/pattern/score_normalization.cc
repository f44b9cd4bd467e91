#include "matching/pattern/score_normalization.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <vector>

#include "matching/pattern/options.h"
#include "matching/pattern/registration.h"

namespace ostraca {
namespace {

float AmountOn(const MovingImage& probe, const Pattern& under) {
  return std::max(0.0F, Register(probe, under).value_or(Registration()).evidence.amount);
}

}  // namespace

CohortStats MeasureCohortStats(const Pattern& sherd, const ImpostorCohort& decoys) {
  // The mean of all decoys would say little: most have ridges of the wrong spacing, and it is the
  // best of a library's wrong designs that the true one has to beat.
  const std::size_t best = decoys.designs.size() / 8;
  // Keeps a nearly plain sherd from scoring high on a scratch.
  constexpr float kLeastRival = 100;
  const MovingImage probe(sherd, SearchOptions().scale_range);
  std::vector<float> amounts;
  amounts.reserve(decoys.designs.size());
  for (const Pattern& design : decoys.designs) amounts.push_back(AmountOn(probe, design));
  std::ranges::sort(amounts, std::greater());
  amounts.resize(best);
  return {std::max(kLeastRival, static_cast<float>(cv::mean(amounts)[0]))};
}

float MeasureHubness(const Pattern& under, const ImpostorCohort& decoys) {
  float sum = 0;
  for (std::size_t i = 0; i < decoys.sherds.size(); ++i)
    sum += AmountOn(decoys.probes.at(i), under) / decoys.sherds[i].chance.top_impostor_mean;
  return sum / static_cast<float>(decoys.sherds.size()) / decoys.usual_lure;
}

double HubnessPenalty(const CohortStats& under) {
  // The lure counts in part only: it is low for ridges that are spaced unlike the decoys', too.
  return std::cbrt(std::max(under.hubness, 0.1F));
}

double Score(const MatchQuality& evidence, const CohortStats& sherd, const CohortStats& under) {
  return std::max(evidence.amount, 0.0F) / HubnessPenalty(under) / sherd.top_impostor_mean *
         std::exp((evidence.agreement - 0.6) / 2);
}

}  // namespace ostraca
