#include "store/shard.h"

#include <faiss/IndexFlat.h>
#include <faiss/IndexIDMap.h>
#include <faiss/IndexScalarQuantizer.h>
#include <faiss/impl/IDSelector.h>
#include <faiss/impl/io.h>
#include <faiss/index_io.h>
#include <faiss/utils/distances.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <opencv2/core.hpp>
#include <span>
#include <utility>

#include "base/parallel.h"
#include "base/statistics.h"

namespace ostraca {
namespace {

using ListIndex = faiss::IndexIVFScalarQuantizer;

// Below this, scanning everything through BLAS is as quick as probing lists.
constexpr int kFewestToTrain = 16'000;

std::unique_ptr<faiss::Index> FlatIndex(int dimensions) {
  auto index = std::make_unique<faiss::IndexIDMap>(new faiss::IndexFlatIP(dimensions));
  index->own_fields = true;
  return index;
}

std::unique_ptr<faiss::Index> TrainedIndex(const cv::Mat1f& sample, double lists) {
  auto index = std::make_unique<ListIndex>(
      new faiss::IndexFlatIP(sample.cols), sample.cols,
      static_cast<std::size_t>(std::min(lists, sample.rows / 40.0)),
      faiss::ScalarQuantizer::QT_8bit_uniform, faiss::METRIC_INNER_PRODUCT, false);
  index->own_fields = true;
  index->cp.niter = 6;
  index->nprobe = 6;
  index->train(sample.rows, sample[0]);
  return index;
}

// The rows of `codes` whose ids are wanted, as `gain * code + offset`.
Vectors Wanted(std::span<const VectorId> ids, const cv::Mat& codes, double gain, double offset,
               const SerialFilter& is_wanted) {
  Vectors vectors;
  codes.convertTo(vectors.rows, CV_32F, gain, offset);
  bool wanted = false;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (i == 0 || SerialOf(ids[i]) != SerialOf(ids[i - 1])) wanted = is_wanted(SerialOf(ids[i]));
    if (!wanted) continue;
    if (vectors.ids.size() < i) {
      std::copy_n(vectors.rows[static_cast<int>(i)], codes.cols,
                  vectors.rows[static_cast<int>(vectors.ids.size())]);
    }
    vectors.ids.push_back(ids[i]);
  }
  vectors.rows = vectors.rows.rowRange(0, static_cast<int>(vectors.ids.size()));
  return vectors;
}

cv::Mat1f RowsOf(faiss::Index* flat) {
  return {static_cast<int>(flat->ntotal), flat->d, dynamic_cast<faiss::IndexFlat&>(*flat).get_xb()};
}

// FAISS decodes a code at a time, which costs more than comparing it with a score of rows.
Vectors ListOf(const ListIndex& index, std::size_t list, const SerialFilter& is_wanted) {
  const std::size_t size = index.invlists->list_size(list);
  const cv::Mat codes(static_cast<int>(size), index.d, CV_8U,
                      const_cast<std::uint8_t*>(index.invlists->get_codes(list)));
  const double step = index.sq.trained.at(1) / 255.0;
  return Wanted({index.invlists->get_ids(list), size}, codes, step,
                index.sq.trained.at(0) + step / 2, is_wanted);
}

// For one thread. A list holds each extraction's vectors together.
class Selector : public faiss::IDSelector {
 public:
  explicit Selector(const SerialFilter& is_wanted) : is_wanted_(is_wanted) {}

  [[nodiscard]] bool is_member(idx_t id) const override {
    if (std::exchange(serial_, SerialOf(id)) != SerialOf(id)) wanted_ = is_wanted_(serial_);
    return wanted_;
  }

 private:
  const SerialFilter& is_wanted_;
  mutable std::uint64_t serial_ = 0;
  mutable bool wanted_ = false;
};

}  // namespace

Shard::Shard(const Shelf& shelf, const std::vector<std::uint64_t>& serials,
             const std::function<Vectors(std::uint64_t)>& load, bool may_train) {
  constexpr std::size_t kMostSampled = 300;
  const std::size_t stride = serials.size() / kMostSampled + 1;
  const int share = 100'000 / static_cast<int>(serials.size() / stride + 1);
  cv::Mat1f sample;
  double total = 0;
  for (std::size_t i = 0; may_train && i < serials.size(); i += stride) {
    const cv::Mat1f rows = load(serials[i]).rows;
    total += rows.rows * static_cast<double>(stride);
    for (int row = 0; row < rows.rows; row += rows.rows / share + 1)
      sample.push_back(rows.row(row));
  }
  // Probe compares many rows with each list that it reads, so it gains less from short ones.
  const double lists = std::sqrt(total) * (shelf.content == Content::kPattern ? 2 : 0.7);
  index_ =
      sample.rows < kFewestToTrain ? FlatIndex(shelf.Dimensions()) : TrainedIndex(sample, lists);
  for (const std::uint64_t serial : serials) {
    const auto [ids, rows] = load(serial);
    if (!ids.empty()) index_->add_with_ids(std::ssize(ids), rows[0], ids.data());
  }
}

Shard::Shard(Bytes stored) {
  faiss::VectorIOReader reader;
  reader.data = std::move(stored);
  index_.reset(faiss::read_index(&reader));
}

Shard::Shard(Shard&&) noexcept = default;
Shard& Shard::operator=(Shard&&) noexcept = default;
Shard::~Shard() = default;

Bytes Shard::ToStored() const {
  faiss::VectorIOWriter writer;
  faiss::write_index(index_.get(), &writer);
  return std::move(writer.data);
}

std::map<std::uint64_t, std::size_t> Shard::Census() const {
  std::map<std::uint64_t, std::size_t> census;
  if (const auto* flat = dynamic_cast<const faiss::IndexIDMap*>(index_.get())) {
    for (const VectorId id : flat->id_map) ++census[SerialOf(id)];
    return census;
  }
  const faiss::InvertedLists& lists = *dynamic_cast<const ListIndex&>(*index_).invlists;
  for (std::size_t list = 0; list < lists.nlist; ++list) {
    for (const VectorId id : std::span(lists.get_ids(list), lists.list_size(list)))
      ++census[SerialOf(id)];
  }
  return census;
}

std::vector<std::vector<Neighbour>> Shard::Nearest(const cv::Mat1f& query, int count,
                                                   const SerialFilter& is_wanted) const {
  const auto rows = static_cast<std::size_t>(query.rows);
  const auto columns = static_cast<std::size_t>(count);
  std::vector<VectorId> ids(rows * columns, -1);
  std::vector<float> similarities(ids.size());
  if (const auto* lists = dynamic_cast<const ListIndex*>(index_.get())) {
    Selector selector(is_wanted);
    faiss::SearchParametersIVF parameters;
    parameters.nprobe = lists->nprobe;
    parameters.sel = &selector;
    lists->search(query.rows, query[0], count, similarities.data(), ids.data(), &parameters);
  } else if (index_->ntotal > 0) {
    // FAISS gives up BLAS if it has to filter, so it gets the wanted rows alone.
    const auto& flat = dynamic_cast<const faiss::IndexIDMap&>(*index_);
    const Vectors stored = Wanted(flat.id_map, RowsOf(flat.index), 1, 0, is_wanted);
    if (!stored.ids.empty()) {
      faiss::knn_inner_product(query[0], stored.rows[0], static_cast<std::size_t>(query.cols), rows,
                               stored.ids.size(), columns, similarities.data(), ids.data());
    }
    for (VectorId& id : ids) id = id < 0 ? id : stored.ids[static_cast<std::size_t>(id)];
  }
  std::vector<std::vector<Neighbour>> nearest(rows);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (ids[i] >= 0) nearest[i / columns].push_back({ids[i], similarities[i]});
  }
  return nearest;
}

void Shard::Probe(const cv::Mat1f& query, const SerialFilter& is_wanted, Leaders& leaders,
                  const Job& job) const {
  if (index_->ntotal == 0) return;
  if (const auto* flat = dynamic_cast<const faiss::IndexIDMap*>(index_.get())) {
    leaders.Compare(Wanted(flat->id_map, RowsOf(flat->index), 1, 0, is_wanted), query);
    return;
  }
  // The pairs of a row and a list that are compared. Rows at turns that no stored vector has suit
  // no list, and so leave their share to the others.
  const double pairs = 4.0 * query.rows;
  const auto& index = dynamic_cast<const ListIndex&>(*index_);
  const cv::Mat1f suits = DotProducts(RowsOf(index.quantizer), query);
  const float least = Quantile(std::vector<float>(suits[0], suits[0] + suits.total()),
                               std::max(0.0, 1 - pairs / static_cast<double>(suits.total())));
  std::mutex mutex;
  constexpr std::size_t kShares = 8;
  ParallelFor(job, "looking up", kShares, [&](std::size_t share) {
    Leaders own(leaders.count());
    for (std::size_t list = share; list < index.nlist; list += kShares) {
      std::vector<int> numbers;
      cv::Mat1f rows;
      for (int row = 0; row < suits.cols; ++row) {
        if (suits(static_cast<int>(list), row) < least) continue;
        numbers.push_back(row);
        rows.push_back(query.row(row));
      }
      if (numbers.empty() || index.invlists->list_size(list) == 0) continue;
      own.Compare(ListOf(index, list, is_wanted), rows, numbers);
    }
    const std::scoped_lock lock(mutex);
    leaders.Merge(own);
  });
}

}  // namespace ostraca
