// The part of catalog.h that takes a file in.

#include <algorithm>
#include <map>

#include "base/table.h"
#include "features/read/table.h"
#include "service/curation/catalog.h"

namespace ostraca {
namespace {

constexpr std::size_t kLargestBytes = std::size_t{64} << 20U;
constexpr std::size_t kMostRows = 1'000'000;
constexpr std::size_t kMostColumns = 200;
constexpr std::size_t kLongestName = 200;
constexpr std::size_t kLongestCell = 32'767;  // As in Excel.

// For each of the file's columns, the name that it is stored under; empty if it is not.
std::vector<std::string> ColumnsOf(const WholeTable& table) {
  std::vector<std::string> names;
  for (const std::string& heading : table.header) {
    std::string name = names.size() == table.key ? "" : ColumnKey(Unguarded(heading));
    // An export has the archive's own ids under that name.
    if (name == "id") name = "catalog_id";
    if (name.size() > kLongestName)
      Fail(ErrorKind::kBadInput, "has a heading of more than {} bytes", kLongestName);
    if (!name.empty() && std::ranges::count(names, name) > 0)
      Fail(ErrorKind::kBadInput, "has two columns called {}; rename one", name);
    if (names.size() > kMostColumns)
      Fail(ErrorKind::kBadInput, "is past the limit of {} columns", kMostColumns);
    names.push_back(name);
  }
  return names;
}

WholeTable TableIn(const ImportRequest& request) {
  if (request.bytes.size() > kLargestBytes)
    Fail(ErrorKind::kBadInput, "is past the limit of {} MiB", kLargestBytes >> 20U);
  if (!request.id_column.empty())
    return ReadWholeTable(request.bytes, {ColumnKey(request.id_column)});
  return ReadWholeTable(request.bytes, {"id", "object_id", "sherd_id", "scan_id"});
}

std::string WhyUnmatched(const Archive& archive, const std::string& id) {
  const bool is_number = id.find_first_not_of("0123456789") == std::string::npos;
  for (std::string padded = "0" + id; is_number && padded.size() <= 15; padded.insert(0, "0")) {
    if (archive.Find(Collection::kObjects, padded))
      return fmt::format("no such id, but there is {}: save that column as text", padded);
  }
  const std::optional<Record> first = archive.Find(Collection::kObjects, id + "-1");
  if (first && first->current.place) return "is a tray; give each of its sherds a row";
  if (archive.Find(Collection::kDesigns, id))
    return fmt::format("only a design has this id; write design:{}, or use --designs", id);
  return "nothing has this id";
}

// The rows that name each record. Designs' ids are often numbers, which a row for a sherd that has
// not been scanned yet would match by chance, so they have to be asked for.
std::map<std::uint64_t, std::vector<TableRow>> Joined(const Service& service, WholeTable& table,
                                                      bool designs, ImportResult& result) {
  if (table.rows.size() > kMostRows)
    Fail(ErrorKind::kBadInput, "is past the limit of a million rows");
  std::map<std::uint64_t, std::vector<TableRow>> rows;
  const Archive& archive = service.archive();
  for (TableRow& row : table.rows) {
    service.job().ThrowIfCancelled();
    const bool is_too_wide = row.cells.size() > table.header.size();
    row.cells.resize(table.header.size());
    for (std::string& cell : row.cells) cell = Unguarded(std::move(cell));
    const std::string id = row.cells[table.key].substr(0, 2000);
    const Collection named = SplitPrefix(id).value_or(PrefixedId{Collection::kObjects}).collection;
    const std::vector<Record> found =
        Candidates(archive, id, designs ? Collection::kDesigns : named, Held::kToo);
    if (found.empty()) {
      result.unmatched.push_back(
          {row.number, id, id.empty() ? "has no id" : WhyUnmatched(archive, id)});
    } else if (is_too_wide) {
      result.failed.push_back(
          {row.number, id, "has more cells than the header; a cell may lack its quotes"});
    } else if (std::ranges::max(row.cells, {}, &std::string::size).size() > kLongestCell) {
      result.failed.push_back(
          {row.number, id, fmt::format("has a cell of more than {} bytes", kLongestCell)});
    } else {
      rows[found.front().key].push_back(std::move(row));
    }
  }
  return rows;
}

ImportResult Import(Service& service, const ImportRequest& request) {
  WholeTable table = TableIn(request);
  const std::vector<std::string> names = ColumnsOf(table);
  ImportResult result;
  Archive& archive = service.archive();
  const auto joined = Joined(service, table, request.designs, result);
  const auto turn = archive.Turn();
  std::vector<CatalogColumn> columns = CatalogColumns(archive);
  for (const std::string& name : names) {
    if (name.empty()) continue;
    result.columns.push_back(name);
    if (std::ranges::count(columns, name, &CatalogColumn::name) == 0) columns.push_back({name});
  }
  if (result.columns.size() + 1 < names.size())
    result.warnings.emplace_back("columns without a heading were passed over");

  std::vector<Edit> edits;
  for (const auto& [key, rows] : joined) {
    service.job().ThrowIfCancelled();
    if (!archive.Find(key, Held::kToo)) continue;
    const TableRow& row = rows.front();
    const auto differs = [&](const TableRow& other) { return other.cells != row.cells; };
    if (const auto other = std::ranges::find_if(rows, differs); other != rows.end()) {
      result.failed.push_back(
          {row.number, row.cells[table.key],
           fmt::format("row {} says otherwise; neither was taken", other->number)});
      continue;
    }
    ++result.matched;
    const CatalogEntry before = CatalogEntryOf(archive, key);
    CatalogEntry entry = before;
    for (std::size_t i = 0; i < names.size(); ++i) {
      entry.erase(names[i]);
      if (names[i].empty() || row.cells[i].empty()) continue;
      entry[names[i]] = row.cells[i];
      if (HasCoordinates(names[i], row.cells[i]))
        std::ranges::find(columns, names[i], &CatalogColumn::name)->has_coordinates = true;
    }
    if (entry == before) continue;
    ++result.changed;
    PutCatalogEntry(archive, key, entry, edits);
  }
  std::ranges::sort(result.failed, {}, &RowNote::row);
  for (const CatalogColumn& column : columns) {
    if (IsWithheld(column, service.options().columns)) result.withheld.push_back(column.name);
  }
  // A file that matches nothing is the wrong one, and leaves no columns behind.
  if (result.matched > 0) PutCatalogColumns(columns, edits);
  if (!request.dry_run) archive.database().Commit(edits);
  return result;
}

}  // namespace

ImportResult ImportCatalog(Service& service, const ImportRequest& request) {
  try {
    return Import(service, request);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kBadInput) throw;
    Fail(error.kind(), "{}: {}", request.name, error.what());
  }
}

}  // namespace ostraca
