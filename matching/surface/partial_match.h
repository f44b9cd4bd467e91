#pragma once

#include <vector>

#include "geometry/sim3.h"
#include "matching/surface/region.h"

namespace ostraca {

// How well two regions match by the method of Itskovich and Tal, and by each of its parts; from 0
// to 1.
struct PartialMatch {
  // The mean, over the first region's salient points, of their likeliest correspondence:
  double points = 0;   // by their own descriptors,
  double product = 0;  // times that of their segments,
  double bayes = 0;    // and after the fusion.
  double segments = 0;
  std::vector<PointPair> pairs;  // Weighted by their probability after the fusion.
};

[[nodiscard]] PartialMatch MatchRegions(const Region& a, const Region& b);

}  // namespace ostraca
