#include "benchmarks/scale/graph.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/parallel.h"
#include "matching/pattern/matcher.h"
#include "query/pattern/graph.h"
#include "store/groups.h"
#include "store/match_graph.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

struct Link {
  std::size_t number;  // Of the design, or of the other sherd.
  bool is_design;
  PairMatch match;
  PairMatch reverse;
};

std::optional<LiveObject> FindLive(const Archive& archive, bool is_design, std::size_t number) {
  const std::optional<Record> record = is_design
                                           ? archive.Find(Collection::kDesigns, DesignId(number))
                                           : archive.Find(Collection::kObjects, SherdId(number));
  if (!record || record->findings.kind == Kind::kRelief) return std::nullopt;
  return LiveObject{record->serial, record->key};
}

std::vector<Link> MakeLinks(const Archive& archive, std::size_t number) {
  const std::optional<LiveObject> sherd = FindLive(archive, false, number);
  if (!sherd) return {};
  const Pattern pattern = archive.features().LoadPattern(sherd->serial);
  const Matcher matcher(pattern, {});
  std::vector<Link> links;
  const auto add = [&](bool is_design, std::size_t other) {
    const std::optional<LiveObject> found = FindLive(archive, is_design, other);
    PairMatch reverse;
    if (const auto match =
            found ? matcher.Match(archive.features().LoadPattern(found->serial), &reverse)
                  : std::nullopt)
      links.push_back({other, is_design, *match, reverse});
  };
  const std::size_t design = number / kSherdsOfDesign;
  for (std::size_t i = 0; i < GraphOptions().designs_of_sherd; ++i) add(true, design + i);
  for (std::size_t i = 1; i <= 4; ++i)
    add(false, design * kSherdsOfDesign + (number + i) % kSherdsOfDesign);
  std::ranges::stable_sort(links, std::greater(), [](const Link& it) { return it.match.log_odds; });
  return links;
}

}  // namespace

void FillGraph(Archive& archive, const Sizes& sizes) {
  ParallelThenInOrder(AllCores(), "", sizes.sherds, [&](std::size_t number) {
    WriteBatch edits;
    const std::vector<Link> links = MakeLinks(archive, number);
    for (std::size_t offset = 0; offset < sizes.Most(); offset += sizes.sherds) {
      const std::optional<LiveObject> sherd = FindLive(archive, false, offset + number);
      if (!sherd) break;
      std::vector<Edge> designs;
      for (const Link& link : links) {
        const LiveObject other =
            FindLive(archive, link.is_design, link.number + (link.is_design ? 0 : offset)).value();
        if (link.is_design) {
          designs.push_back({other, true, link.match});
        } else {
          PutSherdEdge(*sherd, {other, false, link.match}, link.reverse, edits);
        }
      }
      PutDesignEdges(*sherd, designs, edits);
    }
    return [&, edits] {
      if (!edits.empty()) archive.database().Commit(edits);
    };
  });
  archive.database().Commit({PutCoverage(archive, {archive.Counter(), archive.Counter()})});
  // So that a night groups its new sherds alone.
  archive.database().Commit({PutGroupedCoverage(archive, LoadCoverage(archive))});
}

}  // namespace ostraca
