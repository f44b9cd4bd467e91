#include "service/status.h"

#include <ctime>
#include <filesystem>

#include "base/clock.h"
#include "store/curation/removal.h"
#include "store/upkeep/runs.h"

namespace ostraca {

StatusResult Status(const Context& service, const Empty& /*request*/) {
  const Archive& archive = service.archive();
  StatusResult result{.sherds = archive.ListLive(Kind::kSherd, Artefact::kPattern).size(),
                      .reliefs = archive.ListLive(Kind::kRelief, Artefact::kShape).size(),
                      .designs = archive.ListLive(Kind::kDesign, Artefact::kPattern).size(),
                      .reindex_unfinished = UnfinishedRun(archive).has_value(),
                      .purge_unfinished = IsPurgeOwed(archive),
                      .role = service.caller().role,
                      .token_name = service.caller().name};
  for (const Kind kind : {Kind::kSherd, Kind::kRelief, Kind::kDesign})
    result.stale += archive.CountStale(kind);
  if (const auto run = FinishedRun(archive)) result.last_reindex = run->finished_at;
  if (const auto backup = LastBackup(archive.folder()))
    result.last_backup = {UtcText(backup->time), std::time(nullptr) - backup->time, backup->folder,
                          backup->damaged};
  if (service.options().daemon) result.daemon = service.options().daemon();
  if (result.role == Role::kRead) {
    if (result.last_backup) result.last_backup->folder.clear();
    if (result.daemon) result.daemon->folders.clear();
    if (result.daemon) result.daemon->problems.clear();
    return result;
  }
  result.holds = ListHolds(archive).size();
  for (const QuarantinedFile& it : OpenSetAside(archive))
    result.failures.push_back({it.path, it.id, it.trouble, it.reason, it.since});
  return result;
}

CheckResult Check(const Context& service, const Empty& /*request*/) {
  return CheckArchive(service.archive().folder().root(), service.job());
}

BackupResult BackUpAsSet(const Context& service, const Empty& /*request*/) {
  const std::optional<std::filesystem::path>& folder = service.options().backup_folder;
  if (!folder) Fail(ErrorKind::kConflict, "the daemon's settings name no folder for backups");
  BackupOptions options = service.options().backup;
  options.is_unattended = true;
  return BackUp(service.archive().folder().root(), *folder, options, service.job());
}

}  // namespace ostraca
