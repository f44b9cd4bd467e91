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
  bool has_coordinates = false;  // Some value that it has been given looks like a place on a map.
  std::optional<bool> is_open;   // To read-only tokens. None until an editor has said.
  OSTRACA_FIELDS(name, has_coordinates, is_open)
};

// In the order in which they were first imported.
[[nodiscard]] std::vector<CatalogColumn> CatalogColumns(const Archive& archive);
[[nodiscard]] CatalogEntry CatalogEntryOf(const Archive& archive, std::uint64_t key);
// Those of held records too.
void ForEachCatalogEntry(const Archive& archive,
                         const std::function<void(std::uint64_t, const CatalogEntry&)>& visit);
// The keys of the records that have this value in a column, in any case of letters.
[[nodiscard]] std::set<std::uint64_t> KeysWhere(const Archive& archive, const std::string& column,
                                                const std::string& value);

// These only add to a commit that is being prepared, in one turn. An empty entry erases.
void PutCatalogColumns(const std::vector<CatalogColumn>& columns, WriteBatch& edits);
// The same, and answers that were made before are no longer handed out.
void PutCatalogVisibility(const std::vector<CatalogColumn>& columns, WriteBatch& edits);
void PutCatalogEntry(const Archive& archive, std::uint64_t key, const CatalogEntry& entry,
                     WriteBatch& edits);

}  // namespace ostraca
