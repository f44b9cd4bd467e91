#include "store/disk/keys.h"

#include <fmt/core.h>

#include <utility>

namespace ostraca::keys {

std::string Number(std::uint64_t number) { return fmt::format("{:012}", number); }
std::uint64_t ToNumber(std::string_view text) { return std::stoull(std::string(text)); }

std::string Numbered(std::string_view prefix, std::uint64_t number) {
  return std::string(prefix) + Number(number);
}

std::uint64_t NumberAt(const Database& database, std::string_view key) {
  return ToNumber(database.Get(key).value_or("0"));
}

std::vector<std::uint64_t> NumbersAfter(const Database& database, std::string_view prefix) {
  std::vector<std::uint64_t> numbers;
  database.ForEach(ColumnFamily::kRecords, prefix,
                   [&](auto number, auto /*value*/) { numbers.push_back(ToNumber(number)); });
  return numbers;
}

std::string HashedKey(std::string_view prefix, std::string_view text) {
  return std::string(prefix) + Sha256(AsBytes(text));
}

std::string_view OfKind(Kind kind) {
  return std::array{"object", "relief", "design"}.at(static_cast<std::size_t>(kind));
}

std::string OfFeatures(std::uint64_t serial, std::string_view what) {
  return fmt::format("{}/{}", Number(serial), what);
}

std::string OfPage(std::uint64_t serial, std::string_view what, std::size_t page) {
  return fmt::format("{}/{}", OfFeatures(serial, what), Number(page));
}

std::string OfEdges(std::uint64_t serial) { return Numbered("edge/", serial) + "/"; }

std::string Ids(Collection collection) { return fmt::format("id/{}/", NameOf(collection)); }

std::string WithContent(Collection collection, const Original& original) {
  return fmt::format("content/{}/{}/", NameOf(collection), original.Fingerprint());
}

std::string UsersOf(const std::string& sha256) { return fmt::format("file/{}/", sha256); }

std::string SearchablePrefix(Kind kind) { return fmt::format("{}{}/", kSearchable, OfKind(kind)); }

std::string SearchablePrefix(Kind kind, std::string_view stamp) {
  return fmt::format("{}{}/", SearchablePrefix(kind), stamp);
}

std::vector<std::string> SecondaryKeys(const Record& record) {
  std::vector<std::string> keys{
      Ids(record.collection) + record.id,
      WithContent(record.collection, record.current.original) + Number(record.key),
      record.held ? Numbered(kHeld, record.key)
                  : SearchablePrefix(record.findings.kind, record.stamp) + Number(record.serial)};
  for (const StoredFile& file : FilesOf(record))
    keys.push_back(UsersOf(file.sha256) + Number(record.key));
  return keys;
}

std::vector<StoredFile> FilesOf(const Record& record) {
  std::vector<StoredFile> files;
  for (const Version& version : record.Versions()) {
    const Original& original = version.original;
    files.push_back(original.file);
    files.insert(files.end(), original.companions.begin(), original.companions.end());
  }
  return files;
}

Edit Put(std::string_view key, std::string value) {
  return {ColumnFamily::kRecords, std::string(key), std::move(value)};
}

Edit Erase(std::string_view key) { return {ColumnFamily::kRecords, std::string(key)}; }

}  // namespace ostraca::keys
