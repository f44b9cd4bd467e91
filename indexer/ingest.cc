#include "indexer/ingest.h"

#include <fmt/chrono.h>

#include <ctime>
#include <memory>
#include <mutex>
#include <utility>

#include "base/parallel.h"
#include "features/read/format.h"
#include "indexer/admission.h"
#include "store/vector_index.h"

namespace ostraca {
namespace {

// A file between being read and being stored.
struct Pending {
  ExtractRequest request;
  Version version;
  std::vector<Features> parts;  // Empty if it did not seem to need extracting.
};

Ingested Refusal(const Error& error) {
  if (error.kind() == ErrorKind::kCancelled) throw error;
  return {error.kind() == ErrorKind::kNotAScan ? Outcome::kNotAScan : Outcome::kFailed,
          {},
          error.what()};
}

class Ingester {
 public:
  Ingester(Archive& archive, Workers& workers, const IngestOptions& options, const Job& job)
      : archive_(archive),
        workers_(workers),
        options_(options),
        job_(job),
        holdings_{&archive, options.collection} {}

  // Safe to call from several threads. Earlier files may yet change what Admit says.
  Pending Prepare(Incoming incoming) {
    const Format format = FormatFor(options_.collection, incoming.file.name);
    const Settings settings = RelevantSettings(options_.settings, options_.collection, format);
    Pending pending{
        .version = {.original = Original::Of(incoming.file),
                    .added_as = ValidId(incoming.id),
                    .added_at = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
                    .source = incoming.source,
                    .added_with = settings,
                    .settings = settings}};
    pending.request = {.file = std::move(incoming.file),
                       .collection = options_.collection,
                       .settings = settings,
                       .goal = options_.dry_run ? Goal::kPattern : Goal::kEverything};
    std::unique_lock lock(mutex_);
    const bool is_new = IsNew(Admit(holdings_, pending.version, options_.replace));
    lock.unlock();
    if (is_new) pending.parts = workers_.Extract(pending.request, job_);
    return pending;
  }

  Ingested Commit(Pending pending) {
    const std::scoped_lock lock(mutex_);
    Admission admission;
    std::vector<Entry> entries;
    try {
      admission = Admit(holdings_, pending.version, options_.replace);
      if (IsNew(admission)) {
        if (pending.parts.empty()) pending.parts = workers_.Extract(pending.request, job_);
        entries = EntriesFor(holdings_, pending.version, admission.held, std::move(pending.parts));
      }
    } catch (const Error& error) {
      return Refusal(error);
    }
    Ingested result{admission.outcome, IsNew(admission) ? std::vector<Record>() : admission.held};
    if (options_.dry_run) {
      for (const Entry& entry : entries) {
        result.records.push_back(entry.record);
        holdings_.pretended.push_back(entry.record);
      }
      return result;
    }
    // Also for bytes that are held already, which mends a damaged copy.
    archive_.KeepOriginal(pending.version.original, pending.request.file);
    if (IsNew(admission)) {
      result.records = archive_.Store(entries);
    } else {
      NoteFoundAgain(admission.held, pending.version.source);
    }
    return result;
  }

 private:
  static bool IsNew(const Admission& admission) {
    return admission.outcome == Outcome::kAdded || admission.outcome == Outcome::kReplaced;
  }

  void NoteFoundAgain(const std::vector<Record>& records, const std::string& source) {
    for (Record record : records) {
      if (!std::exchange(record.current.source_missing, false)) continue;
      record.current.source = source;
      archive_.Store({{record}});
    }
  }

  Archive& archive_;
  Workers& workers_;
  const IngestOptions& options_;
  const Job& job_;
  std::mutex mutex_;
  Holdings holdings_;
};

}  // namespace

void Ingest(Archive& archive, Workers& workers, const Batch& batch, const IngestOptions& options,
            const Job& job) {
  Ingester ingester(archive, workers, options, job);
  ParallelThenInOrder(job, "adding", batch.size, [&](std::size_t index) -> std::function<void()> {
    try {
      const auto pending = std::make_shared<Pending>(ingester.Prepare(batch.load(index)));
      return [&, index, pending] { batch.report(index, ingester.Commit(std::move(*pending))); };
    } catch (const Error& error) {
      return [&, index, refusal = Refusal(error)] { batch.report(index, refusal); };
    }
  });
  if (!options.dry_run)
    VectorIndex::Update(archive, options.collection, VectorIndex::Care::kQuick, job);
}

}  // namespace ostraca
