#include "service/status.h"

#include <ctime>
#include <filesystem>

#include "base/clock.h"
#include "store/curation/removal.h"
#include "store/upkeep/runs.h"

namespace ostraca {

StatusResult Status(const Context& context, const Empty& /*request*/) {
  const Archive& archive = context.archive();
  StatusResult result{.sherds = archive.LiveSerials(Kind::kSherd, Artefact::kPattern).size(),
                      .reliefs = archive.LiveSerials(Kind::kRelief, Artefact::kShape).size(),
                      .designs = archive.LiveSerials(Kind::kDesign, Artefact::kPattern).size(),
                      .reindex_unfinished = UnfinishedRun(archive).has_value(),
                      .purge_unfinished = IsPurgeOwed(archive),
                      .role = context.caller().role,
                      .token_name = context.caller().name};
  for (const Kind kind : {Kind::kSherd, Kind::kRelief, Kind::kDesign})
    result.stale += archive.CountStale(kind);
  if (const auto run = FinishedRun(archive)) result.last_reindex = run->finished_at;
  if (const auto backup = LastBackup(archive.folder()))
    result.last_backup = {UtcText(backup->time), std::time(nullptr) - backup->time, backup->folder,
                          backup->damaged};
  if (context.options().daemon) result.daemon = context.options().daemon();
  if (result.role == Role::kRead) {
    if (result.last_backup) result.last_backup->folder.clear();
    if (result.daemon) result.daemon->folders.clear();
    if (result.daemon) result.daemon->problems.clear();
    return result;
  }
  result.holds = ListHolds(archive).size();
  for (const QuarantinedFile& it : ListUnresolvedQuarantined(archive))
    result.failures.push_back({it.path, it.id, it.trouble, it.reason, it.since});
  return result;
}

CheckResult Check(const Context& context, const Empty& /*request*/) {
  return CheckArchive(context.archive().folder().root(), context.task());
}

BackupResult BackUpAsSet(const Context& context, const Empty& /*request*/) {
  const std::optional<std::filesystem::path>& folder = context.options().backup_folder;
  if (!folder) Fail(ErrorKind::kConflict, "the daemon's settings name no folder for backups");
  BackupOptions options = context.options().backup;
  options.is_unattended = true;
  return BackUp(context.archive().folder().root(), *folder, options, context.task());
}

}  // namespace ostraca
