// The commands for people's own work: the catalogue, decisions, regions and holds.

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <filesystem>

#include "base/files.h"
#include "cli/client.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/user_files.h"
#include "server/settings.h"
#include "service/curation/catalog.h"
#include "service/curation/columns.h"
#include "service/curation/decisions.h"
#include "service/curation/regions.h"
#include "service/curation/restricting.h"

namespace ostraca {
namespace {

std::string Who(const Arguments& arguments) {
  const passwd* const user = getpwuid(getuid());
  return arguments.by.empty() && user != nullptr ? user->pw_name : arguments.by;
}

std::string FirstName(const Arguments& arguments) {
  return arguments.names.empty() ? "" : arguments.names[0];
}

// Programs that read a pipe do not expect a byte-order mark.
void EmitCsvFile(const Json& file) {
  EmitCsv(std::string(AsText(file["bytes"].get_binary()).substr(3)));
}

// Which columns are open depends on the settings too.
Client CatalogDoor(const Arguments& arguments, const TaskContext& job) {
  const ArchiveFolder folder(ArchiveOf(arguments));
  ServiceOptions options;
  if (std::filesystem::exists(folder.SettingsFile()))
    options.columns = ReadSettings(folder.SettingsFile()).catalog;
  return {folder.root(), job, options};
}

void SummariseImport(const ImportResult& result, bool dry_run) {
  PrintLine(
      fmt::format("Rows, by \"{}\": {} matched, of which {} changed something; {} unmatched, of "
                  "which {} wait for their scans; {} failed",
                  result.id_column, result.matched, result.changed, result.unmatched.size(),
                  result.waiting, result.failed.size()));
  PrintLine(fmt::format("Columns: {}", fmt::join(result.columns, ", ")));
  PrintLine(result.withheld.empty()
                ? "Withheld from read-only tokens: none"
                : fmt::format("Withheld from read-only tokens: {}; to open any, use "
                              "--open or `ostraca catalog open`",
                              fmt::join(result.withheld, ", ")));
  if (dry_run) PrintLine("A dry run: nothing was stored.");
  if (result.stored && result.changed > 0)
    PrintLine("`ostraca catalog undo` takes this import back.");
}

int RunImport(const Arguments& arguments, const TaskContext& job) {
  NamedBytes file = ReadSmallFile(arguments.names[0]);
  const ImportRequest request{
      file.name,         std::move(file.bytes),  arguments.id_column, arguments.of_designs,
      arguments.dry_run, arguments.open_columns, arguments.ahead};
  const Json json = CatalogDoor(arguments, job).Call("import_catalog", request);
  const auto result = json.get<ImportResult>();
  for (const std::string& warning : result.warnings) PrintError(warning);
  std::vector<RowNote> rows = result.failed;
  rows.insert(rows.end(), result.unmatched.begin(), result.unmatched.end());
  const std::size_t unlisted =
      arguments.style == Style::kTable ? rows.size() - std::min(rows.size(), kMostShown) : 0;
  rows.resize(rows.size() - unlisted);
  Write(json, TableOf(rows, {{"/row"}, {"/id"}, {"/message"}}, arguments.style), arguments.style);
  if (unlisted > 0) PrintLine(fmt::format("and {} more, which --csv lists", unlisted));
  if (arguments.style == Style::kTable) SummariseImport(result, arguments.dry_run);
  if (result.failed.empty()) return 0;
  PrintError("nothing was stored; correct the rows that failed, and import the file again");
  return 1;
}

int RunUndo(const Arguments& arguments, const TaskContext& job) {
  const Json json = Client(ArchiveOf(arguments), job).Call("undo_import");
  const auto [name, at, changed] = json.get<UndoResult>();
  WriteMember(
      json, "name",
      fmt::format("Undid the import of {} at {}: {} rows are as before.", name, at, changed),
      arguments.style);
  return 0;
}

int RunColumns(const Arguments& arguments, const TaskContext& job) {
  ColumnsRequest request;
  (arguments.command == "catalog open" ? request.open : request.withhold) = arguments.names;
  Client client = CatalogDoor(arguments, job);
  const Json json =
      arguments.names.empty() ? client.Call("columns") : client.Call("set_columns", request);
  Write(json,
        TableOf(json["columns"], {{"/name"}, {"/open"}, {"/has_coordinates"}}, arguments.style),
        arguments.style);
  if (arguments.style == Style::kTable)
    PrintLine(
        fmt::format("Rows that wait for their scans: {}", json["waiting_rows"].get<std::size_t>()));
  return 0;
}

int RunExport(const Arguments& arguments, const TaskContext& job) {
  Client client(ArchiveOf(arguments), job);
  const CatalogRequest request{.where = arguments.where, .waiting = arguments.waiting};
  if (!arguments.names.empty()) {
    const std::string& path = arguments.names[0];
    WriteFile(path, client.Call("export_catalog", request)["bytes"].get_binary());
    if (arguments.style == Style::kTable) PrintLine("wrote " + path);
    if (arguments.style == Style::kJson) Write({{"file", path}}, {}, arguments.style);
  } else if (arguments.style == Style::kJson) {
    Write(client.Call("catalog", request), {}, arguments.style);
  } else {
    EmitCsvFile(client.Call("export_catalog", request));
  }
  return 0;
}

Table DecisionsTable(const Json& decisions, Style style) {
  return TableOf(decisions,
                 {{"/number"},
                  {"/first"},
                  {"/second"},
                  {"/ruling"},
                  {"/relation"},
                  {"/by"},
                  {"/at"},
                  {"/stands"},
                  {"/needs_review"},
                  {"/note"}},
                 style);
}

int RunDecide(const Arguments& arguments, const TaskContext& job) {
  DecideRequest request{arguments.names[0], arguments.names[1], arguments.ruling,
                        arguments.relation, arguments.pose,     {},
                        Who(arguments),     arguments.note};
  if (request.pose) request.pose->mirrored = arguments.search.mirror;
  const Json decided = Client(ArchiveOf(arguments), job).Call("decide", request);
  Write(decided, DecisionsTable(Json::array({decided}), arguments.style), arguments.style);
  return 0;
}

int RunDecisions(const Arguments& arguments, const TaskContext& job) {
  Client client(ArchiveOf(arguments), job);
  const DecisionsRequest request{FirstName(arguments), arguments.standing};
  if (arguments.style == Style::kCsv) {
    EmitCsvFile(client.Call("export_decisions", request));
    return 0;
  }
  const Json result = client.Call("decisions", request);
  Write(result, DecisionsTable(result["decisions"], arguments.style), arguments.style);
  if (result["total"] == 0 && arguments.style == Style::kTable) PrintLine("No decisions.");
  return 0;
}

int RunRegion(const Arguments& arguments, const TaskContext& job) {
  Client client(ArchiveOf(arguments), job);
  const std::vector<std::string>& names = arguments.names;
  Json result;
  if (arguments.command == "region save") {
    result = client.Call("save_region",
                         SaveRegionRequest{names[0], names[1], arguments.at, arguments.radius,
                                           ReadVertices(arguments), Who(arguments)});
  } else if (arguments.command == "region remove") {
    result = client.Call("remove_region", NameRequest{names[0]});
  } else {
    result = client.Call("regions", RegionsRequest{FirstName(arguments)});
  }
  Write(
      result,
      TableOf(result["regions"],
              {{"/name"}, {"/object"}, {"/by"}, {"/saved_at"}, {"/needs_review"}}, arguments.style),
      arguments.style);
  if (result["total"] == 0 && arguments.style == Style::kTable) PrintLine("No regions.");
  return 0;
}

int RunHold(const Arguments& arguments, const TaskContext& job) {
  Client client(ArchiveOf(arguments), job);
  const bool only_lists = arguments.names.empty() && !arguments.release;
  const Json json = only_lists
                        ? client.Call("holds")
                        : client.Call(arguments.release ? "release" : "hold",
                                      HoldRequest{arguments.names, Who(arguments), arguments.note});
  const auto result = json.get<HoldsResult>();
  PrintErrors(result.failed);
  Write(json,
        TableOf(json["holds"], {{"/id"}, {"/collection"}, {"/by"}, {"/at"}, {"/note"}},
                arguments.style),
        arguments.style);
  if (arguments.style == Style::kTable && only_lists && result.holds.empty())
    PrintLine("No holds.");
  if (arguments.style == Style::kTable && !only_lists) {
    PrintLine(fmt::format(
        "{}: {}{}", arguments.release ? "Back in the collection" : "Hidden from now on",
        fmt::join(result.records, ", "), result.records.empty() ? "nothing that is stored" : ""));
  }
  return result.failed.empty() ? 0 : 1;
}

}  // namespace

Commands CuratingCommands() {
  return {{"catalog import", RunImport}, {"catalog export", RunExport},
          {"catalog undo", RunUndo},     {"catalog columns", RunColumns},
          {"catalog open", RunColumns},  {"catalog withhold", RunColumns},
          {"confirm", RunDecide},        {"reject", RunDecide},
          {"withdraw", RunDecide},       {"decisions", RunDecisions},
          {"region save", RunRegion},    {"region list", RunRegion},
          {"region remove", RunRegion},  {"hold", RunHold}};
}

}  // namespace ostraca
