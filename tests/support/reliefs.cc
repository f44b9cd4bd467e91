#include "tests/support/reliefs.h"

#include <algorithm>
#include <cmath>

#include "base/files.h"
#include "io/table.h"

namespace ostraca {

Instance InstanceOf(const std::string& object, const MotifGroundTruth& planted) {
  return {std::to_string(planted.motif), object, planted.centre, planted.radius};
}

std::vector<Instance> ReadInstances(const std::filesystem::path& table) {
  std::vector<Instance> instances;
  for (const TableRow& row : ReadColumns(
           ReadFile(table), {{"motif"}, {"object"}, {"x"}, {"y"}, {"z"}, {"radius"}, {"tier"}})) {
    const auto number = [&](std::size_t column) { return std::stod(row.cells[column]); };
    instances.push_back(
        {row.cells[0], row.cells[1], {number(2), number(3), number(4)}, number(5), row.cells[6]});
  }
  return instances;
}

SimilarRequest RequestFor(const Instance& marked, const SimilarOptions& options) {
  return {.subject = {marked.object},
          .at = {marked.centre},
          .radius = marked.radius,
          .options = options};
}

bool IsOn(const SimilarHit& hit, const Instance& instance, double radii) {
  return hit.object == instance.object &&
         cv::norm(cv::Vec3d(hit.center.data()) - cv::Vec3d(instance.centre.data())) <=
             radii * instance.radius;
}

std::vector<int> RanksOf(const std::vector<SimilarHit>& hits, const Instance& marked,
                         const std::vector<Instance>& others) {
  std::vector<int> ranks(others.size());
  int rank = 0;
  for (const SimilarHit& hit : hits) {
    std::size_t claimed = 0;
    while (claimed < others.size() && (ranks[claimed] != 0 || !IsOn(hit, others[claimed])))
      ++claimed;
    if (claimed < others.size()) {
      ranks[claimed] = ++rank;
    } else if (!IsOn(hit, marked, 1)) {
      ++rank;
    }
  }
  return ranks;
}

double AveragePrecision(std::vector<int> ranks) {
  std::ranges::sort(ranks);
  double sum = 0;
  for (double found = 0; const int rank : ranks) sum += rank > 0 ? ++found / rank : 0;
  return sum / static_cast<double>(ranks.size());
}

}  // namespace ostraca
