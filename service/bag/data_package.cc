#include "service/bag/data_package.h"

#include <algorithm>
#include <map>

#include "base/clock.h"
#include "base/table.h"
#include "io/table.h"
#include "service/bag/column_descriptions.h"
#include "service/constraints.h"

namespace ostraca {
namespace {

constexpr int kBagFormat = 1;
constexpr std::uint64_t kLargestTable = std::uint64_t{512} << 20U;
constexpr const char* kDescriptor = "data/datapackage.json";

std::string PathOf(const std::string& table) { return fmt::format("data/{}.csv", table); }

// A member of a row. Those of a nested struct are called `outer.inner`; a list is JSON in one cell.
struct TableField {
  std::string name;
  Json::json_pointer place{""};
  std::string type;
};

// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the schema.
void ListFields(const Json& schema, const TableField& outer, std::vector<TableField>& fields) {
  if (!schema.contains("properties"))
    return fields.push_back({outer.name, outer.place, SchemaType(schema)});
  for (const auto& [name, member] : schema["properties"].items())
    ListFields(member, {outer.name.empty() ? name : outer.name + "." + name, outer.place / name},
               fields);
}

std::vector<TableField> ListFields(const Json& schema) {
  std::vector<TableField> fields;
  ListFields(schema, {}, fields);
  return fields;
}

// Calls `visit(name, rows)` for each table whose columns are fixed.
void ForEachTable(auto& tables, const auto& visit) {
  visit("objects", tables.objects);
  visit("files", tables.files);
  visit("settings", tables.settings);
  visit("regions", tables.regions);
  visit("decisions", tables.decisions);
  visit("reconstructions", tables.reconstructions);
}

std::vector<Cell> EncodeRow(const Json& row, const std::vector<TableField>& fields) {
  std::vector<Cell> cells;
  for (const TableField& field : fields) {
    const Json value = row.contains(field.place) ? row[field.place] : Json();
    cells.push_back(value.empty()       ? Cell()
                    : value.is_string() ? Cell{value}
                                        : Cell{ToText(value), value.is_primitive()});
  }
  return cells;
}

Json DescribeResource(const std::string& name, Json fields) {
  Json resource{{"name", name},
                {"path", name + ".csv"},
                {"profile", "tabular-data-resource"},
                {"description", DescribeBagTable(name)},
                {"format", "csv"},
                {"mediatype", "text/csv"},
                {"encoding", "utf-8"}};
  const bool has_id =
      std::ranges::any_of(fields, [](const Json& it) { return it["name"] == "id"; });
  resource["schema"]["fields"] = std::move(fields);
  if (name == "objects") {
    resource["schema"]["primaryKey"] = Json::array({"id"});
  } else if (has_id) {
    resource["schema"]["foreignKeys"].push_back(
        {{"fields", Json::array({"id"})},
         {"reference", {{"resource", "objects"}, {"fields", Json::array({"id"})}}}});
  }
  return resource;
}

Json DescribeFields(const std::vector<TableField>& fields) {
  Json described;
  for (const auto& [name, place, type] : fields)
    described.push_back({{"name", name},
                         {"type", name == "at" || name == "added_at" ? "datetime" : type},
                         {"description", DescribeBagColumn(name)}});
  return described;
}

Json DescribeCatalogue(const BagTables& tables) {
  Json fields = DescribeFields({{.name = "id", .type = "string"}});
  for (const std::string& column : tables.catalogue.columns)
    fields.push_back({{"name", column},
                      {"type", "string"},
                      {"withheld", std::ranges::count(tables.withheld_columns, column) > 0}});
  return DescribeResource("catalogue", fields);
}

// Calls `take(header, cells)` for each row.
void ReadTable(
    const BagReader& bag, const std::string& name,
    const std::function<void(const std::vector<std::string>&, std::vector<std::string>&)>& take) {
  const Bytes bytes = bag.Read(PathOf(name), kLargestTable);
  std::string where = PathOf(name);
  try {
    std::vector<TableRow> rows = ReadExactCsv(bytes);
    for (TableRow& row : rows) {
      where = fmt::format("{}, row {}", PathOf(name), row.number);
      if (row.cells.size() != rows[0].cells.size())
        Fail(ErrorKind::kBadInput, "has another number of cells than the header");
      for (std::string& cell : row.cells) cell = UnescapeCsvFormula(std::move(cell));
      if (&row != rows.data()) take(rows[0].cells, row.cells);
    }
  } catch (const Error& error) {
    Fail(ErrorKind::kBadInput, "{}: {}", where, error.what());
  }
}

Json DecodeRow(const std::vector<TableField>& fields, const std::vector<std::string>& header,
               const std::vector<std::string>& cells) {
  Json row = Json::object();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto field = std::ranges::find(fields, header[i], &TableField::name);
    if (field != fields.end() && !cells[i].empty())
      row[field->place] = field->type == "string" ? Json(cells[i]) : ParseJson(cells[i]);
  }
  return row;
}

// Returns the catalogue's withheld columns.
std::vector<std::string> ReadDescriptor(const BagReader& bag) try {
  if (!bag.Has(kDescriptor))
    Fail(ErrorKind::kBadInput, "was not made by Ostraca, since it has no {}; add its files instead",
         kDescriptor);
  const Json descriptor = ParseJson(AsText(bag.Read(kDescriptor, kLargestTable)));
  if (descriptor.at("ostraca").at("format").get<int>() > kBagFormat)
    Fail(ErrorKind::kBadInput,
         "was made by a later version of Ostraca, which is needed to read it");
  std::vector<std::string> withheld;
  for (const Json& resource : descriptor.at("resources")) {
    RefuseEscape(resource.at("path"));
    for (const Json& field : resource.at("schema").at("fields")) {
      if (field.value("withheld", false)) withheld.push_back(field.at("name"));
    }
  }
  return withheld;
} catch (const Json::exception&) {
  Fail(ErrorKind::kBadInput, "{} is not one that Ostraca wrote", kDescriptor);
}

}  // namespace

std::vector<BagEntry> EncodeDataPackage(const BagTables& tables, const MadeWith& made_with) {
  Json descriptor{
      {"name", "ostraca-export"},
      {"profile", "tabular-data-package"},
      {"title", "Scans and drawings of decorated artefacts, with the matches between them"},
      {"description", DescribeBagTable("")},
      {"created", UtcText()},
      {"ostraca", {{"format", kBagFormat}, {"made_with", made_with}}}};
  std::vector<BagEntry> entries;
  ForEachTable(tables, [&]<class Row>(const std::string& name, const std::vector<Row>& rows) {
    const std::vector<TableField> fields = ListFields(RequestSchema<Row>());
    Table table;
    for (const TableField& field : fields) table.headings.push_back(field.name);
    for (const Row& row : rows) table.rows.push_back(EncodeRow(row, fields));
    entries.push_back(BagEntry::OfText(PathOf(name), ToCsv(table)));
    descriptor["resources"].push_back(DescribeResource(name, DescribeFields(fields)));
  });
  entries.push_back(
      BagEntry::OfText(PathOf("catalogue"), ToCsv(MakeCatalogTable(tables.catalogue))));
  descriptor["resources"].push_back(DescribeCatalogue(tables));
  entries.push_back(BagEntry::OfText(kDescriptor, ToText(descriptor, 2) + "\n"));
  return entries;
}

BagTables DecodeDataPackage(const BagReader& bag) {
  BagTables tables{.withheld_columns = ReadDescriptor(bag)};
  ForEachTable(tables, [&]<class Row>(const std::string& name, std::vector<Row>& rows) {
    const std::vector<TableField> fields = ListFields(RequestSchema<Row>());
    ReadTable(bag, name, [&](const auto& header, const auto& cells) {
      const Json row = DecodeRow(fields, header, cells);
      ValidateSchema(row, RequestSchema<Row>());
      rows.push_back(row.get<Row>());
    });
  });
  ReadTable(bag, "catalogue", [&](const auto& header, auto& cells) {
    if (tables.catalogue.rows.empty())
      tables.catalogue.columns.assign(header.begin() + 1, header.end());
    CatalogRow& row = tables.catalogue.rows.emplace_back(CatalogRow{cells[0]});
    for (std::size_t i = 1; i < cells.size(); ++i) {
      if (!cells[i].empty()) row.fields[header[i]] = std::move(cells[i]);
    }
  });
  return tables;
}

}  // namespace ostraca
