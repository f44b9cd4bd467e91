#include "matching/pattern/nearest.h"

#include <algorithm>
#include <cmath>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "matching/pattern/nearest.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ostraca::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, 8> kTag;
constexpr std::size_t kBlock = 32;

double SumDistances(const std::vector<cv::Point>& points, const std::vector<cv::Point>& others) {
  // The last point is repeated to fill the last block.
  const std::size_t blocks = (others.size() + kBlock - 1) / kBlock;
  std::vector<float> xs(blocks * kBlock);
  std::vector<float> ys(xs.size());
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const cv::Point2f other = others[std::min(i, others.size() - 1)];
    xs[i] = other.x;
    ys[i] = other.y;
  }
  double sum = 0;
  for (const cv::Point2f point : points) {
    float min_squared = INFINITY;
    // Returns false once the gap in y alone rules out this block, and so all further ones.
    const auto visit = [&](std::size_t block) HWY_ATTR {
      const std::size_t first = block * kBlock;
      const float gap = std::max({0.0F, ys[first] - point.y, point.y - ys[first + kBlock - 1]});
      if (gap * gap >= min_squared) return false;
      auto squares = Set(kTag, min_squared);
      for (std::size_t i = first; i < first + kBlock; i += Lanes(kTag)) {
        const auto x = LoadU(kTag, &xs[i]) - Set(kTag, point.x);
        const auto y = LoadU(kTag, &ys[i]) - Set(kTag, point.y);
        squares = Min(squares, MulAdd(x, x, y * y));
      }
      min_squared = GetLane(MinOfLanes(kTag, squares));
      return true;
    };
    const auto level = static_cast<std::size_t>(std::ranges::lower_bound(ys, point.y) - ys.begin());
    const std::size_t start = std::min(level / kBlock, blocks - 1);
    for (std::size_t block = start; block < blocks && visit(block);) ++block;
    for (std::size_t block = start; block > 0 && visit(block - 1);) --block;
    sum += std::sqrt(min_squared);
  }
  return sum;
}

}  // namespace
}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ostraca {

HWY_EXPORT(SumDistances);

double MeanDistance(const std::vector<cv::Point>& points, const std::vector<cv::Point>& others) {
  return HWY_DYNAMIC_DISPATCH(SumDistances)(points, others) / static_cast<double>(points.size());
}

}  // namespace ostraca
#endif
