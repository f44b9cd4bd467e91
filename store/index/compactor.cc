#include "store/index/compactor.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "base/parallel.h"
#include "store/disk/keys.h"
#include "store/index/index_manifest.h"

namespace ostraca {
namespace {

using Serials = std::vector<std::uint64_t>;

// Updates one index from one snapshot of the archive.
class Compactor {
 public:
  Compactor(Archive& archive, const IndexSpec& spec, CompactionMode mode, const TaskContext& task)
      : archive_(archive),
        snapshot_(archive.Snapshot()),
        spec_(spec),
        mode_(mode),
        task_(task),
        files_(SegmentFiles(snapshot_.folder(), spec.name)),
        manifest_(ReadManifest(snapshot_, spec)) {}

  void Run() {
    Serials unindexed = ListSerials(snapshot_, spec_, manifest_.LastSerial());
    if (mode_ == CompactionMode::kQuick && unindexed.size() <= spec_.max_unindexed) return;
    const double vectors_per_object = MeanVectorsPerObject(unindexed);
    if (mode_ == CompactionMode::kNightly && IsUpToDate(unindexed.size(), vectors_per_object)) {
      WriteManifest(archive_, spec_, manifest_, nullptr);
      return;
    }
    live_ = ListSerials(snapshot_, spec_, 0);
    const bool trains = IsTrainingDue(live_.size(), vectors_per_object);
    if (trains) {
      manifest_ = {.stamp = manifest_.stamp,
                   .trained_on = static_cast<std::size_t>(vectors_per_object *
                                                          static_cast<double>(live_.size()))};
      quantizer_ = Train(vectors_per_object);
      if (quantizer_.NumLists() > 1) {
        manifest_.trained_objects = live_.size();
        manifest_.trained_through = live_.back();
      }
      unindexed = live_;
    } else {
      quantizer_ = ReadQuantizer(snapshot_, spec_, manifest_);
    }
    if (mode_ == CompactionMode::kRebuild) {
      manifest_.shards.clear();
      unindexed = live_;
    }
    for (StoredSegment& file : manifest_.shards) {
      if (NeedsRewrite(file)) file = Write({&file, 1}, {}, file.after, file.through);
    }
    std::erase_if(manifest_.shards, [](const StoredSegment& it) { return it.objects == 0; });
    if (unindexed.size() > spec_.max_unindexed) Flush(unindexed, vectors_per_object);
    WriteManifest(archive_, spec_, manifest_, trains ? &quantizer_ : nullptr);
  }

 private:
  [[nodiscard]] std::span<const std::uint64_t> LiveSerials(std::uint64_t after,
                                                           std::uint64_t through) const {
    return {std::ranges::upper_bound(live_, after), std::ranges::upper_bound(live_, through)};
  }

  // Exact for the segments, and estimated from a sample of the unindexed objects.
  [[nodiscard]] double MeanVectorsPerObject(const Serials& unindexed) const {
    constexpr std::size_t kMaxSampled = 16;
    std::size_t vectors = 0;
    std::size_t objects = 0;
    for (const StoredSegment& file : manifest_.shards) {
      vectors += file.vectors;
      objects += file.objects;
    }
    const std::size_t stride = unindexed.size() / kMaxSampled + 1;
    for (std::size_t i = 0; i < unindexed.size() && unindexed.size() > spec_.max_unindexed;
         i += stride, objects += stride)
      vectors += stride * spec_.load_vectors(snapshot_, unindexed[i]).ids.size();
    return static_cast<double>(vectors) / static_cast<double>(std::max<std::size_t>(objects, 1));
  }

  // A cheap test that does not list every extraction. Segments gain dead vectors only on deletion,
  // which leaves an `erased/` tombstone until the purge that follows an update.
  [[nodiscard]] bool IsUpToDate(std::size_t unindexed, double vectors_per_object) const {
    std::size_t max_live = unindexed;
    for (const StoredSegment& file : manifest_.shards) max_live += file.objects;
    return unindexed <= spec_.max_unindexed && !IsTrainingDue(max_live, vectors_per_object) &&
           keys::NumbersAfter(snapshot_.database(), keys::kErased).empty() &&
           std::ranges::none_of(manifest_.shards,
                                [&](const StoredSegment& it) { return IsBroken(it); });
  }

  [[nodiscard]] bool IsTrainingDue(std::size_t objects, double vectors_per_object) const {
    const double vectors = vectors_per_object * static_cast<double>(objects);
    // A small index's centroids average so few objects that they retain a trace of a deleted one.
    if (mode_ == CompactionMode::kPurge) {
      return vectors <= spec_.max_segment_vectors &&
             LiveSerials(0, manifest_.trained_through).size() < manifest_.trained_objects;
    }
    // During `add`, a large index is retrained only at 4x growth; the nightly run does it at 2x.
    const double growth =
        mode_ == CompactionMode::kQuick && vectors > spec_.max_segment_vectors ? 4 : 2;
    return objects > spec_.max_unindexed && vectors >= spec_.min_training_vectors &&
           vectors >= growth * static_cast<double>(manifest_.trained_on);
  }

  [[nodiscard]] CoarseQuantizer Train(double vectors_per_object) const {
    const double vectors = vectors_per_object * static_cast<double>(live_.size());
    if (vectors < spec_.min_training_vectors || live_.size() <= spec_.max_unindexed) return {};
    const double lists = std::sqrt(vectors) * spec_.nlist_factor;
    const double sample_size = std::max(lists * kSamplesPerList, spec_.min_training_vectors);
    // Samples many objects thinly, since the vectors of one object are correlated.
    const double objects = std::min(static_cast<double>(live_.size()),
                                    std::max(300.0, 2 * sample_size / vectors_per_object));
    const int row_step = std::max(1, static_cast<int>(objects * vectors_per_object / sample_size));
    Codes sample;
    for (int i = 0; i < objects; ++i) {
      task_.ThrowIfCancelled();
      const auto index = static_cast<std::size_t>(i * static_cast<double>(live_.size()) / objects);
      const Codes codes = spec_.load_vectors(snapshot_, live_.at(index)).codes;
      for (int row = i % row_step; row < codes.rows; row += row_step)
        sample.push_back(codes.row(row));
    }
    return CoarseQuantizer::Train(sample, static_cast<std::size_t>(lists), task_);
  }

  [[nodiscard]] bool IsBroken(const StoredSegment& file) const {
    return archive_.segment_cache().IsDamaged(file.sha256) ||
           !IndexSegment::Open(files_.PathOf(file.sha256));
  }

  [[nodiscard]] bool NeedsRewrite(const StoredSegment& file) const {
    const std::size_t live = LiveSerials(file.after, file.through).size();
    if (mode_ == CompactionMode::kQuick) return false;
    if (mode_ == CompactionMode::kPurge) return live < file.objects;
    return 4 * live < 3 * file.objects || IsBroken(file) ||
           (mode_ == CompactionMode::kThorough && !files_.Get(file.sha256));
  }

  // Writes one segment with the live vectors of `inputs`, and those of the extractions `added`.
  [[nodiscard]] StoredSegment Write(std::span<const StoredSegment> inputs, const Serials& added,
                                    std::uint64_t after, std::uint64_t through) const {
    const std::size_t objects = LiveSerials(after, through).size();
    if (objects == 0) return {};
    SegmentWriter writer(spec_.dimensions, quantizer_.NumLists());
    for (const StoredSegment& input : inputs) {
      task_.ThrowIfCancelled();
      const auto live = LiveSerials(input.after, input.through);
      const auto is_live = [&](std::uint64_t serial) {
        return live.size() == input.objects || std::ranges::binary_search(live, serial);
      };
      const std::optional<IndexSegment> segment = IndexSegment::Open(files_.PathOf(input.sha256));
      if (!segment || !writer.AddFrom(*segment, is_live))
        AddExtractions(snapshot_, spec_, quantizer_, {live.begin(), live.end()}, task_, writer);
    }
    AddExtractions(snapshot_, spec_, quantizer_, added, task_, writer);
    const std::size_t vectors = writer.size();
    const Bytes stored = std::move(writer).Finish();
    const std::string sha256 = Sha256(stored);
    files_.Put(sha256, stored);
    archive_.segment_cache().Forget(spec_.name, sha256);
    return {sha256, after, through, objects, vectors};
  }

  // Writes them as new segments, each merged with the preceding ones that are under twice its size.
  void Flush(const Serials& unindexed, double vectors_per_object) {
    auto& segments = manifest_.shards;
    const auto max_objects = static_cast<std::ptrdiff_t>(
        std::max(1.0, spec_.max_segment_vectors / std::max(vectors_per_object, 1.0)));
    for (auto first = unindexed.begin(); first != unindexed.end();) {
      const auto last = std::ranges::next(first, max_objects, unindexed.end());
      const Serials added(std::exchange(first, last), last);
      auto merged = segments.end();
      for (std::size_t objects = added.size(); merged != segments.begin();
           objects += (--merged)->objects) {
        const std::size_t before = std::prev(merged)->objects;
        if (before >= 2 * objects || std::cmp_greater(before + objects, max_objects)) break;
      }
      const std::uint64_t after = merged == segments.end() ? manifest_.LastSerial() : merged->after;
      const StoredSegment file = Write({merged, segments.end()}, added, after, added.back());
      segments.erase(merged, segments.end());
      segments.push_back(file);
    }
  }

  Archive& archive_;
  Archive snapshot_;
  const IndexSpec& spec_;
  CompactionMode mode_;
  const TaskContext& task_;
  FileStore files_;
  IndexManifest manifest_;
  CoarseQuantizer quantizer_;
  Serials live_;
};

}  // namespace

void AddExtractions(const Archive& archive, const IndexSpec& spec, const CoarseQuantizer& quantizer,
                    const std::vector<std::uint64_t>& serials, const TaskContext& task,
                    SegmentWriter& writer) {
  ParallelThenInOrder(
      task, "indexing", serials.size(), [&](std::size_t i) -> std::function<void()> {
        Vectors vectors = spec.load_vectors(archive, serials[i]);
        std::vector<std::size_t> lists = quantizer.Assign(vectors.codes, 1);
        return [&writer, vectors = std::move(vectors), lists = std::move(lists)] {
          for (std::size_t row = 0; row < lists.size(); ++row)
            writer.Add(lists[row], vectors.ids[row], vectors.codes[static_cast<int>(row)]);
        };
      });
}

void CompactIndex(Archive& archive, const IndexSpec& spec, CompactionMode mode,
                  const TaskContext& task) {
  Compactor(archive, spec, mode, task).Run();
}

}  // namespace ostraca
