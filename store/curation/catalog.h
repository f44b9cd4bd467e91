#pragma once

// What a museum's catalogue says of each record. It is kept by key, so it follows a rename.

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/fields.h"
#include "store/archive.h"

namespace ostraca {

// By column; see ColumnKey. No value is empty.
using CatalogEntry = std::map<std::string, std::string>;

struct CatalogColumn {
  std::string name;
  bool has_coordinates = false;  // Some imported value looks like map coordinates.
  std::optional<bool> is_open;   // Visible to read-only tokens. Unset until an editor decides.
  OSTRACA_FIELDS(name, has_coordinates, is_open)
};

// In the order in which they were first imported.
[[nodiscard]] std::vector<CatalogColumn> CatalogColumns(const Archive& archive);
// Earlier `columns`, with those closed that `archive` withholds now: going back never opens one.
[[nodiscard]] std::vector<CatalogColumn> KeepWithheld(std::vector<CatalogColumn> columns,
                                                      const Archive& archive);
[[nodiscard]] CatalogEntry LoadCatalogEntry(const Archive& archive, std::uint64_t key);
// Includes records on hold.
void ForEachCatalogEntry(const Archive& archive,
                         const std::function<void(std::uint64_t, const CatalogEntry&)>& visit);
// The keys of the records that have this value in a column, ignoring case.
[[nodiscard]] std::set<std::uint64_t> FindKeysByField(const Archive& archive,
                                                      const std::string& column,
                                                      const std::string& value);

// The bookkeeping of catalogue imports: rows whose scans have not arrived yet, and an undo log of
// the values that each import overwrote.

// A row belongs to the record with `key`; or, if that is 0, waits for one with this id.
struct RowOwner {
  std::uint64_t key = 0;
  Collection collection = Collection::kObjects;
  std::string id;
  OSTRACA_FIELDS(key, collection, id)
  auto operator<=>(const RowOwner&) const = default;
};

struct OwnedRow {
  RowOwner owner;
  CatalogEntry fields;
  OSTRACA_FIELDS(owner, fields)
};

struct CatalogImport {
  std::uint64_t number = 0;
  std::string name;  // Of its file.
  std::string at;
  std::vector<CatalogColumn> columns_before;
  OSTRACA_FIELDS(number, name, at, columns_before)
};

[[nodiscard]] std::vector<OwnedRow> ListWaitingRows(const Archive& archive);
[[nodiscard]] std::size_t CountWaitingRows(const Archive& archive);

// The last that has not been undone.
[[nodiscard]] std::optional<CatalogImport> LastImport(const Archive& archive);

// Undoes the last import, in one commit. Returns the number of rows that changed.
std::size_t UndoLastImport(Archive& archive);

// The rest append to `edits`; hold the write lock until they are committed.

void PutCatalogColumns(const std::vector<CatalogColumn>& columns, WriteBatch& edits);
// The same, and invalidates earlier answers; see Archive::VisibilityEpoch.
void PutCatalogVisibility(const std::vector<CatalogColumn>& columns, WriteBatch& edits);

void PutImport(const CatalogImport& import, WriteBatch& edits);

// Sets these fields for an import, where an empty value erases. False if that changes nothing.
bool ChangeRow(const Archive& archive, const OwnedRow& changes, std::uint64_t import,
               WriteBatch& edits);

// Gives a record the row that waits for its id, unless it has fields already.
void JoinWaitingRow(const Archive& archive, const Record& record, WriteBatch& edits);

// Erases a record's fields, and their undo log.
void PurgeRow(const Archive& archive, std::uint64_t key, WriteBatch& edits);

}  // namespace ostraca
