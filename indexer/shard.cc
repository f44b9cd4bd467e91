#include "indexer/shard.h"

#include <algorithm>
#include <utility>

#include "base/binary.h"
#include "base/parallel.h"
#include "features/versions.h"
#include "indexer/whole_file.h"

namespace ostraca {

std::vector<FoundFile> SelectShard(std::vector<FoundFile> all, Shard shard) {
  // Shuffled first, since scans and their textures may alternate. Files that the walk has refused
  // cost nothing, and go last.
  std::vector<std::tuple<bool, std::string, std::size_t>> order;
  order.reserve(all.size());
  for (const FoundFile& file : all)
    order.emplace_back(file.refusal.has_value(),
                       Sha256(AsBytes(file.id + file.path.extension().string())), order.size());
  std::ranges::sort(order);
  std::vector<FoundFile> own;
  for (std::size_t i = shard.index; i < order.size(); i += shard.count)
    own.push_back(std::move(all[std::get<2>(order[i])]));
  return own;
}

ShardResult ExtractToPack(const std::vector<FoundFile>& files, const ScanOptions& settings,
                          const NamedBytes& weights_file, const std::filesystem::path& pack,
                          const TaskContext& task) {
  Workers workers(weights_file, {});
  const std::string stamp = FormatFeatureVersion(Kind::kSherd, WeightsId(weights_file.bytes));
  const PackReader earlier({pack}, stamp, [](const std::string& /*problem*/) {});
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
  writer.Finish();
  return result;
}

}  // namespace ostraca
