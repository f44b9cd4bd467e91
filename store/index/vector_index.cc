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
      segments_(manifest_.shards.size()) {
  SegmentCache& cache = archive.segment_cache();
  quantizer_ = cache.Get<CoarseQuantizer>(spec.name, "codebook " + manifest_.codebook, [&] {
    return std::make_shared<CoarseQuantizer>(ReadQuantizer(archive, spec, manifest_));
  });
  const FileStore files = SegmentFiles(archive.folder(), spec.name);
  for (std::size_t i = 0; i < segments_.size(); ++i) {
    const StoredSegment& file = manifest_.shards[i];
    segments_[i].opened = cache.Get<IndexSegment>(spec.name, file.sha256, [&] {
      std::optional<IndexSegment> segment = IndexSegment::Open(files.PathOf(file.sha256));
      return segment && segment->NumLists() == quantizer_->NumLists()
                 ? std::make_shared<IndexSegment>(std::move(*segment))
                 : nullptr;
    });
  }
  // Cached in groups, so that adding an object does not reload all the unindexed ones.
  const std::vector<std::uint64_t> unindexed = ListSerials(archive, spec, manifest_.LastSerial());
  const auto group = static_cast<std::ptrdiff_t>(std::max<std::size_t>(1, spec.max_unindexed));
  for (auto first = unindexed.begin(); first != unindexed.end();) {
    const auto last = std::ranges::next(first, group, unindexed.end());
    unindexed_.push_back(BuildInMemory({std::exchange(first, last), last}, true));
  }
}

std::shared_ptr<const IndexSegment> VectorIndex::BuildInMemory(
    const std::vector<std::uint64_t>& serials, bool is_flat) const {
  const std::string name =
      fmt::format("{} of {}", is_flat ? "" : manifest_.codebook, fmt::join(serials, " "));
  return archive_.segment_cache().Get<IndexSegment>(spec_.name, name, [&] {
    const CoarseQuantizer quantizer = is_flat ? CoarseQuantizer() : *quantizer_;
    SegmentWriter writer(spec_.dimensions, quantizer.NumLists());
    AddExtractions(archive_, spec_, quantizer, serials, {}, writer);
    return std::make_shared<IndexSegment>(std::move(writer).Finish(/*is_for_memory=*/true));
  });
}

ListView VectorIndex::Read(std::size_t segment, std::size_t list,
                           IndexSegment::Buffer& buffer) const {
  const OpenSegment& source = segments_[segment];
  if (source.opened) {
    if (std::optional<ListView> view = source.opened->Read(list, buffer)) return std::move(*view);
  }
  std::call_once(source.once, [&] {
    const StoredSegment& file = manifest_.shards[segment];
    archive_.segment_cache().MarkDamaged(file.sha256);
    source.rebuilt = BuildInMemory(ListSerials(archive_, spec_, file.after, file.through), false);
  });
  return source.rebuilt->Read(list, buffer).value();
}

void VectorIndex::ProbeLists(const cv::Mat1s& query, const ProbePlan& plan, const TaskContext& task,
                             const Visit& visit) const {
  std::vector<int> all(static_cast<std::size_t>(query.rows));
  std::iota(all.begin(), all.end(), 0);
  const auto workers = static_cast<std::size_t>(task.threads);
  ParallelFor(task, "looking up", workers, [&](std::size_t worker) {
    IndexSegment::Buffer buffer;
    cv::Mat1s gathered(query.size());
    for (std::size_t list = worker; list < plan.size(); list += workers) {
      if (plan[list].empty()) continue;
      task.ThrowIfCancelled();
      int count = 0;
      for (const int row : plan[list]) std::copy_n(query[row], query.cols, gathered[count++]);
      const cv::Mat1s rows = gathered.rowRange(0, count);
      for (std::size_t segment = 0; segment < segments_.size(); ++segment) {
        if (const ListView view = Read(segment, list, buffer); !view.ids.empty())
          visit(worker, view, rows, plan[list]);
      }
    }
    for (std::size_t i = worker; i < unindexed_.size(); i += workers) {
      task.ThrowIfCancelled();
      visit(worker, unindexed_[i]->Read(0, buffer).value(), query, all);
    }
  });
  archive_.segment_cache().Trim(spec_.name);
}

std::vector<std::vector<Neighbour>> VectorIndex::Nearest(const Codes& query,
                                                         const NearestOptions& options,
                                                         const SerialFilter& is_wanted,
                                                         const TaskContext& task) const {
  constexpr int kBlockRows = 16;  // Keeps the products of a long list in the cache.
  if (query.empty()) return {};
  const std::size_t nprobe = std::min(options.nprobe, quantizer_->NumLists());
  ProbePlan plan(quantizer_->NumLists());
  const std::vector<std::size_t> best = options.is_paired ? quantizer_->AssignPaired(query, nprobe)
                                                          : quantizer_->Assign(query, nprobe);
  for (std::size_t i = 0; const std::size_t list : best)
    plan[list].push_back(static_cast<int>(i++ / nprobe));

  const auto rows = static_cast<std::size_t>(query.rows);
  std::vector top_k(static_cast<std::size_t>(task.threads), std::vector(rows, TopK(options.count)));
  cv::Mat1s wide;
  query.convertTo(wide, CV_16S);
  const Visit push = [&](std::size_t worker, const ListView& list, const cv::Mat1s& probing,
                         std::span<const int> row_indices) {
    cv::Mat1i products;
    for (int i = 0; const int row : row_indices) {
      if (i % kBlockRows == 0)
        DotProducts(probing.rowRange(i, std::min(probing.rows, i + kBlockRows)), list.panels,
                    products);
      TopK& kept = top_k[worker][static_cast<std::size_t>(row)];
      if (!list.ids.empty()) kept.Push(list, products[i % kBlockRows], row, is_wanted);
      ++i;
    }
  };
  ProbeLists(wide, plan, task, push);
  std::vector<std::vector<Neighbour>> nearest(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = 1; i < top_k.size(); ++i) top_k[0][row].Merge(top_k[i][row]);
    nearest[row] = top_k[0][row].Sorted();
  }
  return nearest;
}

std::vector<Neighbour> VectorIndex::NearestToAny(const cv::Mat1s& query, std::size_t count,
                                                 const SerialFilter& is_wanted,
                                                 const TaskContext& task) const {
  if (query.empty()) return {};
  // Probes the best (row, list) pairs overall, not a fixed number for each row, since most rotated
  // copies of a query are far from every centroid.
  constexpr std::ptrdiff_t kMeanNprobe = 8;
  const cv::Mat1i scores = quantizer_->CentroidScores(query);
  std::vector<int> ranked(scores[0], scores[0] + scores.total());
  const auto threshold = ranked.end() - std::min(std::ssize(ranked), kMeanNprobe * query.rows);
  std::nth_element(ranked.begin(), threshold, ranked.end());
  ProbePlan plan(quantizer_->NumLists());
  for (int row = 0; row < scores.rows; ++row) {
    for (int list = 0; list < scores.cols; ++list) {
      if (scores(row, list) >= *threshold) plan[static_cast<std::size_t>(list)].push_back(row);
    }
  }
  std::vector top_k(static_cast<std::size_t>(task.threads), TopK(count));
  ProbeLists(query, plan, task, [&](auto worker, auto& list, auto& rows, auto row_indices) {
    top_k[worker].Compare(list, rows, row_indices, is_wanted);
  });
  for (std::size_t worker = 1; worker < top_k.size(); ++worker) top_k[0].Merge(top_k[worker]);
  return top_k[0].Sorted();
}

}  // namespace ostraca
