#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/job.h"
#include "indexer/revise.h"
#include "indexer/workers.h"
#include "service/masks.h"
#include "service/messages.h"
#include "service/subject.h"
#include "store/archive.h"
#include "store/vector_index.h"

namespace ostraca {

// Every operation on an archive. Requests and results carry bytes, never users' paths to open. All
// throw Error; kNotFound means that a name is no id. Those that are not const need a writer.
class Service {
 public:
  static void Init(const std::filesystem::path& root) { ArchiveFolder::Create(root); }

  Service(const std::filesystem::path& root, Archive::Access access, Job job,
          WorkerOptions workers = {})
      : job_(std::move(job)), archive_(root, access, job_), worker_options_(std::move(workers)) {}

  // See Batch. `paths` name the files in the reports.
  void Add(const std::vector<std::string>& paths, const std::function<Incoming(std::size_t)>& load,
           const IngestOptions& options, const std::function<void(const AddedFile&)>& report);
  // The ids whose source files have gone from below a folder, which are marked so.
  std::vector<std::string> NoteMissing(Collection collection, const std::string& folder);

  ChangeResult Set(const SetRequest& request);
  ChangeResult Rename(const RenameRequest& request);
  RemoveResult Remove(const std::vector<std::string>& names);
  ReindexResult Reindex(bool all);
  // None goes back to the weights that came with the program. Sherds are stale until a reindex.
  WeightsResult SetWeights(const std::optional<NamedBytes>& file);

  // Whether a name is an id; with `only`, in that collection.
  [[nodiscard]] bool Holds(const std::string& name, std::optional<Collection> only) const;
  [[nodiscard]] ListResult List() const;
  [[nodiscard]] ShowResult Show(const ShowRequest& request) const;
  [[nodiscard]] SegmentResult Segment(const Subject& subject) const;
  // A file needs no archive to be segmented.
  [[nodiscard]] static SegmentResult SegmentFile(const Subject& subject, const Job& job);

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
  // Started when first needed, since most searches extract nothing.
  [[nodiscard]] Workers& Extractors() const;
  [[nodiscard]] std::vector<Loaded> Load(const Subject& subject,
                                         std::optional<Collection> only) const;
  [[nodiscard]] SearchScores ScoreSearches(const std::map<std::string, std::string>& labels) const;
  [[nodiscard]] SearchResult SearchAmong(Collection among, const SearchRequest& request,
                                         const Job& job) const;

  Job job_;
  Archive archive_;
  mutable IndexCache indexes_{&archive_};
  WorkerOptions worker_options_;
  mutable std::mutex mutex_;
  mutable std::optional<Workers> workers_;
};

}  // namespace ostraca
