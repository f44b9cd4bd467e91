#include "query/pattern/shortlist.h"

#include <algorithm>
#include <set>
#include <utility>

#include "store/feature_indexes.h"

namespace ostraca {

ShortlistOptions ChooseShortlistOptions(const Pattern& query, Kind candidate_kind,
                                        const SearchOptions& options, int round) {
  struct Effort {
    std::size_t k;
    std::size_t nprobe;
    std::size_t verified;
    std::size_t reranked;
  };
  const Effort effort = query.is_drawing                  ? Effort{24, 8, 480, 128}
                        : candidate_kind == Kind::kDesign ? Effort{64, 8, 64, 28}
                                                          : Effort{48, 8, 96, 24};
  const std::size_t factor = std::size_t{1} << static_cast<unsigned>(round);
  return {{.num_to_verify = effort.verified * factor,
           .keypoints = {.scale_range = options.scale_range + query.scale_range},
           .k = std::min<std::size_t>(effort.k * factor, 512),
           .nprobe = effort.nprobe},
          {.num_to_rerank = effort.reranked * factor, .scale_range = options.scale_range},
          options.mirror};
}

std::vector<LiveObject> MakeShortlist(const Archive& archive, const Pattern& query, Kind kind,
                                      const std::vector<LiveObject>& among,
                                      const ShortlistOptions& options, const TaskContext& task,
                                      SearchTrace* trace) {
  // The two stages cost about as much as re-ranking their shortlist.
  const std::size_t count = options.verification.num_to_rerank;
  if (among.size() <= 2 * count) return among;
  const VectorIndex index(archive, MakeIndexSpec(kind, DescriptorType::kPattern));
  const std::vector<Pattern> variants = MakeMirrorVariants(query, options.mirror);
  std::vector<Candidate> candidates =
      RetrieveByVoting(index, variants, among, options.retrieval, task);
  RecordStage(trace, "retrieve", candidates);
  candidates = VerifyCoarsely(archive.features(), variants, std::move(candidates),
                              options.verification, task);
  RecordStage(trace, "verify", candidates);

  std::vector<LiveObject> shortlist;
  std::set<std::uint64_t> serials;
  const auto add = [&](const LiveObject& it) {
    if (serials.insert(it.serial).second) shortlist.push_back(it);
  };
  for (const Candidate& candidate : candidates) add(candidate.found);
  for (auto it = among.begin(); it != among.end() && shortlist.size() < count; ++it) add(*it);
  return shortlist;
}

}  // namespace ostraca
