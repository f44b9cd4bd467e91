// The commands that keep an archive running and safe: the daemon, reindexing, checks, backups and
// tokens.

#include <fmt/format.h>

#include <mutex>

#include "cli/commands/commands.h"
#include "cli/progress.h"
#include "server/daemon.h"
#include "service/reindex.h"
#include "service/status.h"
#include "service/tokens.h"

namespace ostraca {
namespace {

// These add to the settings file, or override it.
struct ServeRequest {
  OptionalPath settings_file;
  std::optional<int> port;
  std::optional<std::string> address;
  std::vector<std::string> scan_folders;
  std::vector<std::string> design_folders;
  std::string prefix;
  ScanOptions scan_options;
};

void RunServe(const ServeRequest& request, const Invocation& run) {
  const ArchiveFolder folder(run.RequireArchive());
  DaemonSettings settings;
  if (request.settings_file || std::filesystem::exists(folder.SettingsFile()))
    settings = ReadSettings(request.settings_file.value_or(folder.SettingsFile()));
  settings.server.address = request.address.value_or(settings.server.address);
  settings.server.port = request.port.value_or(settings.server.port);
  ScanOptions design_options = request.scan_options;
  design_options.kind = StatedKind::kDesign;
  // With drawings to watch, a polarity is theirs, and must not invert the depth images.
  ScanOptions scan_options = request.scan_options;
  if (!request.design_folders.empty()) scan_options.polarity.reset();
  for (const std::string& path : request.scan_folders)
    settings.folders.push_back(FolderToWatch(path, request.prefix, scan_options));
  for (const std::string& path : request.design_folders)
    settings.folders.push_back(FolderToWatch(path, request.prefix, design_options));
  std::mutex mutex;
  const auto log = [&](const std::string& line) {
    const std::scoped_lock lock(mutex);
    PrintError(line);
  };
  Serve(folder.root(), settings, run.task, log, [&](const std::string& address) {
    const std::scoped_lock lock(mutex);
    WriteMember({{"address", address}}, "address", "Serving at " + address, run.style);
  });
}

void DeclareServe(Command command) {
  auto& request = command.Make<ServeRequest>();
  command.Path("--settings", "FILE", request.settings_file,
               "Default: settings.toml in the archive");
  command.Value("--port", request.port, "0 takes a free one").Range(0, 65535);
  command.Value("--address", request.address, "Any but loopback needs a token");
  command.List("--watch", "DIR", request.scan_folders,
               "A folder of scans, added with the options below");
  command.List("--watch-designs", "DIR", request.design_folders, "A folder of drawings");
  command.Value("--prefix", request.prefix, "Goes before each id");
  AddScanOptions(command, request.scan_options, InputFiles::kBoth);
  command.OnRun([&](const Invocation& run) { RunServe(request, run); });
}

std::string FormatAge(std::int64_t seconds) {
  constexpr std::int64_t kHour = 3600;
  if (seconds < 2 * kHour) return fmt::format("{} min", seconds / 60);
  return seconds < 48 * kHour ? fmt::format("{} h", seconds / kHour)
                              : fmt::format("{} days", seconds / (24 * kHour));
}

void Print(const StatusResult& status, Style style) {
  Table table{{"what", "state"}};
  const auto add = [&](const std::string& what, const std::string& state) {
    if (!state.empty()) table.rows.push_back({{what}, {state}});
  };
  const DaemonStatus daemon = status.daemon.value_or(DaemonStatus());
  add("holdings",
      fmt::format("sherds {}, reliefs {}, designs {}; stale {}, holds {}", status.sherds,
                  status.reliefs, status.designs, status.stale, status.holds));
  add("daemon", status.daemon ? fmt::format("at {} since {}", daemon.address, daemon.started_at)
                              : "not running");
  if (status.daemon) add("queue", fmt::format("{} waiting", daemon.queue));
  for (const FolderStatus& folder : daemon.folders) {
    add("watching", fmt::format("{}: {} settling, {} queued", folder.path, folder.settling,
                                folder.queued + folder.beyond_queue));
    add("problem", folder.problem);
  }
  add("working on", daemon.working_on);
  add("last reindex", status.last_reindex.value_or("never") +
                          (status.reindex_unfinished ? "; another is unfinished" : ""));
  add("next reindex", daemon.next_reindex.value_or(""));
  const auto& backup = status.last_backup;
  add("last backup",
      backup ? fmt::format("{} ago, to {}", FormatAge(backup->age_seconds), backup->folder)
             : "never");
  if (backup && backup->damaged > 0)
    add("problem", fmt::format("that backup found {} damaged files there; its disk may be failing",
                               backup->damaged));
  add("next backup", daemon.next_backup.value_or(""));
  if (status.purge_unfinished)
    add("problem", "a removal is not yet purged; `ostraca reindex` finishes it");
  for (const std::string& problem : daemon.problems) add("problem", problem);
  add("failures", fmt::format("{} set aside", status.failures.size()));
  for (const FailedFile& file : status.failures) add("set aside", file.path + ": " + file.reason);
  Write(status, table, style);
}

Table MakeReportTable(const ReindexResult& report) {
  Table table{{"what", "name", "detail"}};
  const auto add = [&](const char* what, const std::string& name, const std::string& detail = {}) {
    table.rows.push_back({{what}, {name}, {detail}});
  };
  for (const std::string& id : report.new_objects) add("new", id);
  for (const std::string& id : report.new_designs) add("new design", id);
  for (const Failure& failure : report.failed) add("failed", failure.id, failure.message);
  for (const Failure& file : report.set_aside) add("set aside", file.id, file.message);
  for (const std::string& id : report.missing_sources) add("source missing", id);
  for (const Proposed& it : report.proposals)
    add("proposed", it.object,
        fmt::format("{}: {}, score {:.2f}",
                    it.other.empty() ? "design " + it.design : "one mould with " + it.other,
                    NameOf(it.verdict), it.score));
  for (const auto& [what, groups] :
       {std::pair("new group", &report.new_groups), {"grown group", &report.grown_groups}}) {
    for (const auto& [id, design, sherds] : *groups)
      add(what, id,
          fmt::format("{} sherds, {}", sherds.size(), design ? "of design " + *design : "undrawn"));
  }
  for (const Proposed& it : report.links)
    add("proposed link", it.object, fmt::format("sherd {}: score {:.2f}", it.other, it.score));
  return table;
}

void Print(const ReindexResult& report, Style style) {
  if (style == Style::kTable) {
    PrintLine(fmt::format("Reindex {}, from {} to {}", report.number, report.started_at,
                          report.finished_at));
    Write(report, MakeReportTable(report), style);
  }
  const Json counts{{"renewed", report.renewed},
                    {"failed", report.failed.size()},
                    {"missing_sources", report.missing_sources.size()},
                    {"new", report.new_objects.size() + report.new_designs.size()},
                    {"proposed", report.proposals.size()}};
  WriteRows(report, Json::array({counts}),
            {{"/renewed"}, {"/failed"}, {"/missing_sources"}, {"/new"}, {"/proposed"}}, style);
}

void DeclareReport(Command command) {
  auto& request = command.Make<ReportRequest>();
  command.Value("--number", request.number, "Or of this earlier one");
  command.OnRun([&](const Invocation& run) {
    const ReindexResult report = run.Connect().Call(kReport, request);
    if (run.style == Style::kCsv) return Write(report, MakeReportTable(report), run.style);
    Print(report, run.style);
  });
}

int RunCheck(const Invocation& run) {
  const CheckResult result = CheckArchive(run.RequireArchive(), run.task);
  const int status = result.ok ? 0 : 1;
  if (run.style != Style::kTable) {
    WriteRows(result, result.problems, {{"/part"}, {"/name"}, {"/problem"}, {"/repair"}},
              run.style);
    return status;
  }
  for (const auto& [part, name, problem, repair] : result.problems) {
    PrintLine(fmt::format("{} {}: {}", part, name, problem));
    PrintLine("  repair: " + repair);
  }
  for (const std::string& path : result.spare_originals) PrintLine("spare, and harmless: " + path);
  PrintLine(result.ok ? fmt::format("Sound: {} records, {} originals and {} index files.",
                                    result.records, result.originals, result.shards)
                      : fmt::format("Problems: {}. Nothing was changed.", result.problems.size()));
  return status;
}

// Returns the exit status.
int PrintBackup(const BackupResult& result, Style style) {
  for (const auto& messages : {result.warnings, result.damaged, result.failed})
    PrintErrorLines(messages);
  const std::vector<Column> columns{{"/folder"},        {"/name"},         {"/records"},
                                    {"/files"},         {"/copied_files"}, {"/copied_bytes"},
                                    {"/verified_files"}};
  WriteRows(result, Json::array({result}), columns, style);
  return result.failed.empty() && result.damaged.empty() ? 0 : 1;
}

void DeclareBackup(Command command) {
  auto& folder = command.Make<std::string>();
  auto& options = command.Make<BackupOptions>();
  command.Operand("DEST", folder);
  command.Value("--keep", options.keep, "Then delete all but this many backups")
      .Range(1, 1'000'000);
  command.Flag("--verify", options.verify, "Verify all that is there, not only a share");
  command.Flag("--anew", options.anew, "Start again where earlier backups have gone");
  command.OnRun([&](const Invocation& run) {
    return PrintBackup(BackUp(run.RequireArchive(), folder, options, run.task), run.style);
  });
}

void DeclareRestore(Command command) {
  auto& folder = command.Make<std::string>();
  auto& archive = command.Make<std::string>();
  auto& options = command.Make<RestoreOptions>();
  command.Operand("BACKUP", folder);
  command.Operand("DIR", archive);
  command.Value("--at", options.at,
                "Or from the one with this number, or the last of this local date");
  command.Flag("--with-removed", options.with_removed,
               "Also bring back what has been removed since");
  command.OnRun([&](const Invocation& run) {
    const int status = PrintBackup(Restore(folder, archive, options, run.task), run.style);
    PrintError("repeat any holds and removals that came after the last backup in that folder");
    return status;
  });
}

void Print(const TokensResult& result, Style style) {
  WriteRows(result, result.tokens, {{"/name"}, {"/role"}, {"/created_at"}, {"/revoked_at"}}, style);
  if (result.tokens.empty()) {
    PrintNote(
        "No tokens: only this machine's users who may write to the archive can use the HTTP API.",
        style);
  }
}

void DeclareAddToken(Command command) {
  auto& request = command.Make<TokenRequest>();
  auto& may_edit = command.Make<bool>();
  command.Operand("NAME", request.name);
  command.Flag("--edit", may_edit, "It may edit too");
  command.OnRun([&](const Invocation& run) {
    request.role = may_edit ? Role::kEdit : Role::kRead;
    const TokensResult result = run.Connect().Call(kAddToken, request);
    PrintError("keep this token now: it is not stored. From here on every request needs one");
    WriteMember(result, "token", result.token.value_or(""), run.style);
  });
}

void DeclareRevokeToken(Command command) {
  auto& request = command.Make<NameRequest>();
  command.Operand("NAME", request.name);
  command.CallOnRun(kRevokeToken, request, Print);
}

}  // namespace

void DeclareReindex(Command program) {
  Command command =
      program.AddCommand("reindex", "Renew stale features, mend the index, and propose matches");
  auto& request = command.Make<ReindexRequest>();
  command.Flag("--all", request.all, "Extract, index, match and group everything again");
  command.OnRun([&](const Invocation& run) {
    const ReindexResult report = run.Connect().Call(kReindex, request);
    Print(report, run.style);
    PrintErrors(report.failed);
    return report.failed.empty() ? 0 : 1;
  });
}

void DeclareAdminCommands(Command program) {
  DeclareServe(program.AddCommand(
      "serve", "Serve the workbench and the API, watch folders and reindex nightly"));
  program.AddCommand("status", "Show the queue, failures, and the last and next reindex and backup")
      .CallOnRun(kStatus, program.Make<Empty>(), Print);
  DeclareReport(program.AddCommand("report", "Show the report of the last reindex"));
  program.AddCommand("check", "Verify originals, records and indexes, and name the repairs")
      .OnRun(RunCheck);
  DeclareBackup(program.AddCommand("backup", "Add what is new to a folder of backups"));
  DeclareRestore(
      program.AddCommand("restore", "Make a new archive from the last backup in a folder"));
  Command token = program.AddGroup("token", "Say who may use the HTTP API");
  DeclareAddToken(token.AddCommand("add", "Make a token that may only read, and print it once"));
  token.AddCommand("list", "List the tokens").CallOnRun(kTokens, token.Make<Empty>(), Print);
  DeclareRevokeToken(token.AddCommand("revoke", "Stop a token from working"));
  token.AddCommand("reset", "Forget all tokens, so that the archive's own users need none again")
      .CallOnRun(kResetTokens, token.Make<Empty>(), Print);
}

}  // namespace ostraca
