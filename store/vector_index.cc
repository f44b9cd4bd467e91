#include "store/vector_index.h"

#include <algorithm>
#include <string>
#include <utility>

#include "base/json.h"
#include "base/parallel.h"
#include "store/keys.h"

namespace ostraca {
namespace {

// A tail of up to this many objects is read at each search. One relief has the vectors of a hundred
// sherds.
std::size_t LongestTail(const Shelf& shelf) { return shelf.kind == Kind::kRelief ? 0 : 16; }

struct ShardFile {
  std::string sha256;
  std::uint64_t after = 0;  // It covers the serials above this, up to `through`.
  std::uint64_t through = 0;
  std::size_t objects = 0;
  OSTRACA_FIELDS(sha256, after, through, objects)
};

struct Manifest {
  std::string stamp;
  std::vector<ShardFile> shards;
  OSTRACA_FIELDS(stamp, shards)

  [[nodiscard]] std::uint64_t Through() const { return shards.empty() ? 0 : shards.back().through; }
};

Manifest ReadManifest(const Database& database, const Shelf& shelf, const std::string& stamp) {
  const auto manifest =
      Json::parse(database.Get(Family::kRecords, keys::OfIndex(shelf.Name())).value_or("{}"))
          .get<Manifest>();
  return manifest.stamp == stamp ? manifest : Manifest{stamp};
}

FileStore FilesOf(const Archive& archive, const Shelf& shelf) {
  return {archive.folder().Indexes() / shelf.Name(), archive.folder().Scratch()};
}

std::vector<std::uint64_t> SerialsIn(const Archive& archive, const Shelf& shelf,
                                     std::uint64_t after, std::uint64_t through = UINT64_MAX) {
  std::vector<std::uint64_t> serials;
  for (const Searchable& searchable : archive.Searchables(shelf.kind, after)) {
    if (searchable.serial <= through) serials.push_back(searchable.serial);
  }
  return serials;
}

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

}  // namespace

VectorIndex::VectorIndex(const Archive& archive, const Shelf& shelf) {
  const Manifest manifest = ReadManifest(archive.database_, shelf, archive.Stamp(shelf.kind));
  for (const ShardFile& file : manifest.shards) {
    if (std::optional<Bytes> stored = FilesOf(archive, shelf).Get(file.sha256)) {
      shards_.emplace_back(std::move(*stored));
    } else {
      shards_.push_back(
          Build(archive, shelf, SerialsIn(archive, shelf, file.after, file.through), true, {}));
    }
  }
  shards_.push_back(
      Build(archive, shelf, SerialsIn(archive, shelf, manifest.Through()), false, {}));
}

std::vector<std::vector<Neighbour>> VectorIndex::Nearest(const cv::Mat1f& query, int count,
                                                         const Job& job) const {
  // Blocks of a fixed size, since BLAS rounds differently in blocks of another.
  constexpr int kBlockRows = 64;
  std::vector<std::vector<Neighbour>> nearest(static_cast<std::size_t>(query.rows));
  ParallelFor(
      job, "looking up", (nearest.size() + kBlockRows - 1) / kBlockRows, [&](std::size_t block) {
        const int first = static_cast<int>(block) * kBlockRows;
        const cv::Mat1f rows = query.rowRange(first, std::min(query.rows, first + kBlockRows));
        for (const Shard& shard : shards_) {
          for (auto best = nearest.begin() + first;
               const auto& found : shard.Nearest(rows, count)) {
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
  for (const Shard& shard : shards_) shard.Probe(query, is_wanted, leaders, job);
  return leaders.Sorted();
}

const VectorIndex& IndexCache::Of(const Shelf& shelf) {
  const std::scoped_lock lock(mutex_);
  if (const std::uint64_t counter = archive_->Counter();
      counter != std::exchange(counter_, counter)) {
    indexes_.clear();
  }
  return indexes_.try_emplace(shelf.Name(), *archive_, shelf).first->second;
}

void VectorIndex::Update(Archive& archive, Collection collection, Care care, const Job& job) {
  for (const Shelf& shelf : ShelvesOf(collection)) Update(archive, shelf, care, job);
}

void VectorIndex::Update(Archive& archive, const Shelf& shelf, Care care, const Job& job) {
  const FileStore files = FilesOf(archive, shelf);
  Manifest manifest = ReadManifest(archive.database_, shelf, archive.Stamp(shelf.kind));
  auto& shards = manifest.shards;
  if (care == Care::kThorough) {
    const auto is_worn = [&](const ShardFile& file) {
      return 4 * SerialsIn(archive, shelf, file.after, file.through).size() < 3 * file.objects ||
             !files.Get(file.sha256);
    };
    shards.erase(std::ranges::find_if(shards, is_worn), shards.end());
  }
  std::vector<std::uint64_t> serials = SerialsIn(archive, shelf, manifest.Through());
  if (serials.size() > LongestTail(shelf)) {
    while (!shards.empty() && shards.back().objects < 2 * serials.size()) {
      shards.pop_back();
      serials = SerialsIn(archive, shelf, manifest.Through());
    }
    const Bytes stored = Build(archive, shelf, serials, true, job).ToStored();
    shards.push_back({Sha256(stored), manifest.Through(), serials.back(), serials.size()});
    files.Put(shards.back().sha256, stored);
  } else if (care == Care::kQuick) {
    return;
  }
  archive.database_.Commit({{Family::kRecords, keys::OfIndex(shelf.Name()), ToText(manifest)}});
  for (const std::string& name : files.List()) {
    if (std::ranges::count(shards, name, &ShardFile::sha256) == 0) files.Remove(name);
  }
}

}  // namespace ostraca
