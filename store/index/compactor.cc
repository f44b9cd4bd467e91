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

// In vectors. Below the first, comparing a query with all of them is as quick as choosing lists.
constexpr double kFewestToTrain = 8000;
constexpr double kLargestShard = 1'500'000;

// Brings one shelf up to date, from one snapshot.
class Compactor {
 public:
  Compactor(Archive& archive, const IndexSpec& spec, CompactionMode mode, const TaskContext& job)
      : archive_(archive),
        now_(archive.Snapshot()),
        spec_(spec),
        mode_(mode),
        job_(job),
        files_(ShardFiles(now_.folder(), spec.Name())),
        manifest_(ReadManifest(now_, spec)) {}

  void Run() {
    Serials tail = SerialsIn(now_, spec_, manifest_.Through());
    if (mode_ == CompactionMode::kQuick && tail.size() <= LongestTail(spec_)) return;
    const double each = VectorsOfEach(tail);
    if (mode_ == CompactionMode::kNightly && IsUpToDate(tail.size(), each)) {
      WriteManifest(archive_, spec_, manifest_, nullptr);
      return;
    }
    live_ = SerialsIn(now_, spec_, 0);
    const bool trains = IsTrainingDue(live_.size(), each);
    if (trains) {
      manifest_ = {
          .stamp = manifest_.stamp,
          .trained_on = static_cast<std::size_t>(each * static_cast<double>(live_.size()))};
      codebook_ = Train(each);
      if (codebook_.Lists() > 1) {
        manifest_.trained_objects = live_.size();
        manifest_.trained_through = live_.back();
      }
      tail = live_;
    } else {
      codebook_ = ReadCodebook(now_, spec_, manifest_);
    }
    for (ShardFile& file : manifest_.shards) {
      if (NeedsRewrite(file)) file = Write({&file, 1}, {}, file.after, file.through);
    }
    std::erase_if(manifest_.shards, [](const ShardFile& it) { return it.objects == 0; });
    if (tail.size() > LongestTail(spec_)) Seal(tail, each);
    WriteManifest(archive_, spec_, manifest_, trains ? &codebook_ : nullptr);
  }

 private:
  [[nodiscard]] std::span<const std::uint64_t> LiveIn(std::uint64_t after,
                                                      std::uint64_t through) const {
    return {std::ranges::upper_bound(live_, after), std::ranges::upper_bound(live_, through)};
  }

  // The mean, as the shards know it or a few of a long tail show it.
  [[nodiscard]] double VectorsOfEach(const Serials& tail) const {
    constexpr std::size_t kMostRead = 16;
    std::size_t vectors = 0;
    std::size_t objects = 0;
    for (const ShardFile& file : manifest_.shards) {
      vectors += file.vectors;
      objects += file.objects;
    }
    const std::size_t stride = tail.size() / kMostRead + 1;
    for (std::size_t i = 0; i < tail.size() && tail.size() > LongestTail(spec_);
         i += stride, objects += stride)
      vectors += stride * LoadVectors(now_, spec_.content, tail[i]).ids.size();
    return static_cast<double>(vectors) / static_cast<double>(std::max<std::size_t>(objects, 1));
  }

  // Whether it can be told that there is nothing to do, without listing every extraction. Shards
  // wear only as features are erased, and those stay marked until the scrub that follows an update.
  [[nodiscard]] bool IsUpToDate(std::size_t tail, double each) const {
    std::size_t most_live = tail;
    for (const ShardFile& file : manifest_.shards) most_live += file.objects;
    return tail <= LongestTail(spec_) && !IsTrainingDue(most_live, each) &&
           keys::NumbersAfter(now_.database(), keys::kErased).empty() &&
           std::ranges::none_of(manifest_.shards,
                                [&](const ShardFile& it) { return IsBroken(it); });
  }

  [[nodiscard]] bool IsTrainingDue(std::size_t objects, double each) const {
    const double vectors = each * static_cast<double>(objects);
    // The centres of a small shelf are means of so few objects that they keep a trace of each.
    if (mode_ == CompactionMode::kPurge) {
      return vectors <= kLargestShard &&
             LiveIn(0, manifest_.trained_through).size() < manifest_.trained_objects;
    }
    // Whoever adds a large shelf's one scan too many should not have to wait for it.
    const double growth = mode_ == CompactionMode::kQuick && vectors > kLargestShard ? 4 : 2;
    return objects > LongestTail(spec_) && vectors >= kFewestToTrain &&
           vectors >= growth * static_cast<double>(manifest_.trained_on);
  }

  [[nodiscard]] CoarseQuantizer Train(double each) const {
    const double vectors = each * static_cast<double>(live_.size());
    if (vectors < kFewestToTrain || live_.size() <= LongestTail(spec_)) return {};
    // A shape's list is compared with many rows each time that it is read, so it gains less from
    // being short.
    const double lists = std::sqrt(vectors) * (spec_.content == DescriptorType::kPattern ? 3 : 0.7);
    const double wanted = std::max(lists * kSampledForList, kFewestToTrain);
    // From many objects, since the vectors of one are much alike.
    const double objects =
        std::min(static_cast<double>(live_.size()), std::max(300.0, 2 * wanted / each));
    const int row_step = std::max(1, static_cast<int>(objects * each / wanted));
    Codes sample;
    for (int i = 0; i < objects; ++i) {
      job_.ThrowIfCancelled();
      const auto number = static_cast<std::size_t>(i * static_cast<double>(live_.size()) / objects);
      const Codes codes = LoadVectors(now_, spec_.content, live_.at(number)).codes;
      for (int row = i % row_step; row < codes.rows; row += row_step)
        sample.push_back(codes.row(row));
    }
    return CoarseQuantizer::Trained(sample, static_cast<std::size_t>(lists), job_);
  }

  [[nodiscard]] bool IsBroken(const ShardFile& file) const {
    return archive_.shards().IsDamaged(file.sha256) || !Shard::Open(files_.PathOf(file.sha256));
  }

  [[nodiscard]] bool NeedsRewrite(const ShardFile& file) const {
    const std::size_t left = LiveIn(file.after, file.through).size();
    if (mode_ == CompactionMode::kQuick) return false;
    if (mode_ == CompactionMode::kPurge) return left < file.objects;
    return 4 * left < 3 * file.objects || IsBroken(file) ||
           (mode_ == CompactionMode::kThorough && !files_.Get(file.sha256));
  }

  // One shard of what is left of `olds`, and of `news`.
  [[nodiscard]] ShardFile Write(std::span<const ShardFile> olds, const Serials& news,
                                std::uint64_t after, std::uint64_t through) const {
    const std::size_t objects = LiveIn(after, through).size();
    if (objects == 0) return {};
    ShardWriter writer(spec_.Dimensions(), codebook_.Lists());
    for (const ShardFile& old : olds) {
      job_.ThrowIfCancelled();
      const auto left = LiveIn(old.after, old.through);
      const auto is_left = [&](std::uint64_t serial) {
        return left.size() == old.objects || std::ranges::binary_search(left, serial);
      };
      const std::optional<Shard> shard = Shard::Open(files_.PathOf(old.sha256));
      if (!shard || !writer.AddFrom(*shard, is_left))
        AddExtractions(now_, spec_, codebook_, {left.begin(), left.end()}, job_, writer);
    }
    AddExtractions(now_, spec_, codebook_, news, job_, writer);
    const std::size_t vectors = writer.size();
    const Bytes stored = std::move(writer).Finish();
    const std::string sha256 = Sha256(stored);
    files_.Put(sha256, stored);
    archive_.shards().Forget(spec_.Name(), sha256);
    return {sha256, after, through, objects, vectors};
  }

  void Seal(const Serials& tail, double each) {
    auto& shards = manifest_.shards;
    const auto most =
        static_cast<std::ptrdiff_t>(std::max(1.0, kLargestShard / std::max(each, 1.0)));
    for (auto first = tail.begin(); first != tail.end();) {
      const auto last = std::ranges::next(first, most, tail.end());
      const Serials news(std::exchange(first, last), last);
      auto merged = shards.end();
      for (std::size_t objects = news.size(); merged != shards.begin();
           objects += (--merged)->objects) {
        const std::size_t before = std::prev(merged)->objects;
        if (before >= 2 * objects || std::cmp_greater(before + objects, most)) break;
      }
      const std::uint64_t after = merged == shards.end() ? manifest_.Through() : merged->after;
      const ShardFile file = Write({merged, shards.end()}, news, after, news.back());
      shards.erase(merged, shards.end());
      shards.push_back(file);
    }
  }

  Archive& archive_;
  Archive now_;
  IndexSpec spec_;
  CompactionMode mode_;
  const TaskContext& job_;
  FileStore files_;
  IndexManifest manifest_;
  CoarseQuantizer codebook_;
  Serials live_;
};

}  // namespace

// One relief has the vectors of a hundred sherds.
std::size_t LongestTail(const IndexSpec& spec) { return spec.kind == Kind::kRelief ? 0 : 16; }

void AddExtractions(const Archive& archive, const IndexSpec& spec, const CoarseQuantizer& codebook,
                    const std::vector<std::uint64_t>& serials, const TaskContext& job,
                    ShardWriter& writer) {
  ParallelThenInOrder(job, "indexing", serials.size(), [&](std::size_t i) -> std::function<void()> {
    Vectors vectors = LoadVectors(archive, spec.content, serials[i]);
    std::vector<std::size_t> lists = codebook.Assign(vectors.codes, 1);
    return [&writer, vectors = std::move(vectors), lists = std::move(lists)] {
      for (std::size_t row = 0; row < lists.size(); ++row)
        writer.Add(lists[row], vectors.ids[row], vectors.codes[static_cast<int>(row)]);
    };
  });
}

void UpdateIndexes(Archive& archive, Collection collection, CompactionMode mode,
                   const TaskContext& job) {
  const FairSemaphore::Slot slot = mode == CompactionMode::kQuick
                                       ? archive.indexing().TryTake()
                                       : archive.indexing().Take(job, "waiting for the index");
  if (!slot) return;
  for (const IndexSpec& spec : ListIndexes(collection)) Compactor(archive, spec, mode, job).Run();
}

void FlushTrigger::NoteStored(Archive& archive, const std::vector<Record>& records,
                              const TaskContext& job) {
  constexpr std::size_t kHeaviest = 512;
  for (const Record& record : records) weight_ += record.findings.kind == Kind::kRelief ? 16 : 1;
  if (weight_ < kHeaviest) return;
  weight_ = 0;
  UpdateIndexes(archive, records.back().collection, CompactionMode::kQuick, job);
}

}  // namespace ostraca
