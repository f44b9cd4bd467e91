// benchmark-real DATA
// On real sherds: the accuracy with each representation of a sherd, and the verdicts with each
// sherd's own design in the library and out of it. docs/performance.md says what DATA holds.

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "base/files.h"
#include "base/parallel.h"
#include "benchmarks/page.h"
#include "evaluation/datasets.h"
#include "features/pattern/describe.h"
#include "features/segmentation/dog_baseline.h"
#include "matching/pattern/chamfer.h"
#include "matching/pattern/matcher.h"
#include "matching/pattern/registration.h"
#include "service/evaluate.h"
#include "service/search.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

// A design's score, given its index in the list of designs.
using Scorer = std::function<double(std::size_t)>;

std::string FormatRanks(const std::string& name, const Archive& archive, const SherdLabels& labels,
                        const std::function<Scorer(const CurveSegmentation&)>& prepare) {
  const std::vector<Record> designs = archive.List(Collection::kDesigns);
  std::vector<std::ptrdiff_t> ranks(labels.size());
  ParallelFor(AllCores(), "", labels.size(), [&](std::size_t i) {
    const Scorer score = prepare(archive.features().LoadSegmentation(
        archive.Find(Collection::kObjects, labels[i].first).value().serial));
    std::vector<double> scores;
    double own = 0;
    for (const Record& design : designs) {
      scores.push_back(score(scores.size()));
      if (design.id == labels[i].second) own = scores.back();
    }
    ranks[i] = std::ranges::count_if(scores, [&](double other) { return other >= own; });
  });
  return fmt::format("| {} | {} | {} |\n", name, std::ranges::count(ranks, 1),
                     std::ranges::count_if(ranks, [](auto rank) { return rank <= 10; }));
}

void ReportRepresentations(const Archive& archive, const SherdLabels& labels) {
  std::vector<Pattern> patterns;
  std::vector<CurveSegmentation> segmentations;
  for (const Record& design : archive.List(Collection::kDesigns)) {
    patterns.push_back(archive.features().LoadPattern(design.serial));
    segmentations.push_back(archive.features().LoadSegmentation(design.serial));
  }
  const auto by_registration = [&](const CurveSegmentation& segmentation) -> Scorer {
    const auto sherd = std::make_shared<Pattern>(
        Describe({.findings = {.kind = Kind::kSherd}, .segmentation = segmentation}));
    static const SearchOptions kDefaults;
    return [&, sherd, matcher = Matcher(*sherd, kDefaults)](std::size_t i) {
      return matcher.Match(patterns[i]).value_or(PairMatch{-100}).log_odds;
    };
  };
  const auto as_height_map = [](const cv::Mat1b& curves, const CurveSegmentation& segmentation) {
    CurveSegmentation drawn{{cv::Mat1f(), segmentation.height_map.mask}};
    curves.convertTo(drawn.height_map.height, CV_32F, 1.0 / 255);
    return drawn;
  };
  std::string text = TableHead({"searched exhaustively with", "first", "in the first ten"});
  text += FormatRanks("the curves of a difference of Gaussians", archive, labels,
                      [&](const CurveSegmentation& it) {
                        return by_registration(as_height_map(DogCurves(it.height_map), it));
                      });
  text += FormatRanks(
      "the curves of the three steps", archive, labels,
      [&](const CurveSegmentation& it) { return by_registration(as_height_map(it.curves, it)); });
  text += FormatRanks("the relief alone", archive, labels, [&](const CurveSegmentation& it) {
    return by_registration({it.height_map});
  });
  text += FormatRanks("the drawing that the network restores, alone", archive, labels,
                      [&](const CurveSegmentation& it) {
                        return by_registration({{it.restored, it.height_map.mask}});
                      });
  text += FormatRanks("that drawing with some of the relief (the default)", archive, labels,
                      by_registration);
  text += FormatRanks(
      "the default's poses, ranked by Chamfer distance", archive, labels,
      [&](const CurveSegmentation& it) -> Scorer {
        return [&, it, moving = MovingImage(ComputePhaseField(it), SearchOptions().scale_range)](
                   std::size_t i) {
          const std::optional<Registration> fit = Register(moving, patterns[i]);
          return fit ? -MeasureChamfer(it, segmentations[i], fit->first.warp).distance_mm : -1e9;
        };
      });
  Publish("representations", text);
}

void ReportSearches(const Context& context, const std::filesystem::path& table) {
  const SherdLabels labels = ReadSherdLabels(table);
  int without = 0;
  for (const auto& [sherd, design] : labels) {
    SearchRequest others{{sherd}};
    for (const Summary& other : ListObjects(context).designs) {
      if (other.id != design) others.among.push_back(other.id);
    }
    if (Identify(context, others).verdict == Verdict::kMatch) ++without;
  }
  const SearchScores it =
      Evaluate(context, {NamedBytes{"labels.csv", ReadFile(table)}}).search.value();
  const auto count = static_cast<double>(labels.size());
  Publish(
      "real",
      TableHead({fmt::format("of {} sherds", count), ""}) +
          fmt::format(
              "| `identify`: the true design is first | {:.0f} |\n"
              "| it is in the first ten | {:.0f} |\n"
              "| `find`: mean average precision | {:.3f} |\n"
              "| `match` verdicts that are right, and wrong | {} and {} |\n"
              "| `match` verdicts with the sherd's own design taken out of the library | {} |\n",
              count * it.cmc.at(0), count * it.cmc.at(9), it.map, it.right_matches,
              it.wrong_matches, without));
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a failure ends the run.
  using namespace ostraca;
  if (argc != 2) {
    fmt::print(stderr, "usage: benchmark-real DATA\n");
    return 2;
  }
  KeepLibrariesSerial();
  const std::filesystem::path data = *std::next(argv);
  const Scratch scratch;
  MakeRealArchive(data, scratch.path());
  const SherdLabels labels = ReadSherdLabels(data / "sherds/labels.csv");
  ReportSearches(Context(scratch.path(), Archive::Access::kRead, AllCores()),
                 data / "sherds/labels.csv");
  ReportRepresentations(Archive(scratch.path(), Archive::Access::kRead), labels);
}
