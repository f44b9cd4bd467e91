#include "store/patch_index.h"

#include <algorithm>
#include <string>

#include "base/json.h"
#include "base/parallel.h"
#include "store/keys.h"

namespace ostraca {
namespace {

// A tail of up to this many patterns is read at each search.
constexpr std::size_t kLongestTail = 16;

struct SegmentFile {
  std::string sha256;
  std::uint64_t after = 0;  // It covers the serials above this, up to `through`.
  std::uint64_t through = 0;
  std::size_t patterns = 0;
  OSTRACA_FIELDS(sha256, after, through, patterns)
};

struct Manifest {
  std::string stamp;
  std::vector<SegmentFile> segments;
  OSTRACA_FIELDS(stamp, segments)

  [[nodiscard]] std::uint64_t Through() const {
    return segments.empty() ? 0 : segments.back().through;
  }
};

Manifest ReadManifest(const Database& database, Collection collection, const std::string& stamp) {
  const auto manifest =
      Json::parse(database.Get(Family::kRecords, keys::OfIndex(collection)).value_or("{}"))
          .get<Manifest>();
  return manifest.stamp == stamp ? manifest : Manifest{stamp};
}

FileStore FilesOf(const Archive& archive, Collection collection) {
  return {archive.folder().Indexes() / NameOf(collection), archive.folder().Scratch()};
}

std::vector<std::uint64_t> SerialsIn(const Archive& archive, Collection collection,
                                     std::uint64_t after, std::uint64_t through = UINT64_MAX) {
  std::vector<std::uint64_t> serials;
  for (const Searchable& searchable : archive.Searchables(collection, after)) {
    if (searchable.serial <= through) serials.push_back(searchable.serial);
  }
  return serials;
}

Segment Build(const Archive& archive, const std::vector<std::uint64_t>& serials, bool may_train,
              const Job& job) {
  const auto load = [&](std::uint64_t serial) {
    job.ThrowIfCancelled();
    job.Report(
        "indexing",
        static_cast<std::size_t>(std::ranges::lower_bound(serials, serial) - serials.begin()),
        serials.size());
    return archive.LoadPattern(serial).patches;
  };
  return {serials, load, may_train};
}

}  // namespace

PatchIndex::PatchIndex(const Archive& archive, Collection collection) {
  const Manifest manifest = ReadManifest(archive.database_, collection, archive.Stamp(collection));
  for (const SegmentFile& file : manifest.segments) {
    if (std::optional<Bytes> stored = FilesOf(archive, collection).Get(file.sha256)) {
      segments_.emplace_back(std::move(*stored));
    } else {
      segments_.push_back(
          Build(archive, SerialsIn(archive, collection, file.after, file.through), true, {}));
    }
  }
  segments_.push_back(
      Build(archive, SerialsIn(archive, collection, manifest.Through()), false, {}));
}

std::vector<std::vector<Neighbour>> PatchIndex::Nearest(const cv::Mat1f& vectors, int count,
                                                        const Job& job) const {
  // Blocks of a fixed size, since BLAS rounds differently in blocks of another.
  constexpr int kBlockRows = 64;
  std::vector<std::vector<Neighbour>> nearest(static_cast<std::size_t>(vectors.rows));
  ParallelFor(
      job, "looking up", (nearest.size() + kBlockRows - 1) / kBlockRows, [&](std::size_t block) {
        const int first = static_cast<int>(block) * kBlockRows;
        const cv::Mat1f rows = vectors.rowRange(first, std::min(vectors.rows, first + kBlockRows));
        for (const Segment& segment : segments_) {
          for (auto best = nearest.begin() + first;
               const auto& found : segment.Nearest(rows, count)) {
            best->insert(best->end(), found.begin(), found.end());
            std::ranges::stable_sort(*best, std::greater(), &Neighbour::similarity);
            best->resize(std::min(best->size(), static_cast<std::size_t>(count)));
            ++best;
          }
        }
      });
  return nearest;
}

void PatchIndex::Update(Archive& archive, Collection collection, Care care, const Job& job) {
  const FileStore files = FilesOf(archive, collection);
  Manifest manifest = ReadManifest(archive.database_, collection, archive.Stamp(collection));
  auto& segments = manifest.segments;
  if (care == Care::kThorough) {
    const auto is_worn = [&](const SegmentFile& file) {
      return 4 * SerialsIn(archive, collection, file.after, file.through).size() <
                 3 * file.patterns ||
             !files.Get(file.sha256);
    };
    segments.erase(std::ranges::find_if(segments, is_worn), segments.end());
  }
  std::vector<std::uint64_t> serials = SerialsIn(archive, collection, manifest.Through());
  if (serials.size() > kLongestTail) {
    while (!segments.empty() && segments.back().patterns < 2 * serials.size()) {
      segments.pop_back();
      serials = SerialsIn(archive, collection, manifest.Through());
    }
    const Bytes stored = Build(archive, serials, true, job).ToStored();
    segments.push_back({Sha256(stored), manifest.Through(), serials.back(), serials.size()});
    files.Put(segments.back().sha256, stored);
  } else if (care == Care::kQuick) {
    return;
  }
  archive.database_.Commit({{Family::kRecords, keys::OfIndex(collection), ToText(manifest)}});
  for (const std::string& name : files.List()) {
    if (std::ranges::count(segments, name, &SegmentFile::sha256) == 0) files.Remove(name);
  }
}

}  // namespace ostraca
