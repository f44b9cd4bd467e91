#include "server/scheduler.h"

#include <chrono>
#include <cstdlib>
#include <thread>
#include <tuple>
#include <utility>

#include "base/clock.h"
#include "service/reindex.h"
#include "store/curation/removal.h"
#include "store/upkeep/runs.h"

namespace ostraca {
namespace {

std::string RunReindex(Context& context) {
  const ReindexResult it = Reindex(context, {.retry = false});
  return fmt::format("report {}: {} new, {} renewed, {} failed, {} proposed", it.number,
                     it.new_objects.size() + it.new_designs.size(), it.renewed, it.failed.size(),
                     it.proposals.size());
}

std::string RunBackup(Context& context) {
  const BackupResult it = BackUpAsSet(context, {});
  if (!it.failed.empty()) Fail(ErrorKind::kStorage, "{}", it.failed.front());
  return fmt::format("{}: copied {} of {} files, and verified {}{}", it.name, it.copied_files,
                     it.files, it.verified_files,
                     it.damaged.empty() ? ""
                                        : fmt::format("; damage in {}, such as: {}",
                                                      it.damaged.size(), it.damaged.front()));
}

}  // namespace

Scheduler::Scheduler(const Context& host, const DaemonSettings& settings, Log log,
                     std::function<bool()> is_stopping, std::time_t now)
    : host_(host), log_(std::move(log)), is_stopping_(std::move(is_stopping)), flushed_at_(now) {
  if (settings.reindex.enabled) {
    reindex_.emplace(
        host.archive(), "reindex", ParseTimeOfDay(settings.reindex.at),
        [this] { Do("reindex", RunReindex); }, now);
  }
  if (settings.backup.folder) {
    backup_.emplace(
        host.archive(), "backup", ParseTimeOfDay(settings.backup.at),
        [this] { Do("backup", RunBackup); }, now);
  }
}

void Scheduler::Do(const std::string& what, const Work& work) {
  const auto note = [&](std::string text) {
    const std::scoped_lock lock(mutex_);
    working_on_[what] = std::move(text);
  };
  const auto report = [&](std::string_view stage, std::size_t done, std::size_t total) {
    note(fmt::format("{}: {}{}", what, stage,
                     total > 0 ? fmt::format(", {} of {}", done, total) : ""));
  };
  note(what);
  try {
    Context context =
        host_.For({}, {host_.task().threads, report, is_stopping_}, Archive::Access::kWrite);
    log_(fmt::format("{} done, {}", what, work(context)));
    note("");
  } catch (const std::exception& error) {
    log_(fmt::format("{} did not finish: {}", what, error.what()));
    note("");
    throw;
  }
}

void Scheduler::Whenever(const std::function<bool(const Archive&)>& is_due, const std::string& what,
                         const Work& work) {
  using namespace std::chrono_literals;
  for (auto next = std::chrono::steady_clock::now(); !is_stopping_();
       std::this_thread::sleep_for(100ms)) {
    if (std::chrono::steady_clock::now() < next) continue;
    try {
      Archive archive = host_.archive().Latest();
      if (is_due(archive) && archive.CanWrite()) Do(what, work);
      next = std::chrono::steady_clock::now() + 1s;
    } catch (const std::exception&) {
      next = std::chrono::steady_clock::now() + 1min;  // Do has logged it.
    }
  }
}

void Scheduler::KeepPurging() {
  // One that is under way will finish by itself.
  const auto is_left = [](const Archive& archive) {
    return IsPurgeOwed(archive) && archive.purging().TryTake();
  };
  Whenever(is_left, "purge", [](Context& context) {
    PurgeDeleted(context.archive(), context.task());
    return "of a removal that was cut short";
  });
}

void Scheduler::KeepRenewing() {
  Whenever(IsRenewalDue, "renewal", [](Context& context) {
    const RenewResult it = RenewStale(context, {});
    if (!it.failed.empty() && IsRenewalDue(context.archive()))
      Fail(ErrorKind::kUnavailable, "{}: {}", it.failed.front().id, it.failed.front().message);
    return fmt::format("{} renewed, {} failed", it.renewed, it.failed.size());
  });
}

void Scheduler::Poll(std::time_t now) {
  try {
    // Not before there is room on the disk.
    if (Archive archive = host_.archive().Latest(); !has_recovered_ && archive.CanWrite()) {
      has_recovered_ = true;
      archive.Recover();
      if (UnfinishedRun(archive) && archive.reindexing().TryTake()) Do("reindex", RunReindex);
    }
  } catch (const std::exception& error) {
    log_(fmt::format("left for the night: {}", error.what()));
  }
  if (reindex_) reindex_->Poll(now);
  if (backup_ && !is_stopping_()) backup_->Poll(now);
  if (std::abs(now - flushed_at_) < 60) return;
  flushed_at_ = now;
  try {
    host_.archive().Latest().Flush();
  } catch (const Error& error) {
    log_(error.what());
  }
}

void Scheduler::Describe(DaemonStatus& status, std::time_t now) const {
  for (const auto& [daily, name, next] : {std::tuple(&reindex_, "reindex", &status.next_reindex),
                                          {&backup_, "backup", &status.next_backup}}) {
    if (!*daily) continue;
    *next = UtcText((*daily)->Next(now));
    if (const std::string error = (*daily)->LastError(); !error.empty())
      status.problems.push_back(fmt::format("the last {} failed: {}", name, error));
  }
  const std::scoped_lock lock(mutex_);
  for (const auto& [what, stage] : working_on_) {
    if (!stage.empty()) status.working_on += (status.working_on.empty() ? "" : "; ") + stage;
  }
}

}  // namespace ostraca
