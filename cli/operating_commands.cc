// The commands that keep an archive running and safe.

#include <fmt/format.h>

#include <filesystem>
#include <mutex>

#include "cli/client.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "server/daemon.h"
#include "service/upkeep/operating.h"
#include "service/upkeep/reindexing.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

int RunInit(const Arguments& arguments, const TaskContext& /*job*/) {
  const std::string& archive = arguments.names[0];
  Service::Init(archive);
  WriteMember(
      {{"archive", archive}}, "archive",
      fmt::format("Made an empty archive in {}. Name it with -C or OSTRACA_ARCHIVE.", archive),
      arguments.style);
  return 0;
}

int RunServe(const Arguments& arguments, const TaskContext& job) {
  const ArchiveFolder folder(ArchiveOf(arguments));
  DaemonSettings settings;
  if (arguments.settings_file || fs::exists(folder.SettingsFile()))
    settings = ReadSettings(arguments.settings_file.value_or(folder.SettingsFile()));
  settings.server.address = arguments.address.value_or(settings.server.address);
  settings.server.port = arguments.port.value_or(settings.server.port);
  ScanOptions of_drawings = arguments.settings;
  of_drawings.kind = Kind::kDesign;
  for (const std::string& path : arguments.watch)
    settings.folders.push_back(FolderToWatch(path, arguments.prefix, arguments.settings));
  for (const std::string& path : arguments.watch_designs)
    settings.folders.push_back(FolderToWatch(path, arguments.prefix, of_drawings));
  std::mutex mutex;
  const auto log = [&](const std::string& line) {
    const std::scoped_lock lock(mutex);
    PrintError(line);
  };
  Serve(folder.root(), settings, job, log, [&](const std::string& address) {
    const std::scoped_lock lock(mutex);
    WriteMember({{"address", address}}, "address", "Serving at " + address, arguments.style);
  });
  return 0;
}

std::string Age(std::int64_t seconds) {
  constexpr std::int64_t kHour = 3600;
  if (seconds < 2 * kHour) return fmt::format("{} min", seconds / 60);
  return seconds < 48 * kHour ? fmt::format("{} h", seconds / kHour)
                              : fmt::format("{} days", seconds / (24 * kHour));
}

Table StatusTable(const StatusResult& status) {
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
      backup ? fmt::format("{} ago, to {}", Age(backup->age_seconds), backup->folder) : "never");
  if (backup && backup->damaged > 0)
    add("problem", fmt::format("that backup found {} damaged files there; its disk may be failing",
                               backup->damaged));
  add("next backup", daemon.next_backup.value_or(""));
  if (status.purge_unfinished)
    add("problem", "a removal is not yet purged; `ostraca reindex` finishes it");
  for (const std::string& problem : daemon.problems) add("problem", problem);
  add("failures", fmt::format("{} set aside", status.failures.size()));
  for (const FailedFile& file : status.failures) add("set aside", file.path + ": " + file.reason);
  return table;
}

int RunStatus(const Arguments& arguments, const TaskContext& job) {
  const Json status = Client(ArchiveOf(arguments), job).Call("status");
  Write(status, StatusTable(status.get<StatusResult>()), arguments.style);
  return 0;
}

Table ReportTable(const ReindexResult& report) {
  Table table{{"what", "name", "detail"}};
  const auto add = [&](const char* what, const std::string& name, const std::string& detail = {}) {
    table.rows.push_back({{what}, {name}, {detail}});
  };
  for (const std::string& id : report.new_objects) add("new", id);
  for (const std::string& id : report.new_designs) add("new design", id);
  for (const auto& [id, message] : report.failed) add("failed", id, message);
  for (const auto& [path, message] : report.set_aside) add("set aside", path, message);
  for (const std::string& id : report.missing_sources) add("source missing", id);
  for (const Proposed& it : report.proposals)
    add("proposed", it.object,
        fmt::format("design {}: {}, score {:.2f}", it.design, NameOf(it.verdict), it.score));
  return table;
}

int RunReindex(const Arguments& arguments, const TaskContext& job) {
  Client client(ArchiveOf(arguments), job);
  const bool only_shows = arguments.command == "report";
  const Json json = only_shows ? client.Call("report", ReportRequest{arguments.report})
                               : client.Call("reindex", ReindexRequest{arguments.all});
  const auto report = json.get<ReindexResult>();
  const Json counts{{"renewed", report.renewed},
                    {"failed", report.failed.size()},
                    {"missing_sources", report.missing_sources.size()},
                    {"new", report.new_objects.size() + report.new_designs.size()},
                    {"proposed", report.proposals.size()}};
  const Table summary = TableOf(
      Json::array({counts}),
      {{"/renewed"}, {"/failed"}, {"/missing_sources"}, {"/new"}, {"/proposed"}}, arguments.style);
  if (arguments.style == Style::kTable) {
    PrintLine(fmt::format("Reindex {}, from {} to {}", report.number, report.started_at,
                          report.finished_at));
    Write(json, ReportTable(report), arguments.style);
  }
  Write(json, only_shows && arguments.style == Style::kCsv ? ReportTable(report) : summary,
        arguments.style);
  if (only_shows) return 0;
  PrintErrors(report.failed);
  return report.failed.empty() ? 0 : 1;
}

int RunProposals(const Arguments& arguments, const TaskContext& job) {
  const Json result =
      Client(ArchiveOf(arguments), job).Call("proposals", ProposalsRequest{arguments.where});
  Write(result,
        TableOf(result["proposals"],
                {{"/object"}, {"/design"}, {"/score", 2}, {"/verdict"}, {"/run"}}, arguments.style),
        arguments.style);
  if (result["total"] == 0 && arguments.style == Style::kTable)
    PrintLine("No proposals await a decision.");
  return 0;
}

int RunCheck(const Arguments& arguments, const TaskContext& job) {
  const CheckResult result = CheckArchive(ArchiveOf(arguments), job);
  const int status = result.ok ? 0 : 1;
  if (arguments.style != Style::kTable) {
    const Json json = result;
    Write(json,
          TableOf(json["problems"], {{"/part"}, {"/name"}, {"/problem"}, {"/repair"}},
                  arguments.style),
          arguments.style);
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

int RunBackup(const Arguments& arguments, const TaskContext& job) {
  const std::vector<std::string>& names = arguments.names;
  const bool restores = arguments.command == "restore";
  const BackupResult result = restores
                                  ? Restore(names[0], names[1], arguments.restore, job)
                                  : BackUp(ArchiveOf(arguments), names[0], arguments.backup, job);
  for (const auto& messages : {result.warnings, result.damaged, result.failed})
    PrintErrorLines(messages);
  const Json json = result;
  Write(json,
        TableOf(Json::array({json}),
                {{"/folder"},
                 {"/name"},
                 {"/records"},
                 {"/files"},
                 {"/copied_files"},
                 {"/copied_bytes"},
                 {"/verified_files"}},
                arguments.style),
        arguments.style);
  if (restores)
    PrintError("repeat any holds and removals that came after the last backup in that folder");
  return result.failed.empty() && result.damaged.empty() ? 0 : 1;
}

int RunToken(const Arguments& arguments, const TaskContext& job) {
  Client client(ArchiveOf(arguments), job);
  Json result;
  if (arguments.command == "token add") {
    result = client.Call("add_token", TokenRequest{arguments.names[0],
                                                   arguments.may_edit ? Role::kEdit : Role::kRead});
    PrintError("keep this token now: it is not stored. From here on every request needs one");
    WriteMember(result, "token", result["token"].get<std::string>(), arguments.style);
    return 0;
  }
  if (arguments.command == "token revoke") {
    result = client.Call("revoke_token", NameRequest{arguments.names[0]});
  } else {
    result = client.Call(arguments.command == "token reset" ? "reset_tokens" : "tokens");
  }
  Write(result,
        TableOf(result["tokens"], {{"/name"}, {"/role"}, {"/created_at"}, {"/revoked_at"}},
                arguments.style),
        arguments.style);
  if (result["tokens"].empty() && arguments.style == Style::kTable)
    PrintLine(
        "No tokens: only this machine's users who may write to the archive can use the HTTP API.");
  return 0;
}

}  // namespace

Commands OperatingCommands() {
  return {{"init", RunInit},        {"serve", RunServe},      {"status", RunStatus},
          {"reindex", RunReindex},  {"report", RunReindex},   {"proposals", RunProposals},
          {"check", RunCheck},      {"backup", RunBackup},    {"restore", RunBackup},
          {"token add", RunToken},  {"token list", RunToken}, {"token revoke", RunToken},
          {"token reset", RunToken}};
}

}  // namespace ostraca
