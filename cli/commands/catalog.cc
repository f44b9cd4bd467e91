// The `catalog` commands.

#include "service/catalog.h"

#include <fmt/format.h>

#include "base/files.h"
#include "cli/commands/commands.h"
#include "cli/progress.h"
#include "cli/user_files.h"
#include "service/columns.h"

namespace ostraca {
namespace {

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

int RunImport(ImportRequest& request, const Invocation& run) {
  request.bytes = ReadSmallFile(request.name).bytes;
  const ImportResult result = ConnectWithColumnPolicy(run).Call(kImportCatalog, request);
  for (const std::string& warning : result.warnings) PrintError(warning);
  std::vector<RowNote> rows = result.failed;
  rows.insert(rows.end(), result.unmatched.begin(), result.unmatched.end());
  const std::size_t unlisted =
      run.style == Style::kTable ? rows.size() - std::min(rows.size(), kMaxShown) : 0;
  rows.resize(rows.size() - unlisted);
  WriteRows(result, rows, {{"/row"}, {"/id"}, {"/message"}}, run.style);
  if (unlisted > 0) PrintLine(fmt::format("and {} more, which --csv lists", unlisted));
  if (run.style == Style::kTable) SummariseImport(result, request.dry_run);
  if (result.failed.empty()) return 0;
  PrintError("nothing was stored; correct the rows that failed, and import the file again");
  return 1;
}

void DeclareImport(Command command) {
  auto& request = command.Make<ImportRequest>();
  command.Operand("FILE", request.name);
  command.Value("--id-column", request.id_column,
                "The column with the ids (default: id, sherd_id or the like)");
  command.Value("--encoding", request.encoding,
                "If it is not UTF-8; Excel's plain CSV is often windows-1252");
  command.List("--open", "COLUMN", request.open, "Let read-only tokens see this column");
  command.Flag("--ahead", request.ahead, "Keep its rows even if none of their scans has arrived");
  command.Flag("--designs", request.designs, "The ids are those of designs");
  command.Flag("--dry-run", request.dry_run, "Read and report, but store nothing");
  command.OnRun([&](const Invocation& run) { return RunImport(request, run); });
}

void RunUndo(const Invocation& run) {
  const UndoResult result = run.Connect().Call(kUndoImport);
  WriteMember(result, "name",
              fmt::format("Undid the import of {} at {}: {} rows are as before.", result.name,
                          result.at, result.changed),
              run.style);
}

void DeclareExport(Command command) {
  auto& request = command.Make<CatalogRequest>();
  auto& path = command.Make<std::optional<std::string>>();
  command.Operand("[FILE]", path);
  AddWhereOption(command, request.where);
  command.Flag("--waiting", request.waiting, "The rows that wait for their scans instead");
  command.OnRun([&](const Invocation& run) {
    Client client = run.Connect();
    if (path) {
      WriteFile(*path, client.Call(kExportCatalog, request).bytes);
      PrintNote("wrote " + *path, run.style);
      if (run.style == Style::kJson) Write({{"file", *path}}, {}, run.style);
    } else if (run.style == Style::kJson) {
      Write(client.Call(kCatalog, request), {}, run.style);
    } else {
      EmitCsvFile(AsText(client.Call(kExportCatalog, request).bytes));
    }
  });
}

void Print(const ColumnsResult& result, Style style) {
  WriteRows(result, result.columns, {{"/name"}, {"/open"}, {"/has_coordinates"}}, style);
  PrintNote(fmt::format("Rows that wait for their scans: {}", result.waiting_rows), style);
}

void DeclareSetColumns(Command command, std::vector<std::string> ColumnsRequest::* columns) {
  auto& request = command.Make<ColumnsRequest>();
  command.Operand("COLUMN...", request.*columns);
  command.OnRun([&](const Invocation& run) {
    Print(ConnectWithColumnPolicy(run).Call(kSetColumns, request), run.style);
  });
}

}  // namespace

void DeclareCatalogCommands(Command program) {
  Command catalog =
      program.AddGroup("catalog", "Import or export the catalogue, and say who sees its columns");
  DeclareImport(catalog.AddCommand("import", "Join a CSV file's rows to the ids"));
  catalog.AddCommand("undo", "Take back the last import").OnRun(RunUndo);
  DeclareExport(catalog.AddCommand("export", "Write it as CSV, to FILE or standard output"));
  catalog.AddCommand("columns", "List the columns, and which of them read-only tokens see")
      .OnRun([](const Invocation& run) {
        Print(ConnectWithColumnPolicy(run).Call(kColumns), run.style);
      });
  DeclareSetColumns(catalog.AddCommand("open", "Let read-only tokens see these columns"),
                    &ColumnsRequest::open);
  DeclareSetColumns(catalog.AddCommand("withhold", "Keep these columns from read-only tokens"),
                    &ColumnsRequest::withhold);
}

}  // namespace ostraca
