#include "store/index/top_k.h"

#include <algorithm>
#include <numeric>
#include <opencv2/core/hal/hal.hpp>

namespace ostraca {
namespace {

constexpr auto kIsBetter = [](const Neighbour& a, const Neighbour& b) {
  return a.similarity != b.similarity ? a.similarity > b.similarity : a.id < b.id;
};

// Keeps the best `count`, and up to an eighth more. Returns a similarity that they all reach.
// Bisecting for it takes no unpredictable branch, and so is several times as fast as quickselect.
int DropMost(std::size_t count, std::vector<Neighbour>& all) {
  const std::size_t enough = count + count / 8;
  int low = INT32_MAX;
  int high = INT32_MIN;
  for (const Neighbour& it : all) {
    low = std::min(low, it.similarity);
    high = std::max(high, it.similarity);
  }
  for (std::size_t reaching = all.size(); reaching > enough && low < high;) {
    // Most lie near the low end.
    const int tried = low + 1 + static_cast<int>((std::int64_t{high} - low - 1) / 3);
    std::size_t above = 0;
    for (const Neighbour& it : all) above += it.similarity >= tried ? 1 : 0;
    if (above >= count) {
      low = tried;
      reaching = above;
    } else {
      high = tried - 1;
    }
  }
  std::size_t kept = 0;
  for (const Neighbour it : all) {
    all[kept] = it;
    kept += it.similarity >= low ? 1 : 0;
  }
  all.resize(kept);
  if (kept > enough) {  // Many tie.
    std::ranges::nth_element(all, all.begin() + static_cast<std::ptrdiff_t>(count), kIsBetter);
    all.resize(count);
  }
  return low;
}

}  // namespace

void TopK::Push(const ListView& list, const int* products, int row, const SerialFilter& is_wanted) {
  const int* const last = products + list.ids.size();
  const auto next_from = [&](const int* from) {
    return std::find_if(
        from, last, [threshold = threshold_](int similarity) { return similarity >= threshold; });
  };
  for (const int* at = next_from(products); at != last; at = next_from(at + 1)) {
    const VectorId id = list.ids[static_cast<std::size_t>(at - products)];
    if (is_wanted(SerialOf(id))) Keep({id, *at, row});
  }
}

void TopK::Compare(const ListView& list, const cv::Mat1s& rows, std::span<const int> row_indices,
                   const SerialFilter& is_wanted) {
  // Panels in a block whose products stay in the cache.
  constexpr int kBlock = 16;
  const Codes& bytes = list.panels.bytes;
  cv::Mat1i products;
  cv::Mat1i best;
  for (int first = 0; first < bytes.rows; first += kBlock) {
    DotProducts(rows, {bytes.rowRange(first, std::min(first + kBlock, bytes.rows))}, products);
    products.row(0).copyTo(best);
    for (int row = 1; row < products.rows; ++row)
      cv::hal::max32s(best[0], 0, products[row], 0, best[0], 0, products.cols, 1, nullptr);
    const auto ids = list.ids.subspan(static_cast<std::size_t>(first) * PackedCodes::kWidth);
    for (int i = 0; i < best.cols && i < std::ssize(ids); ++i) {
      const VectorId id = ids[static_cast<std::size_t>(i)];
      if (best(i) < threshold_ || !is_wanted(SerialOf(id))) continue;
      int row = 0;
      while (products(row, i) < best(i)) ++row;
      Keep({id, best(i), row_indices[static_cast<std::size_t>(row)]});
    }
  }
}

void TopK::Compare(const Vectors& stored, const cv::Mat1s& query) {
  std::vector<int> row_indices(static_cast<std::size_t>(query.rows));
  std::iota(row_indices.begin(), row_indices.end(), 0);
  Compare({stored.ids, PackedCodes::Of(stored.codes)}, query, row_indices,
          [](std::uint64_t) { return true; });
}

void TopK::Merge(const TopK& others) {
  for (const Neighbour& neighbour : others.kept_) {
    if (neighbour.similarity >= threshold_) Keep(neighbour);
  }
}

std::vector<Neighbour> TopK::Sorted() const {
  std::vector<Neighbour> sorted = kept_;
  if (sorted.size() > count_) DropMost(count_, sorted);
  std::ranges::sort(sorted, kIsBetter);
  sorted.resize(std::min(sorted.size(), count_));
  return sorted;
}

// Trimming a buffer of 2k when it fills is cheaper than maintaining a heap.
void TopK::Keep(const Neighbour& neighbour) {
  kept_.push_back(neighbour);
  if (kept_.size() > 2 * count_) threshold_ = DropMost(count_, kept_);
}

}  // namespace ostraca
