#include "query/pattern/search.h"

#include <algorithm>
#include <set>
#include <utility>

#include "store/feature_indexes.h"

namespace ostraca {
namespace {

// Drops repeated objects, then adds others from the scope until there are `min_count`.
void CompleteShortlist(const std::vector<LiveObject>& in_scope, std::size_t min_count,
                       std::vector<Candidate>& candidates) {
  std::set<std::uint64_t> serials;
  const auto is_new = [&](const LiveObject& it) { return serials.insert(it.serial).second; };
  std::erase_if(candidates, [&](const Candidate& it) { return !is_new(it.found); });
  for (auto it = in_scope.begin(); it != in_scope.end() && candidates.size() < min_count; ++it) {
    if (is_new(*it)) candidates.push_back({*it});
  }
}

}  // namespace

StageOptions ChooseStageOptions(const Pattern& query, const SearchOptions& options) {
  const double scale_range = options.scale_range + query.scale_range;
  if (query.is_drawing) {
    // With the votes of a clean drawing, verification ranks nearly as re-ranking does. A sherd
    // overlaps few of a drawing's keypoints, so all of them are used, each with a small k.
    const std::size_t shortlist = std::max<std::size_t>(26, options.top * 11 / 10);
    return {{.num_to_verify = 6 * shortlist,
             .keypoints = {.scale_range = scale_range},
             .k = std::min<std::size_t>(shortlist / 3, 256),
             .min_nprobe = shortlist / 8},
            {.num_to_rerank = shortlist, .scale_range = options.scale_range},
            {options}};
  }
  // A sherd's descriptors are degraded by wear, so fewer keypoints are used, each with a large k.
  const std::size_t shortlist = std::max<std::size_t>(32, options.top * 4 / 3);
  return {{.num_to_verify = 3 * shortlist,
           .keypoints = {.spacing_mm = 4, .scale_range = scale_range},
           .k = std::clamp<std::size_t>(shortlist, 96, 512)},
          {.num_to_rerank = shortlist, .scale_range = options.scale_range},
          {options}};
}

std::vector<Hit> Search(const Archive& archive, const Pattern& query,
                        const CurveSegmentation& query_segmentation, Kind kind, const Scope& scope,
                        const SearchOptions& options, const TaskContext& task, SearchTrace* trace) {
  const StageOptions stages = ChooseStageOptions(query, options);
  const std::vector<LiveObject> in_scope = ListInScope(archive, kind, Artefact::kPattern, scope);
  // The first two stages cost about as much as re-ranking their shortlist, so a small scope skips
  // them.
  const bool reranks_all = options.exhaustive || options.rank == PatternReranker::kChamfer ||
                           in_scope.size() <= 2 * stages.verification.num_to_rerank;
  std::vector<Candidate> candidates;
  if (!reranks_all) {
    const VectorIndex index(archive, MakeIndexSpec(kind, DescriptorType::kPattern));
    const std::vector<Pattern> variants = MakeMirrorVariants(query, options.mirror);
    candidates = RetrieveByVoting(index, variants, in_scope, stages.retrieval, task);
    RecordStage(trace, "retrieve", candidates);
    candidates = VerifyCoarsely(archive.features(), variants, std::move(candidates),
                                stages.verification, task);
    RecordStage(trace, "verify", candidates);
  }
  CompleteShortlist(in_scope, reranks_all ? in_scope.size() : stages.verification.num_to_rerank,
                    candidates);
  const auto reranker = MakeReranker(
      archive.features(), {query, query_segmentation, kind, in_scope.size()}, stages.rerank);
  std::vector<Hit> hits = Rerank(candidates, *reranker, options.top, task);
  RecordStage(trace, "rerank", hits);
  return hits;
}

}  // namespace ostraca
