#include "store/index/coarse_quantizer.h"

#include <faiss/Clustering.h>
#include <faiss/IndexFlat.h>

#include <algorithm>
#include <opencv2/core.hpp>
#include <utility>

namespace ostraca {
namespace {

constexpr int kBlockRows = 8;  // Keeps the products in the cache.

// Appends the columns of each row's `count` largest numbers.
void AppendBest(const cv::Mat1i& suits, std::size_t count, std::vector<std::size_t>& lists) {
  std::vector<std::pair<int, std::size_t>> best;
  for (int row = 0; row < suits.rows; ++row) {
    best.assign(count, {INT32_MIN, 0});
    const int* const last = suits[row] + suits.cols;
    const auto next_above = [&](const int* from, int least) {
      return std::find_if(from, last, [least](int suit) { return suit > least; });
    };
    for (const int* at = suits[row]; at != last; at = next_above(at + 1, best.back().first)) {
      best.pop_back();
      best.emplace(std::ranges::find_if(best, [&](const auto& it) { return it.first < *at; }), *at,
                   at - suits[row]);
    }
    for (const auto& [suit, list] : best) lists.push_back(list);
  }
}

}  // namespace

CoarseQuantizer CoarseQuantizer::Trained(const Codes& sample, std::size_t lists,
                                         const TaskContext& job) {
  constexpr std::size_t kRounds = 6;
  // Whole panels, so that no list has a centre of zeros.
  lists = std::min(lists, 2 * static_cast<std::size_t>(sample.rows) / kSampledForList) /
          PackedCodes::kWidth * PackedCodes::kWidth;
  if (lists == 0) return {};
  cv::Mat1f vectors;
  sample.convertTo(vectors, CV_32F);
  faiss::Clustering clustering(sample.cols, static_cast<int>(lists));
  clustering.spherical = true;
  clustering.min_points_per_centroid = 1;
  clustering.niter = 1;
  // Each round starts from the centres of the last, and can be the one that is cancelled.
  for (std::size_t round = 0; round < kRounds; ++round) {
    job.Report("training the index", round, kRounds);
    job.ThrowIfCancelled();
    faiss::IndexFlatIP nearest(sample.cols);
    clustering.train(vectors.rows, vectors[0], nearest);
  }
  const cv::Mat1f centres(static_cast<int>(lists), sample.cols, clustering.centroids.data());
  Codes codes;
  centres.convertTo(codes, CV_8S, INT8_MAX / std::max(cv::norm(centres, cv::NORM_INF), 1e-6));
  return {PackedCodes::Of(codes).bytes};
}

std::size_t CoarseQuantizer::Lists() const {
  return static_cast<std::size_t>(std::max(1, centres.rows * PackedCodes::kWidth));
}

cv::Mat1i CoarseQuantizer::CentroidScores(const cv::Mat1s& rows) const {
  if (centres.empty()) return cv::Mat1i(cv::Size(1, rows.rows), 0);
  cv::Mat1i suits;
  DotProducts(rows, {centres}, suits);
  return suits;
}

std::vector<std::size_t> CoarseQuantizer::Assign(const Codes& rows, std::size_t count) const {
  std::vector<std::size_t> lists;
  cv::Mat1s block;
  for (int first = 0; first < rows.rows; first += kBlockRows) {
    rows.rowRange(first, std::min(rows.rows, first + kBlockRows)).convertTo(block, CV_16S);
    AppendBest(CentroidScores(block), count, lists);
  }
  return lists;
}

std::vector<std::size_t> CoarseQuantizer::AssignPaired(const Codes& rows, std::size_t count) const {
  if (centres.empty()) return Assign(rows, count);
  const int half = rows.cols / 2;
  std::vector<std::size_t> lists;
  std::vector<std::size_t> reversed;
  cv::Mat1s block;
  cv::Mat1i even;
  cv::Mat1i odd;
  cv::Mat1i suits;
  for (int first = 0; first < rows.rows / 2; first += kBlockRows) {
    rows.rowRange(first, std::min(rows.rows / 2, first + kBlockRows)).convertTo(block, CV_16S);
    DotProducts(block.colRange(0, half), PackedCodes{centres}.Part(0, half), even);
    DotProducts(block.colRange(half, rows.cols), PackedCodes{centres}.Part(half, rows.cols), odd);
    cv::add(even, odd, suits);
    AppendBest(suits, count, lists);
    cv::subtract(even, odd, suits);
    AppendBest(suits, count, reversed);
  }
  lists.insert(lists.end(), reversed.begin(), reversed.end());
  return lists;
}

}  // namespace ostraca
