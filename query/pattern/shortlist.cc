#include "query/pattern/shortlist.h"

#include <algorithm>
#include <utility>

#include "store/feature_indexes.h"

namespace ostraca {

ShortlistOptions ChooseShortlistOptions(const Pattern& query, Kind candidate_kind,
                                        std::size_t num_candidates, const SearchOptions& options,
                                        int round) {
  struct Effort {
    std::size_t k;

    std::size_t verified;
    std::size_t reranked;
  };
  // A design may be on many sherds, and the more there are, the more wrong ones come before its
  // last.
  const std::size_t sherds = std::min<std::size_t>(256, 112 + num_candidates / 100);
  const Effort effort = query.is_drawing                  ? Effort{sherds / 4, 5 * sherds, sherds}
                        : candidate_kind == Kind::kDesign ? Effort{48, 96, 28}
                                                          : Effort{64, 256, 32};
  const std::size_t factor = std::size_t{1} << static_cast<unsigned>(round);
  return {{.num_to_verify = effort.verified * factor,
           .keypoints = {.scale_range = options.scale_range + query.scale_range},
           .k = std::min<std::size_t>(effort.k * factor, 512)},
          {.num_to_rerank = effort.reranked * factor},
          options.mirror};
}

std::vector<LiveObject> MakeShortlist(const Archive& archive, const Pattern& query, Kind kind,
                                      const SerialSet& among, const ShortlistOptions& options,
                                      const TaskContext& task, SearchTrace* trace) {
  const auto find_live = [&](const std::vector<std::uint64_t>& serials) {
    return archive.FindLive(kind, Artefact::kPattern, serials);
  };
  const auto record = [&](const char* stage, const std::vector<Candidate>& candidates) {
    if (trace == nullptr) return;
    trace->stages.push_back({stage});
    for (const Candidate& it : candidates)
      trace->stages.back().keys.push_back(find_live({it.serial}).at(0).key);
  };
  // The two stages cost about as much as re-ranking their shortlist.
  const std::size_t count = options.verification.num_to_rerank;
  if (among.size() <= 2 * count) return find_live(among.List());
  const VectorIndex index(archive, MakeIndexSpec(kind, DescriptorType::kPattern));
  const std::vector<Pattern> variants = MakeMirrorVariants(query, options.mirror);
  std::vector<Candidate> candidates =
      RetrieveByVoting(index, variants, among, options.retrieval, task);
  record("retrieve", candidates);
  candidates =
      VerifyPoses(archive.features(), variants, std::move(candidates), options.verification, task);
  record("verify", candidates);

  std::vector<std::uint64_t> shortlist;
  const auto add = [&](std::uint64_t serial) {
    if (std::ranges::count(shortlist, serial) == 0) shortlist.push_back(serial);
  };
  for (const Candidate& candidate : candidates) add(candidate.serial);
  for (const std::uint64_t serial : among.List(count)) {
    if (shortlist.size() < count) add(serial);
  }
  return find_live(shortlist);
}

}  // namespace ostraca
