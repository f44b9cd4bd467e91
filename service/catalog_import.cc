// The part of catalog.h that imports a file.

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <unordered_set>

#include "base/clock.h"
#include "base/table.h"
#include "base/text.h"
#include "service/catalog.h"
#include "service/columns.h"
#include "service/id_column.h"
#include "service/lookup.h"
#include "service/validation.h"
#include "store/curation/catalog.h"
#include "store/transaction.h"

namespace ostraca {
namespace {

constexpr std::size_t kLargestBytes = std::size_t{64} << 20U;
constexpr std::size_t kMaxRows = 1'000'000;

// For each of the file's columns, the name that it is stored under; empty if it is not.
std::vector<std::string> NameColumns(const WholeTable& table) {
  std::vector<std::string> names;
  for (const std::string& heading : table.header) {
    std::string name = names.size() == table.key ? "" : ColumnKey(UnescapeCsvFormula(heading));
    // An export has the archive's own ids under that name.
    if (name == "id") name = "catalog_id";
    if (name.size() > kLongestName)
      Fail(ErrorKind::kBadInput, "has a heading of more than {} bytes", kLongestName);
    if (!name.empty() && std::ranges::count(names, name) > 0)
      Fail(ErrorKind::kBadInput, "has two columns called {}; rename one", name);
    names.push_back(name);
  }
  return names;
}

// Makes every row as long as the header, and says which were longer.
std::set<std::size_t> PadRows(WholeTable& table) {
  if (table.rows.size() > kMaxRows)
    Fail(ErrorKind::kBadInput, "is past the limit of a million rows");
  if (table.header.size() > kMaxCatalogColumns + 1)
    Fail(ErrorKind::kBadInput, "is past the limit of {} columns", kMaxCatalogColumns);
  std::set<std::size_t> too_wide;
  for (TableRow& row : table.rows) {
    if (row.cells.size() > table.header.size()) too_wide.insert(row.number);
    row.cells.resize(table.header.size());
    for (std::string& cell : row.cells) cell = UnescapeCsvFormula(std::move(cell));
  }
  return too_wide;
}

// All that an id cell may hold to name a record.
std::unordered_set<std::string> NamesOfRecords(const Archive& archive, Collection unprefixed) {
  std::unordered_set<std::string> names;
  for (const Collection collection : {Collection::kObjects, Collection::kDesigns}) {
    for (const NameEntry& listed : archive.Ids(collection, {}, Held::kIncluded)) {
      names.insert(fmt::format("{}:{}", NameOf(collection), listed.id));
      if (collection == unprefixed) names.insert(listed.id);
    }
  }
  return names;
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
    return fmt::format("only a design has this id; write design:{}; {}", id,
                       Remedy::kImportDesigns);
  return "nothing has this id";
}

// Designs' ids are often numbers, which a row for a sherd that has not been scanned yet would match
// by chance, so they have to be asked for.
RowOwner FindOwner(const Archive& archive, const std::string& id, Collection unprefixed) {
  PrefixedId named = SplitPrefix(id).value_or(PrefixedId{unprefixed, id});
  const std::vector<Record> found = Candidates(archive, id, named.collection, Held::kIncluded);
  if (!found.empty()) return {found.front().key};
  return {0, named.collection, std::move(named.id)};
}

// Why the rows that name one owner cannot be taken; empty if they can.
std::string FindFault(const std::vector<const TableRow*>& rows,
                      const std::set<std::size_t>& too_wide) {
  for (const TableRow* row : rows) {
    if (too_wide.contains(row->number))
      return "has more cells than the header; a cell may lack its quotes";
    if (std::ranges::max(row->cells, {}, &std::string::size).size() > kLongestCell)
      return fmt::format("has a cell of more than {} bytes", kLongestCell);
    if (row->cells != rows.front()->cells) return fmt::format("row {} says otherwise", row->number);
  }
  return {};
}

class Importer {
 public:
  Importer(Context& context, const ImportRequest& request)
      : context_(context),
        archive_(context.archive()),
        request_(request),
        unprefixed_(request.designs ? Collection::kDesigns : Collection::kObjects) {}

  ImportResult Run() {
    ReadTable();
    Transaction transaction(archive_);
    WriteBatch& edits = transaction.batch();
    import_ = {LastImport(archive_).value_or(CatalogImport()).number + 1,
               NormalText(std::filesystem::path(request_.name).filename().string()), UtcText(),
               CatalogColumns(archive_)};
    AddColumns();
    for (const auto& [owner, rows] : GroupRows()) TakeRows(owner, rows, edits);
    std::ranges::sort(result_.failed, {}, &RowNote::row);
    std::ranges::sort(result_.unmatched, {}, &RowNote::row);
    RefuseWrongFile();
    MarkColumns({request_.open}, context_.options().columns, columns_);
    for (const CatalogColumn& column : columns_) {
      const bool is_withheld = IsWithheld(column, context_.options().columns);
      if (is_withheld) result_.withheld.push_back(column.name);
      if (!is_withheld && column.has_coordinates)
        result_.warnings.push_back(column.name +
                                   " is open to read-only tokens, and seems to hold coordinates");
    }
    if (request_.dry_run || !result_.failed.empty()) return result_;
    // An import that changes nothing is not recorded, so that `undo` reaches the one before it.
    if (!edits.empty()) PutImport(import_, edits);
    PutCatalogColumns(columns_, edits);
    transaction.Commit();
    result_.stored = true;
    return result_;
  }

 private:
  void ReadTable() {
    if (request_.bytes.size() > kLargestBytes)
      Fail(ErrorKind::kBadInput, "is past the limit of {} MiB", kLargestBytes >> 20U);
    const bool is_named = !request_.id_column.empty();
    table_ = ReadWholeTable(request_.bytes,
                            is_named ? std::vector{ColumnKey(request_.id_column)} : IdHeadings(),
                            request_.encoding);
    too_wide_ = PadRows(table_);
    if (!is_named) table_.key = ChooseIdColumn(table_, NamesOfRecords(archive_, unprefixed_));
    result_.id_column = table_.header[table_.key];
    names_ = NameColumns(table_);
    const auto ditto = std::ranges::find_if(
        table_.rows, [](const TableRow& row) { return std::ranges::count(row.cells, "\"") > 0; });
    if (ditto != table_.rows.end())
      result_.warnings.push_back(
          fmt::format("ditto marks, as in row {}, are kept as they are", ditto->number));
  }

  void AddColumns() {
    columns_ = import_.columns_before;
    for (const std::string& name : names_) {
      if (name.empty()) continue;
      result_.columns.push_back(name);
      if (std::ranges::count(columns_, name, &CatalogColumn::name) == 0) columns_.push_back({name});
    }
    if (result_.columns.size() + 1 < names_.size())
      result_.warnings.emplace_back("columns without a heading were passed over");
  }

  [[nodiscard]] std::string IdIn(const TableRow& row) const {
    return row.cells[table_.key].substr(0, 2000);
  }

  std::map<RowOwner, std::vector<const TableRow*>> GroupRows() {
    std::map<RowOwner, std::vector<const TableRow*>> groups;
    for (const TableRow& row : table_.rows) {
      context_.task().ThrowIfCancelled();
      if (IdIn(row).empty()) {
        result_.unmatched.push_back({row.number, "", "has no id"});
      } else {
        groups[FindOwner(archive_, IdIn(row), unprefixed_)].push_back(&row);
      }
    }
    return groups;
  }

  void TakeRows(const RowOwner& owner, const std::vector<const TableRow*>& rows,
                WriteBatch& edits) {
    context_.task().ThrowIfCancelled();
    const TableRow& row = *rows.front();
    const std::string fault = FindFault(rows, too_wide_);
    if (owner.key == 0) {
      const std::string why =
          WhyUnmatched(archive_, IdIn(row)) + (fault.empty() ? "" : "; it is not kept: " + fault);
      for (const TableRow* each : rows) result_.unmatched.push_back({each->number, IdIn(row), why});
    } else if (!fault.empty()) {
      result_.failed.push_back({row.number, IdIn(row), fault});
    }
    if (!fault.empty()) return;
    ++(owner.key == 0 ? result_.waiting : result_.matched);
    OwnedRow changes{owner};
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (names_[i].empty()) continue;
      changes.fields[names_[i]] = row.cells[i];
      bool& has_coordinates =
          std::ranges::find(columns_, names_[i], &CatalogColumn::name)->has_coordinates;
      has_coordinates = has_coordinates || HasCoordinates(names_[i], row.cells[i]);
    }
    if (ChangeRow(archive_, changes, import_.number, edits) && owner.key != 0) ++result_.changed;
  }

  // A file that matches nothing is the wrong one, or its ids are in another form; unless there is
  // nothing yet to match.
  void RefuseWrongFile() const {
    if (result_.matched > 0 || !result_.failed.empty()) return;
    if (result_.waiting > 0 && (request_.ahead || archive_.ListKeysFrom(0, 1).empty())) return;
    if (result_.unmatched.empty()) Fail(ErrorKind::kBadInput, "has no rows below its header");
    const RowNote& first = result_.unmatched.front();
    Fail(ErrorKind::kBadInput,
         "nothing was stored, since no id under \"{:.100}\" matches (row {}, \"{:.100}\": {}); {}",
         result_.id_column, first.row, first.id, first.message, Remedy::kImportAhead);
  }

  Context& context_;
  Archive& archive_;
  const ImportRequest& request_;
  Collection unprefixed_;
  WholeTable table_;
  std::set<std::size_t> too_wide_;
  std::vector<std::string> names_;
  CatalogImport import_;
  std::vector<CatalogColumn> columns_;
  ImportResult result_;
};

}  // namespace

ImportResult ImportCatalog(Context& context, const ImportRequest& request) {
  try {
    return Importer(context, request).Run();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kBadInput) throw;
    Fail(error.kind(), "{}: {}", request.name, error.what());
  }
}

UndoResult UndoImport(Context& context, const Empty& /*request*/) {
  const auto lock = context.archive().LockForWrite();
  const CatalogImport last = LastImport(context.archive()).value_or(CatalogImport());
  return {last.name, last.at, UndoLastImport(context.archive())};
}

}  // namespace ostraca
