#include "tests/support/reliefs.h"

#include <algorithm>

#include "evaluation/metrics.h"

namespace ostraca {

MotifLabel MakeMotifLabel(const std::string& object, const MotifGroundTruth& truth) {
  return {std::to_string(truth.motif), object, truth.centre, truth.radius};
}

SimilarRequest MakeSimilarRequest(const MotifLabel& query, const SimilarOptions& options) {
  return {
      .subject = {query.object}, .at = {query.centre}, .radius = query.radius, .options = options};
}

bool IsOn(const SimilarHit& hit, const MotifLabel& instance, double radii) {
  return hit.object == instance.object &&
         cv::norm(cv::Vec3d(hit.center.data()) - cv::Vec3d(instance.centre.data())) <=
             radii * instance.radius;
}

std::vector<int> FindRanks(const std::vector<SimilarHit>& hits, const MotifLabel& query,
                           const std::vector<MotifLabel>& others) {
  std::vector<int> ranks(others.size());
  int rank = 0;
  for (const SimilarHit& hit : hits) {
    std::size_t claimed = 0;
    while (claimed < others.size() && (ranks[claimed] != 0 || !IsOn(hit, others[claimed])))
      ++claimed;
    if (claimed < others.size()) {
      ranks[claimed] = ++rank;
    } else if (!IsOn(hit, query, 1)) {
      ++rank;
    }
  }
  return ranks;
}

double AveragePrecision(const std::vector<int>& ranks) {
  if (ranks.empty()) return 0;
  std::vector<bool> is_relevant(static_cast<std::size_t>(std::ranges::max(ranks)));
  for (const int rank : ranks) {
    if (rank > 0) is_relevant[static_cast<std::size_t>(rank - 1)] = true;
  }
  return AveragePrecision(is_relevant, ranks.size());
}

}  // namespace ostraca
