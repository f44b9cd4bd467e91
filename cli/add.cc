#include <algorithm>
#include <filesystem>

#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "indexer/walk.h"
#include "indexer/whole_file.h"
#include "service/service.h"

namespace ostraca {

namespace fs = std::filesystem;

int RunAdd(const Arguments& arguments, Collection collection, const Job& job) {
  const auto access = arguments.dry_run ? Archive::Access::kRead : Archive::Access::kWrite;
  Service service(ArchiveOf(arguments), access, job);
  const std::vector<FoundFile> found =
      Walk({arguments.names.begin(), arguments.names.end()}, arguments.prefix);
  std::vector<std::string> paths(found.size());
  std::ranges::transform(found, paths.begin(), &FoundFile::path);
  const auto load = [&](std::size_t index) {
    const FoundFile& file = found[index];
    if (file.refusal) throw Error(*file.refusal);
    return Incoming{file.id, fs::absolute(file.path).lexically_normal(),
                    ReadWholeFile(file.path, collection, job)};
  };
  std::vector<AddedFile> files;
  const auto report = [&](AddedFile file) {
    if (file.outcome == Outcome::kNotAScan && found[files.size()].is_named)
      file.outcome = Outcome::kFailed;
    PrintAdded(file, arguments.dry_run, arguments.style);
    files.push_back(std::move(file));
  };
  try {
    service.Add(paths, load, {collection, arguments.settings, arguments.replace, arguments.dry_run},
                report);
  } catch (const Error& error) {
    Fail(error.kind(),
         "{}, after {} of {} files; those stay as reported, and the same command carries on",
         error.what(), files.size(), found.size());
  }
  for (const fs::path folder : arguments.names) {
    if (std::error_code unreadable; arguments.dry_run || !fs::is_directory(folder, unreadable))
      continue;
    for (const std::string& id :
         service.NoteMissing(collection, (fs::absolute(folder) / "").lexically_normal())) {
      Complain(id + ": its source file is gone; the archive keeps its own copy");
    }
  }
  PrintAddResult(files, arguments.dry_run, arguments.style);
  return std::ranges::count(files, Outcome::kFailed, &AddedFile::outcome) > 0 ? 1 : 0;
}

}  // namespace ostraca
