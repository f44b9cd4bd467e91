// The part of distribution.h that counts each design's sherds by place.

#include <fmt/format.h>

#include <set>

#include "service/attribution.h"
#include "service/catalog.h"
#include "service/distribution.h"

namespace ostraca {
namespace {

DesignRow MakeRow(const AttributedDesign& design, const std::vector<std::string>& places) {
  DesignRow row{design.design, design.group};
  for (const AttributedSherd& sherd : design.sherds) {
    if (row.cells.empty() || row.cells.back().value != places[sherd.place])
      row.cells.push_back({places[sherd.place]});
    (sherd.is_confirmed ? row.cells.back().confirmed : row.cells.back().proposed)
        .push_back(sherd.id);
    ++(sherd.is_confirmed ? row.confirmed : row.proposed);
  }
  return row;
}

}  // namespace

TableResult TabulateDesigns(const Context& context, const DistributionRequest& request) {
  Attribution all = AttributeSherds(context, request);
  TableResult result{.by = all.column,
                     .warnings = all.warnings,
                     .notices = SplitRemedies(all.warnings),
                     .made_with = all.made_with};
  CutPage(all.designs, request, result);
  std::set<std::size_t> used;
  for (const AttributedDesign& design : all.designs) {
    result.rows.push_back(MakeRow(design, all.places));
    for (const AttributedSherd& sherd : design.sherds) used.insert(sherd.place);
  }
  for (const std::size_t place : used) result.values.push_back(all.places[place]);
  return result;
}

NamedBytes ExportTable(const Context& context, const DistributionRequest& request) {
  Attribution all = AttributeSherds(context, request);
  TableResult page;
  CutPage(all.designs, request, page);
  const std::string query = FormatQuery("table", request);
  Table table{{"design", "group", "value", "confirmed", "proposed", "confirmed_sherds",
               "proposed_sherds", "query"}};
  const CatalogAppender catalog(context, "design.", table);
  for (const AttributedDesign& design : all.designs) {
    for (const auto& [value, confirmed, proposed] : MakeRow(design, all.places).cells) {
      table.rows.push_back({{design.design.value_or("")},
                            {design.group.value_or("")},
                            {value},
                            PlainCell(confirmed.size()),
                            PlainCell(proposed.size()),
                            {JoinIds(confirmed)},
                            {JoinIds(proposed)},
                            {query}});
      catalog.Append(design.design_key, table.rows.back());
    }
  }
  return {"table.csv", ToBytes(ToCsvFile(table))};
}

NamedBytes ExportTableSherds(const Context& context, const DistributionRequest& request) {
  Attribution all = AttributeSherds(context, request);
  TableResult page;
  CutPage(all.designs, request, page);
  const std::string query = FormatQuery("table", request);
  Table table{{"sherd", "design", "group", "status", "query"}};
  const CatalogAppender catalog(context, "", table);
  for (const AttributedDesign& design : all.designs) {
    for (const AttributedSherd& sherd : design.sherds) {
      table.rows.push_back(
          {{sherd.id},
           {design.design.value_or("")},
           {design.group.value_or("")},
           PlainCell(NameOf(sherd.is_confirmed ? LinkStatus::kConfirmed : LinkStatus::kProposed)),
           {query}});
      catalog.Append(sherd.key, table.rows.back());
    }
  }
  return {"sherds.csv", ToBytes(ToCsvFile(table))};
}

}  // namespace ostraca
