#include "service/bag/import.h"

#include <algorithm>
#include <map>

#include "geometry/limits.h"
#include "io/appearance.h"
#include "service/bag/data_package.h"

namespace ostraca {
namespace {

using FilesById = std::map<std::string, std::vector<BagFile>>;

// Holds each object's row to the files that are really there.
FilesById ListFiles(const BagTables& tables, const BagReader& bag) {
  FilesById by_id;
  for (const BagFile& file : tables.files) {
    RefuseEscape(file.path);
    if (bag.Sha256Of("data/" + file.path) != file.sha256)
      Fail(ErrorKind::kBadInput, "{:.200} is not the file that files.csv describes", file.path);
    by_id[file.id].push_back(file);
  }
  for (const BagObject& object : tables.objects) {
    if (object.original.empty()) continue;
    RefuseEscape(object.original);
    Original original;
    for (const BagFile& file : by_id[object.id]) {
      if (original.file.sha256.empty())
        original.file = {file.name, file.sha256, file.bytes};
      else
        original.companions.push_back(
            {file.name, file.sha256, file.bytes, IsAppearanceFile(file.name)});
    }
    if (original.Fingerprint() != object.fingerprint ||
        by_id[object.id].at(0).path != object.original)
      Fail(ErrorKind::kBadInput, "objects.csv and files.csv disagree on the original of {:.200}",
           object.id);
  }
  return by_id;
}

SourceFile ReadSource(const BagReader& bag, const std::vector<BagFile>& files) {
  const auto read = [&](const BagFile& file) {
    return bag.Read("data/" + file.path, kMaxFileBytes);
  };
  SourceFile source{std::filesystem::path(files.at(0).name).filename(), read(files[0])};
  for (const BagFile& file : std::span(files).subspan(1))
    source.companions.push_back({file.name, read(file)});
  return source;
}

// The indices of the objects to be added, by original. Those of a tray that are on hold go with the
// others, since the archive must know that the file shows them.
std::vector<std::vector<std::size_t>> GroupByOriginal(const BagTables& tables,
                                                      const MergeResult& plan) {
  std::map<std::string, std::size_t> places;
  std::vector<std::vector<std::size_t>> groups;
  for (const Outcome outcome : {Outcome::kAdded, Outcome::kHeld}) {
    for (std::size_t i = 0; i < tables.objects.size(); ++i) {
      const std::string& original = tables.objects[i].original;
      if (plan.objects[i].outcome != outcome ||
          (outcome == Outcome::kHeld && !places.contains(original)))
        continue;
      const auto [place, is_new] = places.try_emplace(original, groups.size());
      if (is_new) groups.emplace_back();
      groups[place->second].push_back(i);
    }
  }
  return groups;
}

// In batches that keep the workers busy, and that take little memory.
void SendScans(const BagReader& bag, const MergeRequest& request, const FilesById& files,
               const MergeSteps& steps, const TaskContext& task, MergeResult& result) {
  constexpr std::size_t kBatchBytes = std::size_t{32} << 20U;
  std::map<std::string, ScanOptions> settings;
  for (const auto& [id, stated] : request.tables.settings) settings[id] = stated;
  const std::vector<std::vector<std::size_t>> groups = GroupByOriginal(request.tables, result);
  for (std::size_t next = 0; next < groups.size();) {
    task.Report("importing", next, groups.size());
    task.ThrowIfCancelled();
    ForeignScans batch{.options = request.options};
    std::vector<std::size_t> sent;
    for (std::size_t bytes = 0; next < groups.size() && bytes < kBatchBytes &&
                                std::ssize(batch.scans) < 16L * task.threads;
         ++next) {
      ForeignScan& scan = batch.scans.emplace_back();
      for (const std::size_t index : groups[next]) {
        scan.settings.push_back(
            settings[scan.objects.emplace_back(request.tables.objects[index]).id]);
        sent.push_back(index);
      }
      scan.file = ReadSource(bag, files.at(scan.objects[0].id));
      bytes += scan.file.bytes.size();
      for (const NamedBytes& companion : scan.file.companions) bytes += companion.bytes.size();
    }
    const MergeResult done = steps.scans(batch);
    for (std::size_t i = 0; i < sent.size(); ++i) result.objects[sent[i]] = done.objects.at(i);
  }
}

}  // namespace

MergeResult ImportBag(const std::string& name, const std::function<BagContainer()>& open,
                      const MergeOptions& options, const MergeSteps& steps,
                      const TaskContext& task) {
  std::optional<BagReader> bag;
  MergeRequest request{.options = options};
  FilesById files;
  MergeResult result;
  try {
    request.tables = DecodeDataPackage(bag.emplace(open(), task));
    files = ListFiles(request.tables, *bag);
    result = steps.plan(request);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kBadInput && error.kind() != ErrorKind::kUsage) throw;
    Fail(ErrorKind::kBadInput, "{}: {}; nothing was imported", name, error.what());
  }
  if (!options.dry_run) {
    SendScans(*bag, request, files, steps, task, result);
    std::vector<MergedObject> objects = std::move(result.objects);
    result = steps.curation(request);
    result.objects = std::move(objects);
  }
  result.dry_run = options.dry_run;
  for (const MergedObject& it : result.objects) {
    result.added += it.outcome == Outcome::kAdded ? 1 : 0;
    result.known += it.outcome == Outcome::kUnchanged || it.outcome == Outcome::kDuplicate ? 1 : 0;
  }
  result.notices = SplitRemedies(result.warnings);
  return result;
}

MergeResult ImportZippedBag(Context& context, const ZippedBagRequest& request) {
  const auto open = [&] {
    // Scans as text shrink to about a quarter. Far more than that is meant to waste our time.
    constexpr std::uint64_t kLargestUnpacked = std::uint64_t{8} << 30U;
    BagContainer container = OpenZip(request.bytes);
    std::uint64_t bytes = 0;
    for (const auto& [path, size] : container.sizes) bytes += std::min(size, kLargestUnpacked + 1);
    if (bytes > kLargestUnpacked)
      Fail(ErrorKind::kBadInput, "unpacks to more than {} GiB", kLargestUnpacked >> 30U);
    return container;
  };
  return ImportBag(request.name, open, request.options,
                   {std::bind_front(PlanMerge, std::cref(context)),
                    std::bind_front(MergeScans, std::ref(context)),
                    std::bind_front(MergeCuration, std::ref(context))},
                   context.task());
}

}  // namespace ostraca
