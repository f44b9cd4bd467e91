#include "store/index/vector_index.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "base/parallel.h"
#include "store/index/compactor.h"

namespace ostraca {

VectorIndex::VectorIndex(const Archive& archive, const IndexSpec& spec)
    : archive_(archive),
      spec_(spec),
      manifest_(ReadManifest(archive, spec)),
      sealed_(manifest_.shards.size()) {
  ShardCache& cache = archive.shards();
  codebook_ = cache.Get<CoarseQuantizer>(spec.Name(), "codebook " + manifest_.codebook, [&] {
    return std::make_shared<CoarseQuantizer>(ReadCodebook(archive, spec, manifest_));
  });
  const FileStore files = ShardFiles(archive.folder(), spec.Name());
  for (std::size_t i = 0; i < sealed_.size(); ++i) {
    const ShardFile& file = sealed_[i].file = manifest_.shards[i];
    sealed_[i].opened = cache.Get<Shard>(spec.Name(), file.sha256, [&] {
      std::optional<Shard> shard = Shard::Open(files.PathOf(file.sha256));
      return shard && shard->Lists() == codebook_->Lists()
                 ? std::make_shared<Shard>(std::move(*shard))
                 : nullptr;
    });
  }
  // In groups, so that a tail which grows at its end is not read again from its start.
  const std::vector<std::uint64_t> tail = SerialsIn(archive, spec, manifest_.Through());
  const auto group = static_cast<std::ptrdiff_t>(std::max<std::size_t>(1, LongestTail(spec)));
  for (auto first = tail.begin(); first != tail.end();) {
    const auto last = std::ranges::next(first, group, tail.end());
    tail_.push_back(InMemory({std::exchange(first, last), last}, true));
  }
}

std::shared_ptr<const Shard> VectorIndex::InMemory(const std::vector<std::uint64_t>& serials,
                                                   bool is_flat) const {
  const std::string name =
      fmt::format("{} of {}", is_flat ? "" : manifest_.codebook, fmt::join(serials, " "));
  return archive_.shards().Get<Shard>(spec_.Name(), name, [&] {
    const CoarseQuantizer codebook = is_flat ? CoarseQuantizer() : *codebook_;
    ShardWriter writer(spec_.Dimensions(), codebook.Lists());
    AddExtractions(archive_, spec_, codebook, serials, {}, writer);
    return std::make_shared<Shard>(std::move(writer).Finish());
  });
}

ListView VectorIndex::Read(const Sealed& shard, std::size_t list, Shard::Buffer& buffer) const {
  if (shard.opened) {
    if (std::optional<ListView> sound = shard.opened->Read(list, buffer)) return std::move(*sound);
  }
  std::call_once(shard.once, [&] {
    archive_.shards().NoteDamaged(shard.file.sha256);
    shard.rebuilt =
        InMemory(SerialsIn(archive_, spec_, shard.file.after, shard.file.through), false);
  });
  return shard.rebuilt->Read(list, buffer).value();
}

void VectorIndex::Scan(const cv::Mat1s& query, const Plan& plan, const TaskContext& job,
                       const Visit& visit) const {
  std::vector<int> all(static_cast<std::size_t>(query.rows));
  std::iota(all.begin(), all.end(), 0);
  const auto shares = static_cast<std::size_t>(job.threads);
  ParallelFor(job, "looking up", shares, [&](std::size_t share) {
    Shard::Buffer buffer;
    cv::Mat1s gathered(query.size());
    for (std::size_t list = share; list < plan.size(); list += shares) {
      if (plan[list].empty()) continue;
      job.ThrowIfCancelled();
      int count = 0;
      for (const int row : plan[list]) std::copy_n(query[row], query.cols, gathered[count++]);
      const cv::Mat1s rows = gathered.rowRange(0, count);
      for (const Sealed& shard : sealed_) {
        if (const ListView view = Read(shard, list, buffer); !view.ids.empty())
          visit(share, view, rows, plan[list]);
      }
    }
    for (std::size_t i = share; i < tail_.size(); i += shares) {
      job.ThrowIfCancelled();
      visit(share, tail_[i]->Read(0, buffer).value(), query, all);
    }
  });
  archive_.shards().Trim(spec_.Name());
}

std::vector<std::vector<Neighbour>> VectorIndex::Nearest(const Codes& query,
                                                         const NearestOptions& options,
                                                         const SerialFilter& is_wanted,
                                                         const TaskContext& job) const {
  constexpr int kBlockRows = 16;  // Keeps the products of a long list in the cache.
  if (query.empty()) return {};
  const std::size_t nprobe = std::min(options.nprobe, codebook_->Lists());
  Plan plan(codebook_->Lists());
  const std::vector<std::size_t> best =
      options.is_paired ? codebook_->AssignPaired(query, nprobe) : codebook_->Assign(query, nprobe);
  for (std::size_t i = 0; const std::size_t list : best)
    plan[list].push_back(static_cast<int>(i++ / nprobe));

  const auto rows = static_cast<std::size_t>(query.rows);
  std::vector shares(static_cast<std::size_t>(job.threads), std::vector(rows, TopK(options.count)));
  cv::Mat1s wide;
  query.convertTo(wide, CV_16S);
  Scan(wide, plan, job,
       [&](std::size_t share, const ListView& list, const cv::Mat1s& some,
           std::span<const int> numbers) {
         cv::Mat1i products;
         for (int i = 0; const int row : numbers) {
           if (i % kBlockRows == 0)
             DotProducts(some.rowRange(i, std::min(some.rows, i + kBlockRows)), list.panels,
                         products);
           if (!list.ids.empty())
             shares[share][static_cast<std::size_t>(row)].Push(list, products[i % kBlockRows], row,
                                                               is_wanted);
           ++i;
         }
       });
  std::vector<std::vector<Neighbour>> nearest(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t share = 1; share < shares.size(); ++share)
      shares[0][row].Merge(shares[share][row]);
    nearest[row] = shares[0][row].Sorted();
  }
  return nearest;
}

std::vector<Neighbour> VectorIndex::NearestToAny(const cv::Mat1s& query, std::size_t count,
                                                 const SerialFilter& is_wanted,
                                                 const TaskContext& job) const {
  if (query.empty()) return {};
  // The pairs of a row and a list that are compared. Rows at turns that no stored vector has suit
  // no list, and so leave their share to the others.
  const cv::Mat1i suits = codebook_->CentroidScores(query);
  std::vector<int> ranked(suits[0], suits[0] + suits.total());
  const auto least = ranked.end() - std::min(std::ssize(ranked), std::ptrdiff_t{8} * query.rows);
  std::nth_element(ranked.begin(), least, ranked.end());
  Plan plan(codebook_->Lists());
  for (int row = 0; row < suits.rows; ++row) {
    for (int list = 0; list < suits.cols; ++list) {
      if (suits(row, list) >= *least) plan[static_cast<std::size_t>(list)].push_back(row);
    }
  }
  std::vector shares(static_cast<std::size_t>(job.threads), TopK(count));
  Scan(
      query, plan, job,
      [&](std::size_t share, const ListView& list, const cv::Mat1s& rows,
          std::span<const int> numbers) { shares[share].Compare(list, rows, numbers, is_wanted); });
  for (std::size_t share = 1; share < shares.size(); ++share) shares[0].Merge(shares[share]);
  return shares[0].Sorted();
}

}  // namespace ostraca
