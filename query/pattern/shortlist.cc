#include "query/pattern/shortlist.h"

#include <algorithm>
#include <set>
#include <utility>

#include "store/feature_indexes.h"

namespace ostraca {

ShortlistOptions ChooseShortlistOptions(const Pattern& query, Kind candidate_kind,
                                        std::size_t num_candidates, const SearchOptions& options,
                                        int round) {
  struct Effort {
    std::size_t k;
    std::size_t nprobe;
    std::size_t verified;
    std::size_t reranked;
  };
  // A design may be on many sherds, and the more there are, the more wrong ones come before its
  // last.
  const std::size_t sherds = std::min<std::size_t>(256, 112 + num_candidates / 100);
  const Effort effort = query.is_drawing ? Effort{sherds / 4, 12, 5 * sherds, sherds}
                        : candidate_kind == Kind::kDesign ? Effort{48, 12, 96, 28}
                                                          : Effort{64, 12, 256, 32};
  const std::size_t factor = std::size_t{1} << static_cast<unsigned>(round);
  return {{.num_to_verify = effort.verified * factor,
           .keypoints = {.scale_range = options.scale_range + query.scale_range},
           .k = std::min<std::size_t>(effort.k * factor, 512),
           .nprobe = effort.nprobe},
          {.num_to_rerank = effort.reranked * factor},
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
  candidates =
      VerifyPoses(archive.features(), variants, std::move(candidates), options.verification, task);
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
