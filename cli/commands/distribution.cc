// The commands `table` and `links`.

#include "service/distribution.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "cli/commands/commands.h"
#include "cli/progress.h"

namespace ostraca {
namespace {

DistributionRequest& DeclareRequest(Command command) {
  auto& request = command.Make<DistributionRequest>();
  command.Value("--by", request.by, "The catalogue's column, such as site")
      .TypeName("COLUMN")
      .Required();
  AddWhereOption(command, request.where);
  command.Flag("--confirmed", request.confirmed, "Leave out what is only proposed");
  return request;
}

std::string NameOfDesign(const std::optional<std::string>& design,
                         const std::optional<std::string>& group) {
  return design.value_or(group ? "group:" + *group : "?");
}

Cell CountCell(std::size_t confirmed, std::size_t proposed) {
  return {proposed > 0    ? fmt::format("{} (+{})", confirmed, proposed)
          : confirmed > 0 ? std::to_string(confirmed)
                          : "",
          true};
}

void Print(const TableResult& result, Style style) {
  PrintErrorLines(result.warnings);
  Table table{{"design"}};
  for (const std::string& value : result.values)
    table.headings.push_back(value.empty() ? "(none)" : value);
  table.headings.emplace_back("all");
  for (const DesignRow& row : result.rows) {
    std::vector<Cell>& cells =
        table.rows.emplace_back(1, Cell{NameOfDesign(row.design, row.group)});
    for (auto cell = row.cells.begin(); const std::string& value : result.values) {
      const bool has_any = cell != row.cells.end() && cell->value == value;
      cells.push_back(has_any ? CountCell(cell->confirmed.size(), cell->proposed.size()) : Cell());
      if (has_any) ++cell;
    }
    cells.push_back(CountCell(row.confirmed, row.proposed));
  }
  Write(result, table, style);
  PrintNote(result.rows.empty() ? "No sherd has a confirmed or proposed design."
                                : "Confirmed sherds, and in brackets those that are only proposed.",
            style);
}

void Print(const LinksResult& result, Style style) {
  PrintErrorLines(result.warnings);
  Table table{{"first", "second", "status", "share", "design", "sherds"}};
  for (const PlaceLink& link : result.links) {
    for (const SharedItem& it : link.shared) {
      table.rows.push_back(
          {{link.first},
           {link.second},
           {std::string(NameOf(it.status))},
           {std::string(NameOf(it.relation))},
           {NameOfDesign(it.design, it.group)},
           {fmt::format("{} and {}", it.first_sherds.size(), it.second_sherds.size())}});
    }
  }
  Write(result, table, style);
  if (result.links.empty()) PrintNote("No two share a design.", style);
}

void DeclareTable(Command command) {
  const DistributionRequest& request = DeclareRequest(command);
  auto& lists_sherds = command.Make<bool>();
  command.Flag("--sherds", lists_sherds,
               "Write CSV with a row for each sherd, and its catalogue fields");
  command.OnRun([&](const Invocation& run) {
    if (run.style == Style::kJson && lists_sherds)
      Fail(ErrorKind::kUsage, "--sherds writes CSV, so it cannot go with --json");
    if (run.style != Style::kCsv && !lists_sherds)
      return Print(run.Connect().Call(kDesignTable, request), run.style);
    EmitCsvFile(AsText(
        run.Connect().Call(lists_sherds ? kExportTableSherds : kExportTable, request).bytes));
  });
}

void DeclareLinks(Command command) {
  const DistributionRequest& request = DeclareRequest(command);
  auto& graphml = command.Make<OptionalPath>();
  command.Path("--graphml", "FILE", graphml, "Also write them as a network, for Gephi or the like");
  command.OnRun([&](const Invocation& run) {
    if (graphml) WriteFile(*graphml, run.Connect().Call(kExportGraphMl, request).bytes);
    if (run.style == Style::kCsv)
      return EmitCsvFile(AsText(run.Connect().Call(kExportLinks, request).bytes));
    Print(run.Connect().Call(kLinks, request), run.style);
    if (graphml) PrintNote("wrote " + graphml->string(), run.style);
  });
}

}  // namespace

void DeclareDistributionCommands(Command program) {
  DeclareTable(
      program.AddCommand("table", "Count each design's sherds by site, or another column"));
  DeclareLinks(
      program.AddCommand("links", "List the pairs of sites that share designs or paddles"));
}

}  // namespace ostraca
