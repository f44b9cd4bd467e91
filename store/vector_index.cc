#include "store/vector_index.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "base/parallel.h"
#include "store/index_manifest.h"

namespace ostraca {
namespace {

using Care = VectorIndex::Care;

// A tail of up to this many objects is left out of the files. One relief has the vectors of a
// hundred sherds.
std::size_t LongestTail(const Shelf& shelf) { return shelf.kind == Kind::kRelief ? 0 : 16; }

Shard Build(const Archive& archive, const Shelf& shelf, const std::vector<std::uint64_t>& serials,
            bool may_train, const Job& job) {
  const auto load = [&](std::uint64_t serial) {
    job.ThrowIfCancelled();
    job.Report(
        "indexing",
        static_cast<std::size_t>(std::ranges::lower_bound(serials, serial) - serials.begin()),
        serials.size());
    return LoadVectors(archive, shelf.content, serial);
  };
  return {shelf, serials, load, may_train};
}

void UpdateShelf(Archive& archive, const Shelf& shelf, Care care, const Job& job) {
  const Archive now = archive.Snapshot();
  const FileStore files = ShardFiles(now.folder(), shelf.Name());
  IndexManifest manifest = ReadManifest(now, shelf);
  auto& shards = manifest.shards;
  if (care != Care::kQuick) {
    const auto is_worn = [&](const ShardFile& file) {
      const std::size_t left = SerialsIn(now, shelf, file.after, file.through).size();
      return care == Care::kPurge ? left < file.objects
                                  : 4 * left < 3 * file.objects || !files.Get(file.sha256);
    };
    shards.erase(std::ranges::find_if(shards, is_worn), shards.end());
  }
  std::vector<std::uint64_t> serials = SerialsIn(now, shelf, manifest.Through());
  if (serials.size() > LongestTail(shelf)) {
    while (!shards.empty() && shards.back().objects < 2 * serials.size()) {
      shards.pop_back();
      serials = SerialsIn(now, shelf, manifest.Through());
    }
    const Bytes stored = Build(now, shelf, serials, true, job).ToStored();
    shards.push_back({Sha256(stored), manifest.Through(), serials.back(), serials.size()});
    files.Put(shards.back().sha256, stored);
  } else if (care == Care::kQuick) {
    return;
  }
  WriteManifest(archive, shelf, manifest);
}

}  // namespace

VectorIndex::VectorIndex(const Archive& archive, const Shelf& shelf) {
  ShardCache& cache = archive.shards();
  const auto built = [&](const std::vector<std::uint64_t>& serials, bool may_train) {
    return cache.Get(shelf.Name(), fmt::format("{} {}", may_train, fmt::join(serials, " ")),
                     [&] { return Build(archive, shelf, serials, may_train, {}); });
  };
  const IndexManifest manifest = ReadManifest(archive, shelf);
  for (const ShardFile& file : manifest.shards) {
    struct Unreadable : std::exception {};
    try {
      shards_.push_back(cache.Get(shelf.Name(), file.sha256, [&] {
        std::optional<Bytes> stored = ShardFiles(archive.folder(), shelf.Name()).Get(file.sha256);
        return stored ? Shard(std::move(*stored)) : throw Unreadable();
      }));
    } catch (const Unreadable&) {
      shards_.push_back(built(SerialsIn(archive, shelf, file.after, file.through), true));
    }
  }
  // In groups, so that a tail which grows at its end is not read again from its start.
  const std::vector<std::uint64_t> tail = SerialsIn(archive, shelf, manifest.Through());
  const auto group = static_cast<std::ptrdiff_t>(std::max<std::size_t>(1, LongestTail(shelf)));
  for (auto first = tail.begin(); first != tail.end();) {
    const auto last = std::ranges::next(first, group, tail.end());
    shards_.push_back(built({std::exchange(first, last), last}, false));
  }
  cache.Trim(shelf.Name());
}

std::vector<std::vector<Neighbour>> VectorIndex::Nearest(const cv::Mat1f& query, int count,
                                                         const SerialFilter& is_wanted,
                                                         const Job& job) const {
  // Blocks of a fixed size, since BLAS rounds differently in blocks of another.
  constexpr int kBlockRows = 64;
  std::vector<std::vector<Neighbour>> nearest(static_cast<std::size_t>(query.rows));
  ParallelFor(
      job, "looking up", (nearest.size() + kBlockRows - 1) / kBlockRows, [&](std::size_t block) {
        const int first = static_cast<int>(block) * kBlockRows;
        const cv::Mat1f rows = query.rowRange(first, std::min(query.rows, first + kBlockRows));
        for (const auto& shard : shards_) {
          for (auto best = nearest.begin() + first;
               const auto& found : shard->Nearest(rows, count, is_wanted)) {
            best->insert(best->end(), found.begin(), found.end());
            std::ranges::stable_sort(*best, std::greater(), &Neighbour::similarity);
            best->resize(std::min(best->size(), static_cast<std::size_t>(count)));
            ++best;
          }
        }
      });
  return nearest;
}

std::vector<Neighbour> VectorIndex::NearestToAny(const cv::Mat1f& query, std::size_t count,
                                                 const SerialFilter& is_wanted,
                                                 const Job& job) const {
  Leaders leaders(count);
  for (const auto& shard : shards_) shard->Probe(query, is_wanted, leaders, job);
  return leaders.Sorted();
}

void VectorIndex::Update(Archive& archive, Collection collection, Care care, const Job& job) {
  const Slots::Slot slot = care == Care::kQuick
                               ? archive.indexing().TryTake()
                               : archive.indexing().Take(job, "waiting for the index");
  if (!slot) return;
  for (const Shelf& shelf : ShelvesOf(collection)) UpdateShelf(archive, shelf, care, job);
}

void IndexPacer::NoteStored(Archive& archive, const std::vector<Record>& records, const Job& job) {
  constexpr std::size_t kHeaviest = 512;
  for (const Record& record : records) weight_ += record.findings.kind == Kind::kRelief ? 16 : 1;
  if (weight_ < kHeaviest) return;
  weight_ = 0;
  VectorIndex::Update(archive, records.back().collection, Care::kQuick, job);
}

}  // namespace ostraca
