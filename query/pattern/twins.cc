#include "query/pattern/twins.h"

#include "matching/pattern/matcher.h"
#include "query/pattern/shortlist.h"
#include "query/scope.h"

namespace ostraca {

std::vector<std::uint64_t> FindTwins(const Archive& archive, const Record& design,
                                     const TaskContext& task) {
  const SerialSet others =
      SelectInScope(archive, Kind::kDesign, Artefact::kPattern, {std::nullopt, design.key});
  const Pattern drawing = archive.features().LoadPattern(design.serial);
  if (others.empty() || drawing.local_features.keypoints.empty()) return {};
  Pattern moving = drawing;
  moving.is_drawing = false;
  // A copy stands out so far that the first few candidates are enough.
  ShortlistOptions effort = ChooseShortlistOptions(moving, Kind::kDesign, others.size(), {});
  effort.retrieval.num_to_verify = 6;
  effort.verification.num_to_rerank = 2;
  std::vector<std::uint64_t> twins;
  for (const LiveObject& other :
       MakeShortlist(archive, moving, Kind::kDesign, others, effort, task)) {
    if (AreOneDesign(drawing, archive.features().LoadPattern(other.serial)))
      twins.push_back(other.key);
  }
  return twins;
}

}  // namespace ostraca
