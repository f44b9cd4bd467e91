#include "tests/support/scratch.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "base/files.h"
#include "base/text.h"

namespace ostraca {

namespace fs = std::filesystem;

Scratch::Scratch() {
  std::string name = fs::temp_directory_path() / "ostraca-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) FailOnFile("make", name);
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Scratch::Write(const fs::path& name, ByteView bytes) const {
  WriteFile(path_ / name, bytes);
  fs::last_write_time(path_ / name, fs::file_time_type::clock::now() - std::chrono::hours(1));
  return path_ / name;
}

TaskContext AllCores() {
  return {.threads = std::max(1, static_cast<int>(std::thread::hardware_concurrency()))};
}

std::vector<AddedFile> AddFiles(Context& context, const std::vector<NamedBytes>& files,
                                const IngestOptions& options) {
  std::vector<std::string> paths(files.size());
  std::ranges::transform(files, paths.begin(), &NamedBytes::name);
  const auto load = [&](std::size_t i) {
    const fs::path path = files[i].name;
    return Incoming{.id = path.stem(), .file = {path.filename(), files[i].bytes}};
  };
  std::vector<AddedFile> reports;
  AddBatch(context, paths, load, options,
           [&](const AddedFile& report) { reports.push_back(report); });
  return reports;
}

void MakeRealArchive(const fs::path& data, const fs::path& archive) {
  ArchiveFolder::Create(archive);
  Context context(archive, Archive::Access::kWrite, AllCores());
  for (const auto& [folder, collection] :
       {std::pair("designs", Collection::kDesigns), {"sherds/scans", Collection::kObjects}}) {
    std::vector<NamedBytes> files;
    for (const fs::path& path : fs::directory_iterator(data / folder))
      files.push_back({path.filename(), ReadFile(path)});
    std::ranges::sort(files, NaturalLess, &NamedBytes::name);
    AddFiles(context, files, {collection, {.mm_per_px = 0.1}});
  }
}

}  // namespace ostraca
