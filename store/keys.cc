#include "store/keys.h"

#include <fmt/core.h>

namespace ostraca::keys {

std::string Number(std::uint64_t number) { return fmt::format("{:012}", number); }
std::uint64_t ToNumber(std::string_view text) { return std::stoull(std::string(text)); }

std::string OfRecord(std::uint64_t key) { return "record/" + Number(key); }
std::string OfPattern(std::uint64_t serial) { return Number(serial) + "/pattern"; }
std::string OfTracing(std::uint64_t serial) { return Number(serial) + "/tracing"; }
std::string OfIndex(Collection collection) { return fmt::format("index/{}", NameOf(collection)); }

std::string Ids(Collection collection) { return fmt::format("id/{}/", NameOf(collection)); }

std::string WithContent(Collection collection, const Original& original) {
  return fmt::format("content/{}/{}/", NameOf(collection), original.Fingerprint());
}

std::string UsersOf(const std::string& sha256) { return fmt::format("file/{}/", sha256); }

std::string Searchable(Collection collection) {
  return fmt::format("searchable/{}/", NameOf(collection));
}

std::string Searchable(Collection collection, std::string_view stamp) {
  return fmt::format("{}{}/", Searchable(collection), stamp);
}

std::vector<std::string> LeadingTo(const Record& record) {
  std::vector<std::string> keys{
      Ids(record.collection) + record.id,
      WithContent(record.collection, record.current.original) + Number(record.key)};
  for (const StoredFile& file : FilesOf(record)) {
    keys.push_back(UsersOf(file.sha256) + Number(record.key));
  }
  if (record.findings.kind != Kind::kRelief) {
    keys.push_back(Searchable(record.collection, record.stamp) + Number(record.serial));
  }
  return keys;
}

std::vector<StoredFile> FilesOf(const Record& record) {
  std::vector<Version> versions = record.earlier;
  versions.push_back(record.current);
  std::vector<StoredFile> files;
  for (const Version& version : versions) {
    const Original& original = version.original;
    files.push_back(original.file);
    files.insert(files.end(), original.companions.begin(), original.companions.end());
  }
  return files;
}

}  // namespace ostraca::keys
