#include "indexer/ingest.h"

#include <functional>
#include <memory>
#include <utility>

#include "base/clock.h"
#include "base/parallel.h"
#include "features/read/format.h"
#include "indexer/admission.h"
#include "store/curation/holds.h"
#include "store/index/index_upkeep.h"
#include "store/upkeep/sources.h"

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
  return {OutcomeOf(error), {}, error.what(), error.kind()};
}

class Ingester {
 public:
  Ingester(Archive& archive, Workers& workers, const Batch& batch, const IngestOptions& options,
           const Job& job)
      : archive_(archive),
        workers_(workers),
        batch_(batch),
        options_(options),
        job_(job),
        holdings_{&archive, options.collection} {}

  // Safe to call from several threads. Earlier files may yet change what Admit says.
  Pending Prepare(Incoming incoming) {
    const Format format = FormatFor(options_.collection, incoming.file.name);
    const Settings settings = RelevantSettings(options_.settings, options_.collection, format);
    Pending pending{.version = {.original = Original::Of(incoming.file),
                                .added_as = ValidId(incoming.id),
                                .added_at = UtcText(),
                                .source = incoming.source,
                                .added_with = settings,
                                .settings = settings}};
    pending.request = {.file = std::move(incoming.file),
                       .collection = options_.collection,
                       .settings = settings,
                       .goal = options_.dry_run ? Goal::kPattern : Goal::kEverything};
    if (IsNew(Judge(pending.version))) pending.parts = workers_.Extract(pending.request, job_);
    return pending;
  }

  Ingested Commit(Pending pending) {
    auto turn = archive_.Turn();
    // After a failed write, a record that can be read may not be on the disk.
    if (!options_.dry_run) archive_.database().Commit({});
    Admission admission;
    std::vector<Entry> entries;
    std::vector<Edit> edits;
    try {
      admission = Judge(pending.version);
      if (IsNew(admission) && pending.parts.empty()) {
        turn.unlock();
        pending.parts = workers_.Extract(pending.request, job_);
        turn.lock();
        admission = Judge(pending.version);
      }
      if (admission.outcome == Outcome::kHeld)
        return {Outcome::kHeld, {}, "is on hold, and was not stored; see `ostraca hold`"};
      if (IsNew(admission)) {
        const std::vector<TrayPlace> gone =
            LeaveOutRemoved(archive_, admission.records, pending.parts);
        if (!gone.empty()) NoteRemovedFrom(pending.version.original.file, gone, edits);
        entries =
            EntriesFor(holdings_, pending.version, admission.records, std::move(pending.parts));
      }
    } catch (const Error& error) {
      return Refusal(error);
    }
    Ingested result{admission.outcome,
                    IsNew(admission) ? std::vector<Record>() : admission.records};
    if (options_.dry_run) {
      for (const Entry& entry : entries) {
        if (!entry.record.held) result.records.push_back(entry.record);
        holdings_.pretended.push_back(entry.record);
      }
      return result;
    }
    // Also for bytes that are held already, which mends a damaged copy.
    archive_.KeepOriginal(pending.version.original, pending.request.file);
    if (IsNew(admission)) {
      NoteAddedAgain(options_.collection, pending.version, edits);
      result.records = archive_.Store(entries, std::move(edits));
      std::erase_if(result.records, std::mem_fn(&Record::held));
    } else {
      NoteFoundAgain(admission.records, pending.version.source);
    }
    return result;
  }

 private:
  static bool IsNew(const Admission& admission) {
    return admission.outcome == Outcome::kAdded || admission.outcome == Outcome::kReplaced;
  }

  Admission Judge(const Version& version) {
    const auto turn = archive_.Turn();
    if (batch_.vet) batch_.vet(version);
    return Admit(holdings_, version, options_.replace);
  }

  void NoteFoundAgain(const std::vector<Record>& records, const std::string& source) {
    for (Record record : records) {
      if (source.empty() || !std::exchange(record.current.source_missing, false)) continue;
      record.current.source = source;
      archive_.Store({{record}});
    }
  }

  Archive& archive_;
  Workers& workers_;
  const Batch& batch_;
  const IngestOptions& options_;
  const Job& job_;
  Holdings holdings_;
};

}  // namespace

void Ingest(Archive& archive, Workers& workers, const Batch& batch, const IngestOptions& options,
            const Job& job) {
  Ingester ingester(archive, workers, batch, options, job);
  IndexPacer pacer;
  ParallelThenInOrder(job, "adding", batch.size, [&](std::size_t index) -> std::function<void()> {
    try {
      const auto pending = std::make_shared<Pending>(ingester.Prepare(batch.load(index)));
      return [&, index, pending] {
        const Ingested ingested = ingester.Commit(std::move(*pending));
        batch.report(index, ingested);
        if (!options.dry_run) pacer.NoteStored(archive, ingested.records, job);
      };
    } catch (const Error& error) {
      return [&, index, refusal = Refusal(error)] { batch.report(index, refusal); };
    }
  });
  if (!options.dry_run) UpdateIndexes(archive, options.collection, Care::kQuick, job);
}

}  // namespace ostraca
