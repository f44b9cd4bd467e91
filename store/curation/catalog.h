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

// These append to `edits`; hold the write lock until they are committed. An empty entry erases.
void PutCatalogColumns(const std::vector<CatalogColumn>& columns, WriteBatch& edits);
// The same, and invalidates earlier answers; see Archive::VisibilityEpoch.
void PutCatalogVisibility(const std::vector<CatalogColumn>& columns, WriteBatch& edits);
void PutCatalogEntry(const Archive& archive, std::uint64_t key, const CatalogEntry& entry,
                     WriteBatch& edits);

}  // namespace ostraca
