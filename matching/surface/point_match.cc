#include "matching/surface/point_match.h"

#include <cmath>

namespace ostraca {

std::vector<Correspondence> MatchPoints(const Region& a, const Region& b) {
  // The paper's 0.01 is too strict for two different carvings of a motif.
  constexpr double kThreshold = 0.15;
  constexpr double kEpsilon = 0.02;
  constexpr double kNoMatch = 2 / (kEpsilon + kThreshold);
  std::vector<Correspondence> all;
  for (std::size_t from = 0; from < a.salient.size(); ++from) {
    const Surfel& v = a.surfels[a.salient[from]];
    const std::size_t first = all.size();
    double total = kNoMatch;
    for (std::size_t to = 0; to < b.salient.size(); ++to) {
      const Surfel& u = b.surfels[b.salient[to]];
      const double distance = std::hypot(v.shape_index - u.shape_index, v.willmore - u.willmore);
      if (distance < kThreshold)
        total += all.emplace_back(from, to, 1 / (kEpsilon + distance)).probability;
    }
    for (std::size_t i = first; i < all.size(); ++i) all[i].probability /= total;
  }
  return all;
}

}  // namespace ostraca
