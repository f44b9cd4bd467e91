#include "query/pattern/chance.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <vector>

#include "query/fit/fit.h"
#include "query/pattern/options.h"

namespace ostraca {
namespace {

float AmountOn(const Probe& probe, const Pattern& under) {
  return std::max(0.0F, FindFit(probe, under).value_or(Fit()).evidence.amount);
}

}  // namespace

Chance ChanceOnDecoys(const Pattern& sherd, const Decoys& decoys) {
  // The mean of all decoys would say little: most have ridges of the wrong spacing, and it is the
  // best of a library's wrong designs that the true one has to beat.
  const std::size_t best = decoys.designs.size() / 8;
  // Keeps a nearly plain sherd from scoring high on a scratch.
  constexpr float kLeastRival = 100;
  const Probe probe(sherd, SearchOptions().scale_range);
  std::vector<float> amounts;
  amounts.reserve(decoys.designs.size());
  for (const Pattern& design : decoys.designs) amounts.push_back(AmountOn(probe, design));
  std::ranges::sort(amounts, std::greater());
  amounts.resize(best);
  return {std::max(kLeastRival, static_cast<float>(cv::mean(amounts)[0]))};
}

float LureOf(const Pattern& under, const Decoys& decoys) {
  float sum = 0;
  for (std::size_t i = 0; i < decoys.sherds.size(); ++i)
    sum += AmountOn(decoys.probes.at(i), under) / decoys.sherds[i].chance.rival;
  return sum / static_cast<float>(decoys.sherds.size()) / decoys.usual_lure;
}

double Handicap(const Chance& under) {
  // The lure counts in part only: it is low for ridges that are spaced unlike the decoys', too.
  return std::cbrt(std::max(under.lure, 0.1F));
}

double Score(const Evidence& evidence, const Chance& sherd, const Chance& under) {
  return std::max(evidence.amount, 0.0F) / Handicap(under) / sherd.rival *
         std::exp((evidence.agreement - 0.6) / 2);
}

}  // namespace ostraca
