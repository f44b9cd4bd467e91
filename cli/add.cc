#include <algorithm>
#include <filesystem>
#include <set>

#include "base/text.h"
#include "cli/client.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "indexer/walk.h"
#include "indexer/whole_file.h"
#include "service/collection/adding.h"
#include "service/curation/restricting.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using Load = std::function<Incoming(std::size_t)>;
using Report = std::function<void(const AddedFile&)>;

// A few files to a call: enough to keep the daemon's workers busy, and in the order of the walk.
void AddThroughDaemon(Client& client, const std::vector<std::string>& paths, const Load& load,
                      const IngestOptions& options, const Report& report, const TaskContext& job) {
  constexpr std::size_t kEnoughBytes = std::size_t{64} << 20U;
  const auto most = 4 * static_cast<std::size_t>(job.threads);
  for (std::size_t first = 0; first < paths.size();) {
    job.Report("adding", first, paths.size());
    job.ThrowIfCancelled();
    AddRequest request{.options = options};
    std::vector<std::optional<Error>> refusals;
    for (std::size_t bytes = 0; first + refusals.size() < paths.size() &&
                                request.files.size() < most && bytes < kEnoughBytes;) {
      try {
        const SourceFile& file = request.files.emplace_back(load(first + refusals.size())).file;
        bytes += file.bytes.size();
        for (const NamedBytes& companion : file.companions) bytes += companion.bytes.size();
        refusals.emplace_back();
      } catch (const Error& error) {
        job.ThrowIfCancelled();
        refusals.emplace_back(error);
      }
    }
    const auto result = client.Call("add", request).get<AddResult>();
    for (auto sent = result.files.begin(); const std::optional<Error>& refusal : refusals) {
      AddedFile file = !refusal
                           ? *sent++
                           : AddedFile{.outcome = OutcomeOf(*refusal), .message = refusal->what()};
      file.path = paths[first++];
      report(file);
    }
  }
}

}  // namespace

int RunAdd(const Arguments& arguments, Collection collection, const TaskContext& job) {
  const fs::path root = ArchiveOf(arguments);
  // The daemon's progress is that of a few files only.
  Client client(root, {job.threads,
                       [&](auto stage, auto done, auto total) {
                         if (stage != "adding") job.Report(stage, done, total);
                       },
                       job.is_cancelled});
  std::optional<Service> own;
  if (arguments.dry_run) own.emplace(root, Archive::Access::kRead, job);
  const Service* const host = own ? &*own : client.Open(Archive::Access::kWrite);
  std::vector<FoundFile> found =
      Walk({arguments.names.begin(), arguments.names.end()}, arguments.prefix);
  // Those that are on hold go first, so that their bytes are known before any copy of them comes.
  const std::vector<Hold> holds = client.Call("holds").get<HoldsResult>().holds;
  std::set<std::string> held;
  for (const Hold& hold : holds) held.insert(CaseFold(fs::path(hold.id).filename().string()));
  std::ranges::stable_partition(found, [&](const FoundFile& file) {
    return held.contains(CaseFold(file.path.stem().string()));
  });
  std::vector<std::string> paths(found.size());
  std::ranges::transform(found, paths.begin(), &FoundFile::path);
  const auto load = [&](std::size_t index) {
    const FoundFile& file = found[index];
    if (file.refusal) throw Error(*file.refusal);
    SourceFile source = ReadWholeFile(file.path, collection, job);
    ReadAppearance(file.path, file.root, source, job);
    return Incoming{file.id, fs::absolute(file.path).lexically_normal(), std::move(source)};
  };
  std::vector<AddedFile> files;
  const auto report = [&](AddedFile file) {
    if ((file.outcome == Outcome::kNotAScan || file.outcome == Outcome::kHeld) &&
        found[files.size()].is_named)
      file.outcome = Outcome::kFailed;
    PrintAdded(file, arguments.dry_run, arguments.style);
    files.push_back(std::move(file));
  };
  const IngestOptions options{collection, arguments.settings, arguments.replace, arguments.dry_run,
                              arguments.not_held};
  try {
    if (host == nullptr) {
      AddThroughDaemon(client, paths, load, options, report, job);
    } else {
      host->For({}, job, Archive::Access::kWrite).Add(paths, load, options, report);
    }
  } catch (const Error& error) {
    Fail(error.kind(),
         "{}, after {} of {} files; those stay as reported, and the same command carries on",
         error.what(), files.size(), found.size());
  }
  for (const fs::path folder : arguments.names) {
    if (std::error_code unreadable; arguments.dry_run || !fs::is_directory(folder, unreadable))
      continue;
    const MissingRequest request{collection, (fs::absolute(folder) / "").lexically_normal()};
    std::vector<std::string> lines = client.Call("missing", request).get<MissingResult>().ids;
    for (std::string& line : lines)
      line += ": its source file is gone; the archive keeps its own copy";
    PrintErrorLines(lines);
  }
  PrintAddResult(files, arguments.dry_run, arguments.style);
  return std::ranges::count(files, Outcome::kFailed, &AddedFile::outcome) > 0 ? 1 : 0;
}

}  // namespace ostraca
