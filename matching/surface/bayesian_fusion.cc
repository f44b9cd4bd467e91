#include "matching/surface/bayesian_fusion.h"

#include <algorithm>
#include <cmath>

namespace ostraca {
namespace {

// The logarithm of equation 7, given that the point's segment matches segment `hypothesis` of B.
double LogLikelihood(const Correspondence& state, int hypothesis, const SegmentEvidence& evidence) {
  if (state.probability == 0) return 0;
  const int target = evidence.segment_of_b[state.to];
  const double beta = evidence.fractions_of_b[static_cast<std::size_t>(target)];
  return std::log((target == hypothesis ? state.probability : 0) + (1 - state.probability) * beta);
}

double LogSumExp(const std::vector<double>& logs) {
  const double max = std::ranges::max(logs);
  if (std::isinf(max)) return max;
  double sum = 0;
  for (const double term : logs) sum += std::exp(term - max);
  return max + std::log(sum);
}

}  // namespace

std::vector<Correspondence> MostProbable(const std::vector<Correspondence>& all,
                                         std::size_t points) {
  std::vector<Correspondence> best(points);
  for (const Correspondence& match : all) {
    if (match.probability > best[match.from].probability) best[match.from] = match;
  }
  return best;
}

std::vector<Correspondence> PlainProduct(std::vector<Correspondence> all,
                                         const SegmentEvidence& evidence) {
  for (Correspondence& match : all) {
    match.probability *= evidence.matches(evidence.segments_of_a[match.from].front().segment,
                                          evidence.segment_of_b[match.to]);
  }
  return all;
}

std::vector<Correspondence> FuseCorrespondences(std::vector<Correspondence> all,
                                                const SegmentEvidence& evidence) {
  const cv::Mat1d& matches = evidence.matches;
  const std::vector<Correspondence> states = MostProbable(all, evidence.segments_of_a.size());
  const auto main_segment = [&](std::size_t point) {
    return evidence.segments_of_a[point].front().segment;
  };
  // Each term of equation 4, with the product of equation 6 taken over all of the segment's points.
  cv::Mat1d terms = matches.clone();
  for (double& term : terms) term = std::log(term);
  for (std::size_t point = 0; point < states.size(); ++point) {
    for (int j = 0; j < matches.cols; ++j)
      terms(main_segment(point), j) += LogLikelihood(states[point], j, evidence);
  }
  for (Correspondence& match : all) {
    // The point's own factor is replaced: a right correspondence must lie in the matching segment,
    // and a wrong one may lie anywhere.
    const int target_segment = evidence.segment_of_b[match.to];
    std::vector<double> if_right;
    std::vector<double> if_wrong;
    for (const auto& [i, weight] : evidence.segments_of_a[match.from]) {
      for (int j = 0; j < matches.cols; ++j) {
        const double others =
            terms(i, j) -
            (i == main_segment(match.from) ? LogLikelihood(states[match.from], j, evidence) : 0);
        if_wrong.push_back(others + std::log(weight));
        if (j == target_segment) if_right.push_back(if_wrong.back());
      }
    }
    const double odds = match.probability / (1 - match.probability) *
                        std::exp(LogSumExp(if_right) - LogSumExp(if_wrong)) /
                        evidence.fractions_of_b[static_cast<std::size_t>(target_segment)];
    match.probability = odds / (1 + odds);
  }
  return all;
}

}  // namespace ostraca
