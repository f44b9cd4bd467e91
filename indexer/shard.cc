#include "indexer/shard.h"

#include <atomic>
#include <utility>

#include "base/binary.h"
#include "base/parallel.h"
#include "features/versions.h"
#include "indexer/whole_file.h"

namespace ostraca {

std::vector<FoundFile> SelectShard(std::vector<FoundFile> all, Shard shard) {
  if (all.empty()) Fail(ErrorKind::kNotFound, "there are no files to extract");
  // A wrong path is wrong for every shard.
  for (const FoundFile& file : all) {
    if (std::error_code unreadable;
        file.is_named && !std::filesystem::exists(file.path, unreadable))
      Fail(ErrorKind::kNotFound, "{} does not exist", file.path.string());
  }
  std::erase_if(all, [&](const FoundFile& file) {
    return std::stoull(Sha256(AsBytes(file.id)).substr(0, 15), nullptr, 16) % shard.count !=
           shard.index;
  });
  return all;
}

ShardResult ExtractToPack(const std::vector<FoundFile>& files, const ScanOptions& settings,
                          const NamedBytes& weights_file, const std::filesystem::path& pack,
                          const TaskContext& task) {
  Workers workers(weights_file, {});
  const std::string stamp = FormatFeatureVersion(Kind::kSherd, WeightsId(weights_file.bytes));
  std::atomic<bool> is_earlier_sound = true;
  const PackReader earlier({pack}, stamp,
                           [&](const std::string& /*problem*/) { is_earlier_sound = false; });
  PackWriter writer(pack, stamp);
  ShardResult result{pack};
  ParallelThenInOrder(
      task, "extracting", files.size(), [&](std::size_t i) -> std::function<void()> {
        const FoundFile& file = files[i];
        try {
          if (file.refusal) throw Error(*file.refusal);
          const ExtractRequest request =
              MakeExtractRequest(ReadWholeFile(file.path, Collection::kObjects, task, settings),
                                 {.settings = settings});
          const std::string key = PackKey(Original::Of(request.file), request.settings);
          std::optional<PackedFeatures> packed = earlier.Find(key);
          std::size_t* const count = packed ? &result.unchanged : &result.extracted;
          if (!packed) packed = {key, stamp, ToBytes(ToBinary(workers.Extract(request, task)))};
          return [&writer, count, packed = std::move(*packed)] {
            writer.Append(packed);
            ++*count;
          };
        } catch (const Error& error) {
          task.ThrowIfCancelled();
          if (error.kind() == ErrorKind::kNotAScan && !file.is_named)
            return [&] { ++result.skipped; };
          return [&result, failure = ShardFailure{file.path, error.what()}] {
            result.failed.push_back(failure);
          };
        }
      });
  // A run with nothing new, perhaps for a wrong option, must not cost the earlier run's work.
  if (result.extracted > 0 || !is_earlier_sound) writer.Finish();
  return result;
}

}  // namespace ostraca
