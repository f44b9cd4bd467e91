#pragma once

// The museum's catalogue: importing, exporting and filtering by it.

#include <set>

#include "base/table.h"
#include "service/context.h"
#include "store/curation/catalog.h"

namespace ostraca {

struct ImportRequest {
  std::string name = "the catalogue";
  Bytes bytes;
  std::string id_column;  // If it is not called `id` or the like.
  bool designs = false;   // Its ids are designs', even without `design:`.
  bool dry_run = false;
  std::vector<std::string> open;  // Columns that read-only tokens may see from now on.
  bool ahead = false;    // Its scans have not arrived, so it is no fault that no row matches.
  std::string encoding;  // If it is not UTF-8; such as windows-1252.
  OSTRACA_FIELDS(name, bytes, id_column, designs, dry_run, open, ahead, encoding)
};

struct RowNote {
  std::size_t row = 0;
  std::string id;
  std::string message;
  Notice notice = SplitRemedy(message);
  OSTRACA_FIELDS(row, id, message, notice)
};

struct ImportResult {
  bool stored = false;  // All of it, or none: not if any row failed, or in a dry run.
  std::string id_column;
  std::size_t matched = 0;
  std::size_t changed = 0;
  std::size_t waiting = 0;  // Unmatched rows that are kept for their scans.
  std::vector<std::string> columns;
  std::vector<std::string> withheld;  // From read-only tokens.
  std::vector<RowNote> unmatched;
  std::vector<RowNote> failed;
  std::vector<std::string> warnings;
  OSTRACA_FIELDS(stored, id_column, matched, changed, waiting, columns, withheld, unmatched, failed,
                 warnings)
};

struct UndoResult {
  std::string name;  // Of the file whose import was undone.
  std::string at;
  std::size_t changed = 0;
  OSTRACA_FIELDS(name, at, changed)
};

struct CatalogRequest {
  std::vector<std::string> where;
  std::size_t offset = 0;
  std::optional<std::size_t> limit;
  bool waiting = false;  // The rows that wait for their scans, instead of the others. For editors.
  OSTRACA_FIELDS(where, offset, limit, waiting)
};

struct CatalogRow {
  std::string id;  // With `design:` before a design's.
  CatalogEntry fields;
  OSTRACA_FIELDS(id, fields)
};

struct CatalogResult {
  std::vector<std::string> columns;
  std::vector<CatalogRow> rows;
  std::size_t total = 0;
  std::optional<std::size_t> next;
  OSTRACA_FIELDS(columns, rows, total, next)
};

// In one commit. The file's columns take the place of what was there, and others stay.
ImportResult ImportCatalog(Context& context, const ImportRequest& request);
// Takes back the last import that has not been undone.
UndoResult UndoImport(Context& context, const Empty& request);

// A row for each object, and for each design that has any fields.
[[nodiscard]] CatalogResult ListCatalog(const Context& context, const CatalogRequest& request);
[[nodiscard]] NamedBytes ExportCatalog(const Context& context, const CatalogRequest& request);

// The columns that the caller may see, and those of a record's fields.
[[nodiscard]] std::vector<std::string> VisibleColumns(const Context& context);
[[nodiscard]] CatalogEntry VisibleFields(const Archive& archive, std::uint64_t key,
                                         const std::vector<std::string>& columns);

// Gives a table the catalogue's columns that the caller may see, each headed PREFIXcatalog.NAME.
class CatalogAppender {
 public:
  CatalogAppender(const Context& context, const std::string& prefix, Table& table);

  // Appends a record's fields to a row. They are empty for the key 0.
  void Append(std::uint64_t key, std::vector<Cell>& row) const;

 private:
  const Archive& archive_;
  std::vector<std::string> columns_;
};

// What the catalogue's files call a record: its id, with a prefix if it is a design's or looks so.
[[nodiscard]] std::string CatalogName(Collection collection, const std::string& id);

// As `catalog import` reads it.
[[nodiscard]] Table MakeCatalogTable(CatalogResult catalog);

// Which of them a heading stands for. One that is withheld is refused as one that is unknown, since
// guessing its values would reveal them.
[[nodiscard]] std::string VisibleColumn(const std::vector<std::string>& columns,
                                        const std::string& heading);

// The keys of the records that meet conditions such as `site=9TF2`: for each column, any of its
// values. None if there are no conditions.
[[nodiscard]] std::optional<std::set<std::uint64_t>> FilterByCatalog(
    const Context& context, const std::vector<std::string>& where);

inline constexpr OperationId<CatalogRequest, CatalogResult> kCatalog{"catalog"};
inline constexpr OperationId<CatalogRequest, NamedBytes> kExportCatalog{"export_catalog"};
inline constexpr OperationId<ImportRequest, ImportResult> kImportCatalog{"import_catalog"};
inline constexpr OperationId<Empty, UndoResult> kUndoImport{"undo_import"};

}  // namespace ostraca
