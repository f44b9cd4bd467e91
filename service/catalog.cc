#include "service/catalog.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "io/table.h"
#include "service/columns.h"
#include "service/lookup.h"
#include "store/curation/holds.h"
#include "store/curation/regions.h"

namespace ostraca {
namespace {

CatalogResult ListWaiting(const Context& context, const CatalogRequest& request) {
  if (context.caller().role == Role::kRead)
    Fail(ErrorKind::kForbidden, "only editors see the rows that wait for their scans");
  if (!request.where.empty()) Fail(ErrorKind::kUsage, "waiting rows cannot be filtered");
  CatalogResult result{.columns = VisibleColumns(context)};
  for (auto& [owner, fields] : ListWaitingRows(context.archive())) {
    if (IsOnHold(context.archive(), owner.collection, owner.id)) continue;
    result.rows.push_back({CatalogName(owner.collection, owner.id), std::move(fields)});
  }
  std::ranges::sort(result.rows, NaturalLess, &CatalogRow::id);
  CutPage(result.rows, request, result);
  return result;
}

}  // namespace

std::vector<std::string> VisibleColumns(const Context& context) {
  std::vector<std::string> names;
  for (const CatalogColumn& column : CatalogColumns(context.archive())) {
    if (context.caller().role != Role::kRead || !IsWithheld(column, context.options().columns))
      names.push_back(column.name);
  }
  return names;
}

CatalogEntry VisibleFields(const Archive& archive, std::uint64_t key,
                           const std::vector<std::string>& columns) {
  if (columns.empty()) return {};
  CatalogEntry entry = LoadCatalogEntry(archive, key);
  std::erase_if(entry,
                [&](const auto& field) { return !std::ranges::count(columns, field.first); });
  return entry;
}

CatalogAppender::CatalogAppender(const Context& context, const std::string& prefix, Table& table)
    : archive_(context.archive()), columns_(VisibleColumns(context)) {
  for (const std::string& column : columns_)
    table.headings.push_back(fmt::format("{}catalog.{}", prefix, column));
}

void CatalogAppender::Append(std::uint64_t key, std::vector<Cell>& row) const {
  CatalogEntry fields = VisibleFields(archive_, key, columns_);
  for (const std::string& column : columns_) row.push_back({fields[column]});
}

std::string CatalogName(Collection collection, const std::string& id) {
  return collection == Collection::kDesigns || SplitPrefix(id) || id.starts_with(kRegionPrefix)
             ? fmt::format("{}:{}", NameOf(collection), id)
             : id;
}

Table MakeCatalogTable(CatalogResult catalog) {
  Table table{catalog.columns};
  table.headings.insert(table.headings.begin(), "id");
  for (auto& [id, fields] : catalog.rows) {
    std::vector<Cell>& cells = table.rows.emplace_back(1, Cell{id});
    for (const std::string& column : catalog.columns) cells.push_back({fields[column]});
  }
  return table;
}

std::string VisibleColumn(const std::vector<std::string>& columns, const std::string& heading) {
  std::string column = ColumnKey(heading);
  if (std::ranges::count(columns, column) > 0) return column;
  Fail(ErrorKind::kUsage, "the catalogue has no column {:.100}; {}", column,
       columns.empty() ? fmt::format("{}", Remedy::kImportCatalog)
                       : fmt::format("there are: {}", fmt::join(columns, ", ")));
}

std::optional<std::set<std::uint64_t>> FilterByCatalog(const Context& context,
                                                       const std::vector<std::string>& where) {
  if (where.empty()) return std::nullopt;
  if (where.size() > 1000) Fail(ErrorKind::kUsage, "there may be up to 1000 conditions");
  const std::vector<std::string> columns = VisibleColumns(context);
  std::map<std::string, std::set<std::uint64_t>> by_column;
  for (const std::string& condition : where) {
    const std::size_t sign = condition.find('=');
    if (sign == std::string::npos || sign + 1 == condition.size())
      Fail(ErrorKind::kUsage, "a condition is COLUMN=VALUE, such as site=9TF2");
    const std::string column = VisibleColumn(columns, condition.substr(0, sign));
    by_column[column].merge(FindKeysByField(context.archive(), column, condition.substr(sign + 1)));
  }
  std::set<std::uint64_t> keys = by_column.begin()->second;
  for (const auto& column : by_column)
    std::erase_if(keys, [&](std::uint64_t key) { return !column.second.contains(key); });
  return keys;
}

CatalogResult ListCatalog(const Context& context, const CatalogRequest& request) {
  if (request.waiting) return ListWaiting(context, request);
  const Archive& archive = context.archive();
  CatalogResult result{.columns = VisibleColumns(context)};
  std::vector<NameEntry> all = archive.Ids(Collection::kObjects);
  for (NameEntry& object : all) object.id = CatalogName(Collection::kObjects, object.id);
  for (const auto& [id, key] : archive.Ids(Collection::kDesigns)) {
    if (!VisibleFields(archive, key, result.columns).empty()) all.push_back({"design:" + id, key});
  }
  if (const auto keys = FilterByCatalog(context, request.where))
    std::erase_if(all, [&](const NameEntry& listed) { return !keys->contains(listed.key); });
  CutPage(all, request, result);
  for (const auto& [id, key] : all)
    result.rows.push_back({id, VisibleFields(archive, key, result.columns)});
  return result;
}

NamedBytes ExportCatalog(const Context& context, const CatalogRequest& request) {
  return {"catalog.csv", ToBytes(ToCsvFile(MakeCatalogTable(ListCatalog(context, request))))};
}

}  // namespace ostraca
