#include "store/curation/catalog.h"

#include <algorithm>

#include "base/text.h"
#include "store/disk/documents.h"
#include "store/disk/keys.h"

namespace ostraca {
namespace {

constexpr std::string_view kColumns = "columns";
constexpr std::string_view kCatalog = "catalog/";

std::string FieldPrefix(const std::string& column, const std::string& value) {
  constexpr std::size_t kLength = 38;  // Half of the digest, since there is a key for each cell.
  return keys::HashedKey("field/", column + "=" + CaseFold(value)).substr(0, kLength) + "/";
}

}  // namespace

std::vector<CatalogColumn> CatalogColumns(const Archive& archive) {
  return LoadDocument<std::vector<CatalogColumn>>(archive.database(), kColumns)
      .value_or(std::vector<CatalogColumn>());
}

std::vector<CatalogColumn> KeepWithheld(std::vector<CatalogColumn> columns,
                                        const Archive& archive) {
  for (const CatalogColumn& now : CatalogColumns(archive)) {
    const auto column = std::ranges::find(columns, now.name, &CatalogColumn::name);
    if (column != columns.end() && now.is_open == false) column->is_open = false;
  }
  return columns;
}

CatalogEntry LoadCatalogEntry(const Archive& archive, std::uint64_t key) {
  return LoadDocument<CatalogEntry>(archive.database(), keys::Numbered(kCatalog, key))
      .value_or(CatalogEntry());
}

void ForEachCatalogEntry(const Archive& archive,
                         const std::function<void(std::uint64_t, const CatalogEntry&)>& visit) {
  archive.database().ForEach(ColumnFamily::kRecords, kCatalog, [&](auto key, auto text) {
    visit(keys::ToNumber(key), Json::parse(text).template get<CatalogEntry>());
  });
}

std::set<std::uint64_t> FindKeysByField(const Archive& archive, const std::string& column,
                                        const std::string& value) {
  const std::vector<std::uint64_t> found =
      keys::NumbersAfter(archive.database(), FieldPrefix(column, value));
  return {found.begin(), found.end()};
}

void PutCatalogColumns(const std::vector<CatalogColumn>& columns, WriteBatch& edits) {
  edits.push_back(PutDocument(kColumns, columns));
}

void PutCatalogVisibility(const std::vector<CatalogColumn>& columns, WriteBatch& edits) {
  PutCatalogColumns(columns, edits);
  edits.push_back(keys::Put(keys::kVisibilityEpoch, RandomToken()));
}

void PutCatalogEntry(const Archive& archive, std::uint64_t key, const CatalogEntry& entry,
                     WriteBatch& edits) {
  for (const auto& [column, value] : LoadCatalogEntry(archive, key))
    edits.push_back(keys::Erase(keys::Numbered(FieldPrefix(column, value), key)));
  for (const auto& [column, value] : entry)
    edits.push_back(keys::Put(keys::Numbered(FieldPrefix(column, value), key)));
  const std::string own = keys::Numbered(kCatalog, key);
  edits.push_back(entry.empty() ? keys::Erase(own) : PutDocument(own, entry));
}

}  // namespace ostraca
