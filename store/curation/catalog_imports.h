#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "store/curation/catalog.h"

namespace ostraca {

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

void PutImport(const CatalogImport& import, WriteBatch& edits);

// Sets these fields for an import, where an empty value erases. False if that changes nothing.
bool ChangeRow(const Archive& archive, const OwnedRow& changes, std::uint64_t import,
               WriteBatch& edits);

// Gives a record the row that waits for its id, unless it has fields already.
void JoinWaitingRow(const Archive& archive, const Record& record, WriteBatch& edits);

// Erases a record's fields, and their undo log.
void PurgeRow(const Archive& archive, std::uint64_t key, WriteBatch& edits);

}  // namespace ostraca
