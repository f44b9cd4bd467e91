#pragma once

// What each reindex did. It names records by key, so that what is held or removed later drops out
// of its report.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "store/archive.h"

namespace ostraca {

struct ReindexRun {
  std::uint64_t number = 0;
  std::string started_at;
  std::string finished_at;  // Empty while it runs, or if it was interrupted.
  // Features with serials up to this are extracted again even if they are fresh.
  std::uint64_t redo_through = 0;
  std::size_t renewed = 0;
  std::vector<std::uint64_t> added;
  std::vector<std::uint64_t> failed;
  // The numbers of the groups that it started, and of those that it added sherds to.
  std::vector<std::uint64_t> new_groups;
  std::vector<std::uint64_t> grown_groups;
  // How far `--all` has come, since features that turn out the same keep their serials: the keys of
  // the last design and object that were extracted, and the serial of the last sherd that was
  // matched.
  std::uint64_t redone_design = 0;
  std::uint64_t redone_object = 0;
  std::uint64_t rematched = 0;
  OSTRACA_FIELDS(number, started_at, finished_at, redo_through, renewed, added, failed, new_groups,
                 grown_groups, redone_design, redone_object, rematched)

  [[nodiscard]] bool RedoesAll() const { return redo_through > 0; }
  [[nodiscard]] std::uint64_t& LastRedone(Collection collection) {
    return collection == Collection::kDesigns ? redone_design : redone_object;
  }
};

// The run that was interrupted or is in progress; and a finished run, by default the last.
[[nodiscard]] std::optional<ReindexRun> UnfinishedRun(const Archive& archive);
[[nodiscard]] std::optional<ReindexRun> FinishedRun(const Archive& archive,
                                                    std::uint64_t number = 0);

// The unfinished one, or else a new one, which is stored as unfinished.
[[nodiscard]] ReindexRun BeginRun(Archive& archive, bool all);
// Both store an unfinished run; the edit is for the commit of the work that it counts.
[[nodiscard]] Edit PutProgress(const ReindexRun& run);
void StoreProgress(Archive& archive, const ReindexRun& run);
// Stores it as finished, with the records that were added since the last run.
ReindexRun FinishRun(Archive& archive, ReindexRun run);

// Why a record could not be extracted, or used as a query, at the last attempt.
struct RecordFailure {
  std::string message;
  std::string stamp;  // The stamp that was attempted, if the file itself is at fault.
  std::string tried;  // The same for any fault, if searches should not wait for a retry.
  OSTRACA_FIELDS(message, stamp, tried)
};

// Nullopt erases.
[[nodiscard]] Edit PutFailure(std::uint64_t key, const std::optional<RecordFailure>& failure);
[[nodiscard]] std::optional<RecordFailure> LoadFailure(const Archive& archive, std::uint64_t key);
// Whether extraction at the current stamp has been tried, and has failed.
[[nodiscard]] bool HasFailedToRenew(const Archive& archive, std::uint64_t key, Kind kind);

// The local day, counted from 1970, for which a daily task was last done.
[[nodiscard]] std::optional<std::int64_t> LoadDayDone(const Archive& archive,
                                                      const std::string& task);
void StoreDayDone(Archive& archive, const std::string& task, std::int64_t day);

}  // namespace ostraca
