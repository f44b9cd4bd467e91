#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/task_context.h"
#include "indexer/workers.h"
#include "service/curation/locations.h"
#include "service/messages.h"
#include "service/search/masks.h"
#include "service/subject.h"
#include "store/archive.h"
#include "store/upkeep/backup.h"
#include "store/upkeep/tokens.h"

namespace ostraca {

struct DaemonStatus;

struct Caller {
  Role role = Role::kOwner;
  std::string name;  // Of its token, if it has one.

  // A token's name stands, whatever is claimed.
  [[nodiscard]] std::string Signature(const std::string& claimed) const;
};

struct ServiceOptions {
  WorkerOptions workers;
  ColumnPolicy columns;
  std::optional<std::filesystem::path> backup_folder;
  BackupOptions backup;
  std::function<DaemonStatus()> daemon;  // Empty unless one holds the archive.
};

// An archive as one caller uses it, and the operations on scans; the headers in the subfolders have
// the rest, and operations.h lists them all. Requests and results carry bytes, never users' paths
// to open. All throw Error; kNotFound means that a name is no id. Those that are not const need a
// writer.
class Service {
 public:
  static void Init(const std::filesystem::path& root) { ArchiveFolder::Create(root); }

  Service(const std::filesystem::path& root, Archive::Access access, TaskContext job,
          ServiceOptions options = {});

  // Another on the same open archive and workers, which may be used at the same time. One for
  // reading sees the archive as it is now, throughout.
  [[nodiscard]] Service For(Caller caller, TaskContext job, Archive::Access access) const;

  [[nodiscard]] Archive& archive() { return archive_; }
  [[nodiscard]] const Archive& archive() const { return archive_; }
  [[nodiscard]] const TaskContext& job() const { return job_; }
  [[nodiscard]] const Caller& caller() const { return caller_; }
  [[nodiscard]] const ServiceOptions& options() const { return shared_->options; }
  // Started when first needed, since most searches extract nothing.
  [[nodiscard]] Workers& Extractors() const;

  // Says that these `features` are stale, with the remedy, which depends on whether a daemon runs.
  [[noreturn]] void FailStale(const std::string& features) const;

  // What is stored under a name, or all the parts of a file.
  [[nodiscard]] std::vector<LoadedObject> Load(const ObjectRef& subject,
                                               std::optional<Collection> only) const;

  // With as much of the catalogue as the caller may see.
  [[nodiscard]] std::vector<Summary> Summaries(const std::vector<Record>& records) const;

  // See Batch. `paths` name the files in the reports.
  void Add(const std::vector<std::string>& paths, const std::function<Incoming(std::size_t)>& load,
           const IngestOptions& options, const std::function<void(const AddedFile&)>& report);

  ChangeResult Set(const SetRequest& request);
  ChangeResult Rename(const RenameRequest& request);
  RemoveResult Remove(const RemoveRequest& request);
  // Sherds are then stale; see RenewStale.
  WeightsResult SetWeights(const WeightsRequest& request);

  [[nodiscard]] ListResult List(const ListRequest& request = {}) const;
  [[nodiscard]] ShowResult Show(const ShowRequest& request) const;
  [[nodiscard]] SegmentResult Segment(const ObjectRef& subject) const;
  // A file needs no archive to be segmented.
  [[nodiscard]] static SegmentResult SegmentFile(const ObjectRef& subject, const TaskContext& job);

  // The designs that a sherd may carry.
  [[nodiscard]] SearchResult Identify(const SearchRequest& request) const;
  // The sherds that carry a design, or that overlap a sherd.
  [[nodiscard]] SearchResult Find(const SearchRequest& request) const;
  // The places on reliefs and sherds that are like a marked region or a fragment.
  [[nodiscard]] SimilarResult Similar(const SimilarRequest& request) const;

  [[nodiscard]] Weights CurrentWeights() const;
  [[nodiscard]] WeightsResult ShowWeights() const;
  // Those that can be used; `failed` gets the others.
  [[nodiscard]] std::vector<MaskedSherd> ReadMasks(const std::vector<NamedBytes>& masks,
                                                   std::vector<Failure>& failed) const;
  [[nodiscard]] EvaluateResult Evaluate(const EvaluateRequest& request) const;

 private:
  struct Shared {
    ServiceOptions options;
    std::mutex mutex;
    std::string weights_id;
    std::shared_ptr<Workers> workers;
  };

  Service(std::shared_ptr<Shared> shared, Archive archive, Caller caller, TaskContext job);

  [[nodiscard]] SearchScores ScoreSearches(const std::map<std::string, std::string>& labels) const;
  [[nodiscard]] SearchResult SearchAmong(Collection among, const SearchRequest& request,
                                         const TaskContext& job) const;

  std::shared_ptr<Shared> shared_;
  TaskContext job_;
  Archive archive_;
  Caller caller_;
  mutable std::shared_ptr<Workers> workers_;  // Under the shared mutex.
};

}  // namespace ostraca
