#include "store/leaders.h"

#include <cblas.h>

#include <algorithm>
#include <numeric>
#include <opencv2/core.hpp>
#include <opencv2/core/hal/hal.hpp>
#include <tuple>

namespace ostraca {
namespace {

bool IsBetter(const Neighbour& a, const Neighbour& b) {
  return std::tie(b.similarity, a.id) < std::tie(a.similarity, b.id);
}

}  // namespace

cv::Mat1f DotProducts(const cv::Mat1f& a, const cv::Mat1f& b) {
  cv::Mat1f products(a.rows, b.rows);
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, a.rows, b.rows, a.cols, 1, a[0], a.cols,
              b[0], b.cols, 0, products[0], products.cols);
  return products;
}

void Leaders::Compare(const Vectors& stored, const cv::Mat1f& rows, std::span<const int> numbers) {
  // So many at a time that their products stay in the cache.
  constexpr int kBlock = 512;
  cv::Mat1f best;
  for (int first = 0; first < stored.rows.rows; first += kBlock) {
    const cv::Mat1f products =
        DotProducts(rows, stored.rows.rowRange(first, std::min(first + kBlock, stored.rows.rows)));
    products.row(0).copyTo(best);
    for (int row = 1; row < products.rows; ++row) {
      cv::hal::max32f(best[0], 0, products[row], 0, best[0], 0, products.cols, 1, nullptr);
    }
    for (int i = 0; i < best.cols; ++i) {
      if (heap_.size() == count_ && best(i) < heap_.front().similarity) continue;
      int row = 0;
      while (products(row, i) < best(i)) ++row;
      Offer({*std::next(stored.ids.begin(), first + i), best(i),
             numbers[static_cast<std::size_t>(row)]});
    }
  }
}

void Leaders::Compare(const Vectors& stored, const cv::Mat1f& query) {
  std::vector<int> numbers(static_cast<std::size_t>(query.rows));
  std::iota(numbers.begin(), numbers.end(), 0);
  Compare(stored, query, numbers);
}

void Leaders::Merge(const Leaders& others) {
  for (const Neighbour& neighbour : others.heap_) Offer(neighbour);
}

std::vector<Neighbour> Leaders::Sorted() const {
  std::vector<Neighbour> sorted = heap_;
  std::ranges::sort(sorted, IsBetter);
  return sorted;
}

void Leaders::Offer(const Neighbour& neighbour) {
  heap_.push_back(neighbour);
  std::ranges::push_heap(heap_, IsBetter);
  if (heap_.size() <= count_) return;
  std::ranges::pop_heap(heap_, IsBetter);
  heap_.pop_back();
}

}  // namespace ostraca
