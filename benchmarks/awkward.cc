// benchmark-awkward DATA
// Identifies the real sherds as they are, and again in each form in which people make such files.
// docs/performance.md says what DATA holds.

#include "tests/support/awkward.h"

#include <fmt/format.h>

#include <map>

#include "base/parallel.h"
#include "benchmarks/page.h"
#include "evaluation/datasets.h"
#include "indexer/whole_file.h"
#include "io/png.h"
#include "io/readers.h"
#include "io/writers.h"
#include "service/search.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

struct Form {
  std::string name;
  SourceFile file;
  ScanOptions options{.mm_per_px = 0.1};
};

std::vector<Form> MakeForms(const std::filesystem::path& scan, const HeightMap& face,
                            Random& random) {
  std::vector<Form> forms{{"as a rendered rubbing",
                           {"a.png", EncodePng(RenderRubbing(face, random))},
                           {.kind = StatedKind::kRubbing, .mm_per_px = kRubbingMmPerPx}}};
  const SourceFile file = ReadWholeFile(scan, {}, {});
  if (scan.extension() == ".png") {
    const cv::Mat1b levels = DecodeGreyPng(file.bytes);
    cv::Mat1b inverted(~levels + 1);
    cv::Mat1b on_white(levels * 0.98 + 1);
    forms.push_back(
        {"a depth image, inverted", {"a.png", EncodePng(inverted.setTo(0, levels == 0))}});
    forms.push_back(
        {"a depth image, on white", {"a.png", EncodePng(on_white.setTo(255, levels == 0))}});
    return forms;
  }
  const GriddedSherd sherd(ReadSurface(file));
  forms.push_back({"with a rilled back", {"a.ply", EncodePly(WithRilledBack(sherd))}});
  forms.push_back({"with a filled back", {"a.ply", EncodePly(WithFilledBack(sherd))}});
  forms.push_back({"on a turntable", {"a.ply", EncodePly(OnTurntable(sherd))}});
  forms.push_back({"on cloth", {"a.ply", EncodePly(OnCloth(sherd, random))}});
  forms.push_back({"beside a scale bar", {"a.ply", EncodePly(BesideScaleBar(sherd))}});
  return forms;
}

struct Tally {
  int sherds = 0;
  int first = 0;
  int first_as_is = 0;
  int still_first = 0;
  int wrong_matches = 0;
};

void Report(const std::filesystem::path& data, const Context& context) {
  std::map<std::string, Tally> tallies;
  Random random(1);
  for (const auto& [sherd, design] : ReadSherdLabels(data / "sherds/labels.csv")) {
    const LoadedObject stored = LoadStored(context, {sherd}, Collection::kObjects);
    const bool was_first = Identify(context, {{sherd}}).hits.at(0).design == design;
    for (const Form& form :
         MakeForms(data / "sherds/scans" / stored.record.current.original.file.name,
                   stored.features.extracted.segmentation.height_map, random)) {
      Tally& tally = tallies[form.name];
      ++tally.sherds;
      tally.first_as_is += was_first ? 1 : 0;
      try {
        const Match best =
            Identify(context, {{form.file.name, form.file, form.options}}).hits.at(0);
        tally.first += best.design == design ? 1 : 0;
        tally.still_first += was_first && best.design == design ? 1 : 0;
        tally.wrong_matches += best.design != design && best.verdict == Verdict::kMatch ? 1 : 0;
        if (was_first && best.design != design)
          fmt::print(stderr, "{} {}: {} comes first\n", sherd, form.name, best.design);
      } catch (const std::exception& error) {
        fmt::print(stderr, "{} {}: {}\n", sherd, form.name, error.what());
      }
    }
  }
  std::string text = TableHead({"a real sherd", "the true design is first",
                                "of those for which it is first as they are", "a wrong `match`"});
  for (const auto& [name, it] : tallies)
    text += fmt::format("| {} | {} of {} | {} of {} | {} |\n", name, it.first, it.sherds,
                        it.still_first, it.first_as_is, it.wrong_matches);
  Publish("awkward", text);
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {
  using namespace ostraca;
  if (argc != 2) {
    fmt::print(stderr, "usage: benchmark-awkward DATA\n");
    return 2;
  }
  KeepLibrariesSerial();
  const std::filesystem::path data = *std::next(argv);
  const Scratch scratch;
  MakeRealArchive(data, scratch.path());
  Report(data, Context(scratch.path(), Archive::Access::kRead, AllCores()));
}
