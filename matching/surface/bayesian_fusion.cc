#include "matching/surface/bayesian_fusion.h"

#include <algorithm>
#include <cmath>

namespace ostraca {
namespace {

// The logarithm of equation 7, for the segment of B that the point's own is supposed to match.
double LogChance(const Correspondence& state, int supposed, const Segmentation& segmentation) {
  if (state.probability == 0) return 0;
  const int lies_in = segmentation.of_b[state.to];
  return std::log((lies_in == supposed ? state.probability : 0) +
                  (1 - state.probability) *
                      segmentation.areas_of_b[static_cast<std::size_t>(lies_in)]);
}

// The logarithm of a sum of terms that are given as logarithms.
double LogSum(const std::vector<double>& logs) {
  const double most = std::ranges::max(logs);
  if (std::isinf(most)) return most;
  double sum = 0;
  for (const double term : logs) sum += std::exp(term - most);
  return most + std::log(sum);
}

}  // namespace

std::vector<Correspondence> Likeliest(const std::vector<Correspondence>& all, std::size_t points) {
  std::vector<Correspondence> likeliest(points);
  for (const Correspondence& one : all) {
    if (one.probability > likeliest[one.from].probability) likeliest[one.from] = one;
  }
  return likeliest;
}

std::vector<Correspondence> PlainProduct(std::vector<Correspondence> all,
                                         const Segmentation& segmentation) {
  for (Correspondence& one : all) {
    one.probability *= segmentation.matches(segmentation.of_a[one.from].front().segment,
                                            segmentation.of_b[one.to]);
  }
  return all;
}

std::vector<Correspondence> Fuse(std::vector<Correspondence> all,
                                 const Segmentation& segmentation) {
  const cv::Mat1d& matches = segmentation.matches;
  const std::vector<Correspondence> states = Likeliest(all, segmentation.of_a.size());
  const auto home_of = [&](std::size_t point) { return segmentation.of_a[point].front().segment; };
  // Each term of equation 4, with the product of equation 6 taken over all of the segment's points.
  cv::Mat1d terms = matches.clone();
  for (double& term : terms) term = std::log(term);
  for (std::size_t point = 0; point < states.size(); ++point) {
    for (int j = 0; j < matches.cols; ++j)
      terms(home_of(point), j) += LogChance(states[point], j, segmentation);
  }
  for (Correspondence& one : all) {
    // The point's own factor is not its state's: if it is right, it lies in the matching segment,
    // and if it is wrong, it lies anywhere.
    const int lies_in = segmentation.of_b[one.to];
    std::vector<double> if_right;
    std::vector<double> if_wrong;
    for (const auto& [i, share] : segmentation.of_a[one.from]) {
      for (int j = 0; j < matches.cols; ++j) {
        const double others =
            terms(i, j) -
            (i == home_of(one.from) ? LogChance(states[one.from], j, segmentation) : 0);
        if_wrong.push_back(others + std::log(share));
        if (j == lies_in) if_right.push_back(if_wrong.back());
      }
    }
    const double odds = one.probability / (1 - one.probability) *
                        std::exp(LogSum(if_right) - LogSum(if_wrong)) /
                        segmentation.areas_of_b[static_cast<std::size_t>(lies_in)];
    one.probability = odds / (1 + odds);
  }
  return all;
}

}  // namespace ostraca
