#include "store/curation/catalog.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "store/disk/documents.h"
#include "store/disk/keys.h"

namespace ostraca {
namespace {

constexpr std::string_view kColumns = "columns";
constexpr std::string_view kCatalog = "catalog/";
constexpr std::string_view kImport = "import/";
constexpr std::string_view kWaiting = "waiting/";
constexpr std::string_view kOverwritten = "overwritten/";

std::string FieldPrefix(const std::string& column, const std::string& value) {
  constexpr std::size_t kLength = 38;  // Half of the digest, since there is a key for each cell.
  return keys::HashedKey("field/", column + "=" + CaseFold(value)).substr(0, kLength) + "/";
}

// An empty entry erases.
void PutCatalogEntry(const Archive& archive, std::uint64_t key, const CatalogEntry& entry,
                     WriteBatch& edits) {
  for (const auto& [column, value] : LoadCatalogEntry(archive, key))
    edits.push_back(keys::Erase(keys::Numbered(FieldPrefix(column, value), key)));
  for (const auto& [column, value] : entry)
    edits.push_back(keys::Put(keys::Numbered(FieldPrefix(column, value), key)));
  const std::string own = keys::Numbered(kCatalog, key);
  edits.push_back(entry.empty() ? keys::Erase(own) : PutDocument(own, entry));
}

std::string KeyOf(std::string_view prefix, const RowOwner& owner) {
  return owner.key != 0 ? keys::Numbered(prefix, owner.key)
                        : keys::HashedKey(prefix, keys::Ids(owner.collection) + owner.id);
}

// The prefix of a row's undo log, which an import's number follows.
std::string UndoPrefix(const RowOwner& owner) { return KeyOf(kOverwritten, owner) + "/"; }

// Returns the previous values of the fields that changed.
CatalogEntry SetFields(const Archive& archive, const OwnedRow& changes, WriteBatch& edits) {
  const RowOwner& owner = changes.owner;
  const std::string waiting = KeyOf(kWaiting, owner);
  CatalogEntry fields =
      owner.key != 0
          ? LoadCatalogEntry(archive, owner.key)
          : LoadDocument<OwnedRow>(archive.database(), waiting).value_or(OwnedRow()).fields;
  CatalogEntry before;
  for (const auto& [column, value] : changes.fields) {
    if (fields[column] != value) before[column] = std::exchange(fields[column], value);
  }
  std::erase_if(fields, [](const auto& field) { return field.second.empty(); });
  if (before.empty()) return before;
  if (owner.key != 0) {
    PutCatalogEntry(archive, owner.key, fields, edits);
  } else {
    edits.push_back(fields.empty() ? keys::Erase(waiting)
                                   : PutDocument(waiting, OwnedRow{owner, fields}));
  }
  return before;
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

std::vector<OwnedRow> ListWaitingRows(const Archive& archive) {
  return LoadDocuments<OwnedRow>(archive.database(), kWaiting);
}

std::size_t CountWaitingRows(const Archive& archive) {
  return archive.database().Keys(ColumnFamily::kRecords, kWaiting).size();
}

std::optional<CatalogImport> LastImport(const Archive& archive) {
  const std::vector<std::uint64_t> numbers = keys::NumbersAfter(archive.database(), kImport);
  if (numbers.empty()) return std::nullopt;
  return LoadDocument<CatalogImport>(archive.database(), keys::Numbered(kImport, numbers.back()));
}

std::size_t UndoLastImport(Archive& archive) {
  const auto lock = archive.LockForWrite();
  const std::optional<CatalogImport> last = LastImport(archive);
  if (!last) Fail(ErrorKind::kNotFound, "there is no import to undo");
  WriteBatch edits{keys::Erase(keys::Numbered(kImport, last->number))};
  std::size_t rows = 0;
  const std::string suffix = keys::Numbered("/", last->number);
  archive.database().ForEach(
      ColumnFamily::kRecords, kOverwritten, [&](std::string_view rest, auto text) {
        if (!rest.ends_with(suffix)) return;
        SetFields(archive, Json::parse(text).template get<OwnedRow>(), edits);
        edits.push_back(keys::Erase(std::string(kOverwritten).append(rest)));
        ++rows;
      });
  PutCatalogColumns(KeepWithheld(last->columns_before, archive), edits);
  archive.database().Commit(edits);
  return rows;
}

void PutImport(const CatalogImport& import, WriteBatch& edits) {
  edits.push_back(PutDocument(keys::Numbered(kImport, import.number), import));
}

bool ChangeRow(const Archive& archive, const OwnedRow& changes, std::uint64_t import,
               WriteBatch& edits) {
  const OwnedRow before{changes.owner, SetFields(archive, changes, edits)};
  if (before.fields.empty()) return false;
  edits.push_back(PutDocument(keys::Numbered(UndoPrefix(before.owner), import), before));
  return true;
}

void JoinWaitingRow(const Archive& archive, const Record& record, WriteBatch& edits) {
  const RowOwner by_id{0, record.collection, record.id};
  const RowOwner by_key{record.key};
  const auto row = LoadDocument<OwnedRow>(archive.database(), KeyOf(kWaiting, by_id));
  if (!LoadCatalogEntry(archive, record.key).empty()) return;
  if (row) {
    PutCatalogEntry(archive, record.key, row->fields, edits);
    edits.push_back(keys::Erase(KeyOf(kWaiting, by_id)));
  }
  for (const std::uint64_t import : keys::NumbersAfter(archive.database(), UndoPrefix(by_id))) {
    const std::string key = keys::Numbered(UndoPrefix(by_id), import);
    const OwnedRow before{by_key, LoadDocument<OwnedRow>(archive.database(), key).value().fields};
    edits.push_back(keys::Erase(key));
    edits.push_back(PutDocument(keys::Numbered(UndoPrefix(by_key), import), before));
  }
}

void PurgeRow(const Archive& archive, std::uint64_t key, WriteBatch& edits) {
  PutCatalogEntry(archive, key, {}, edits);
  for (const std::uint64_t import : keys::NumbersAfter(archive.database(), UndoPrefix({key})))
    edits.push_back(keys::Erase(keys::Numbered(UndoPrefix({key}), import)));
}

}  // namespace ostraca
