#include "service/bag/originals.h"

#include <algorithm>

#include "base/text.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

// As a path from the original's folder, with any `..` at its start.
fs::path ToRelative(std::string name) {
  std::ranges::replace(name, '\\', '/');
  return fs::path(name).relative_path().lexically_normal();
}

std::ptrdiff_t CountStepsUp(const StoredFile& file) {
  const fs::path path = ToRelative(file.name);
  return std::count(path.begin(), path.end(), "..");
}

}  // namespace

std::string OriginalsLayout::Claim(const std::string& wanted) {
  const fs::path path(wanted);
  std::string claimed = wanted;
  for (int number = 2; !claimed_.insert(CaseFold(claimed)).second; ++number)
    claimed = path.parent_path() / fmt::format("{}-{}", number, path.filename().string());
  return claimed;
}

std::vector<BagFile> OriginalsLayout::Place(const Record& record,
                                            const std::vector<StoredFile>& companions) {
  std::vector<StoredFile> files{record.current.original.file};
  files.insert(files.end(), companions.begin(), companions.end());
  std::string identity = record.current.added_as;
  for (const StoredFile& file : files) identity += file.sha256 + file.name;
  std::vector<BagFile>& rows = placed_[identity];
  if (!rows.empty()) return rows;

  const fs::path top = Claim(fmt::format("originals/{}s/{}", NameOf(record.collection),
                                         PortableName(record.current.added_as)));
  // A companion such as ../textures/a.jpg needs the original to lie that deep.
  constexpr std::ptrdiff_t kDeepest = 8;
  fs::path folder = top;
  for (std::ptrdiff_t i =
           std::min(kDeepest, CountStepsUp(std::ranges::max(files, {}, CountStepsUp)));
       i > 0; --i)
    folder /= "_";
  for (const StoredFile& file : files) {
    fs::path path = folder;
    for (const fs::path& part : ToRelative(file.name))
      path = part == ".." && path != top ? path.parent_path() : path / PortableName(part);
    rows.push_back(
        {.path = Claim(path), .name = file.name, .sha256 = file.sha256, .bytes = file.bytes});
    entries_.push_back(
        {"data/" + rows.back().path, {}, archive_.PathOf(file), file.sha256, file.bytes});
  }
  return rows;
}

}  // namespace ostraca
