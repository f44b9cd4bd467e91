#include "query/chance.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <vector>

#include "query/fit/fit.h"
#include "query/options.h"

namespace ostraca {
namespace {

float AmountOn(const Probe& probe, const Pattern& under) {
  return std::max(0.0F, FindFit(probe, under).value_or(Fit()).evidence.amount);
}

}  // namespace

Chance ChanceOnDecoys(const Field& sherd, const Decoys& decoys) {
  // So few decoys give a noisy spread, which is drawn halfway towards this share of the mean.
  constexpr double kUsualSpread = 0.27;
  // Keeps a nearly plain sherd from scoring high on a scratch.
  constexpr double kLeastSpread = 8;
  const Probe probe(sherd, SearchOptions().scale_range);
  std::vector<float> amounts;
  amounts.reserve(decoys.designs.size());
  for (const Pattern& design : decoys.designs) amounts.push_back(AmountOn(probe, design));
  cv::Scalar mean;
  cv::Scalar spread;
  cv::meanStdDev(amounts, mean, spread);
  return {static_cast<float>(mean[0]),
          static_cast<float>(std::max(kLeastSpread, (spread[0] + kUsualSpread * mean[0]) / 2))};
}

float LureOf(const Pattern& under, const Decoys& decoys) {
  float sum = 0;
  for (const Pattern& sherd : decoys.sherds) {
    sum += AmountOn(Probe(sherd.field, SearchOptions().scale_range), under) / sherd.chance.mean;
  }
  return sum / static_cast<float>(decoys.sherds.size());
}

double Score(float evidence, const Chance& sherd, const Chance& under) {
  // The lure counts in part only: it is low for ridges that are spaced unlike the decoys', too.
  const double lure = std::cbrt(std::max(under.lure, 0.1F));
  return (evidence / lure - sherd.mean) / sherd.spread;
}

}  // namespace ostraca
