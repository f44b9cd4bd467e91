#include "store/index/coarse_quantizer.h"

#include <faiss/Clustering.h>
#include <faiss/IndexFlat.h>

#include <algorithm>
#include <opencv2/core.hpp>
#include <utility>

namespace ostraca {
namespace {

constexpr int kBlockRows = 8;  // Keeps the products in the cache.

// Appends the column indices of each row's `count` largest scores, best first.
void AppendTopColumns(const cv::Mat1i& scores, std::size_t count, std::vector<std::size_t>& lists) {
  std::vector<std::pair<int, std::size_t>> best;
  for (int row = 0; row < scores.rows; ++row) {
    best.assign(count, {INT32_MIN, 0});
    const int* const last = scores[row] + scores.cols;
    const auto next_above = [&](const int* from, int threshold) {
      return std::find_if(from, last, [threshold](int score) { return score > threshold; });
    };
    for (const int* at = scores[row]; at != last; at = next_above(at + 1, best.back().first)) {
      best.pop_back();
      best.emplace(std::ranges::find_if(best, [&](const auto& it) { return it.first < *at; }), *at,
                   at - scores[row]);
    }
    for (const auto& [score, list] : best) lists.push_back(list);
  }
}

}  // namespace

CoarseQuantizer CoarseQuantizer::Train(const Codes& sample, std::size_t lists,
                                       const TaskContext& task) {
  constexpr std::size_t kIterations = 6;
  // A multiple of the panel width, so that no list has a padding vector as its centroid.
  lists = std::min(lists, 2 * static_cast<std::size_t>(sample.rows) / kSamplesPerList) /
          PackedCodes::kWidth * PackedCodes::kWidth;
  if (lists == 0) return {};
  cv::Mat1f vectors;
  sample.convertTo(vectors, CV_32F);
  faiss::Clustering clustering(sample.cols, static_cast<int>(lists));
  clustering.spherical = true;
  clustering.min_points_per_centroid = 1;
  clustering.niter = 1;
  // One iteration at a time, from the previous centroids, so that training can be cancelled.
  for (std::size_t iteration = 0; iteration < kIterations; ++iteration) {
    task.Report("training the index", iteration, kIterations);
    task.ThrowIfCancelled();
    faiss::IndexFlatIP nearest(sample.cols);
    clustering.train(vectors.rows, vectors[0], nearest);
  }
  const cv::Mat1f centroids(static_cast<int>(lists), sample.cols, clustering.centroids.data());
  Codes codes;
  centroids.convertTo(codes, CV_8S, INT8_MAX / std::max(cv::norm(centroids, cv::NORM_INF), 1e-6));
  return {PackedCodes::Of(codes).bytes};
}

std::size_t CoarseQuantizer::NumLists() const {
  return static_cast<std::size_t>(std::max(1, centroids.rows * PackedCodes::kWidth));
}

cv::Mat1i CoarseQuantizer::CentroidScores(const cv::Mat1s& rows) const {
  if (centroids.empty()) return cv::Mat1i(cv::Size(1, rows.rows), 0);
  cv::Mat1i scores;
  DotProducts(rows, {centroids}, scores);
  return scores;
}

std::vector<std::size_t> CoarseQuantizer::Assign(const Codes& rows, std::size_t count) const {
  std::vector<std::size_t> lists;
  cv::Mat1s block;
  for (int first = 0; first < rows.rows; first += kBlockRows) {
    rows.rowRange(first, std::min(rows.rows, first + kBlockRows)).convertTo(block, CV_16S);
    AppendTopColumns(CentroidScores(block), count, lists);
  }
  return lists;
}

std::vector<std::size_t> CoarseQuantizer::AssignPaired(const Codes& rows, std::size_t count) const {
  if (centroids.empty()) return Assign(rows, count);
  const int half = rows.cols / 2;
  std::vector<std::size_t> lists;
  std::vector<std::size_t> reversed;
  cv::Mat1s block;
  cv::Mat1i even;
  cv::Mat1i odd;
  cv::Mat1i scores;
  for (int first = 0; first < rows.rows / 2; first += kBlockRows) {
    rows.rowRange(first, std::min(rows.rows / 2, first + kBlockRows)).convertTo(block, CV_16S);
    DotProducts(block.colRange(0, half), PackedCodes{centroids}.Part(0, half), even);
    DotProducts(block.colRange(half, rows.cols), PackedCodes{centroids}.Part(half, rows.cols), odd);
    cv::add(even, odd, scores);
    AppendTopColumns(scores, count, lists);
    cv::subtract(even, odd, scores);
    AppendTopColumns(scores, count, reversed);
  }
  lists.insert(lists.end(), reversed.begin(), reversed.end());
  return lists;
}

}  // namespace ostraca
