// benchmark-simulated [SHERDS DESIGNS WEAR SEED]
// How well the three searches do on a simulated collection that is added the ordinary way.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "base/parallel.h"
#include "evaluation/metrics.h"
#include "service/search.h"
#include "synthetic/datasets.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

using Truths = std::map<std::string, SherdTruth>;

Truths Populate(Context& context, const SherdDatasetOptions& options) {
  std::map<std::string, std::vector<NamedBytes>> folders;
  const auto keep = [&](const NamedBytes& file) {
    folders[file.name.substr(0, file.name.find('/'))].push_back(file);
  };
  Truths truths;
  for (const SherdTruth& truth : SimulateSherdDataset(options, keep, AllCores()))
    truths[truth.sherd] = truth;
  const ScanOptions settings{.mm_per_px = kSimulatedMmPerPx};
  AddFiles(context, folders["designs"], {Collection::kDesigns, settings});
  AddFiles(context, folders["scans"], {Collection::kObjects, settings});
  return truths;
}

double SharedMm2(const SherdTruth& a, const SherdTruth& b) {
  if (a.design != b.design) return 0;
  return cv::countNonZero(a.footprint & b.footprint) * kSimulatedMmPerPx * kSimulatedMmPerPx;
}

void MeasureIdentify(const Context& context, const Truths& truths) {
  int first = 0;
  for (const auto& [id, truth] : truths) {
    const std::vector<Match> hits = Identify(context, {{id}, {.top = 1}}).hits;
    if (!hits.empty() && hits[0].design == truth.design) ++first;
  }
  fmt::print("identify: the true design is first for {} of {}\n", first, truths.size());
}

void MeasureFindDesign(const Context& context, const Truths& truths, bool exhaustive) {
  std::map<std::string, std::size_t> counts;
  for (const auto& [id, truth] : truths) ++counts[truth.design];
  double sum = 0;
  for (const auto& [design, count] : counts) {
    std::vector<bool> is_relevant;
    for (const Match& hit :
         FindSherds(context, {{design}, {.top = 24, .exhaustive = exhaustive}}).hits)
      is_relevant.push_back(truths.at(hit.object).design == design);
    sum += AveragePrecision(is_relevant, count);
  }
  fmt::print("find DESIGN{}: mAP {:.3f} over {} designs, counting the top 24\n",
             exhaustive ? " --exhaustive" : "", sum / static_cast<double>(counts.size()),
             counts.size());
}

void MeasureFindSherd(const Context& context, const Truths& truths) {
  constexpr double kTrueOverlapMm2 = 100;
  int asked = 0;
  int right = 0;
  for (const auto& entry : truths) {
    const SherdTruth& truth = entry.second;
    const auto shares_half = [&](const auto& other) {
      return other.first != truth.sherd &&
             2 * SharedMm2(truth, other.second) >= SharedMm2(truth, truth);
    };
    if (std::ranges::none_of(truths, shares_half)) continue;
    ++asked;
    const std::vector<Match> hits = FindSherds(context, {{truth.sherd}, {.top = 1}}).hits;
    if (!hits.empty() && SharedMm2(truth, truths.at(hits[0].object)) >= kTrueOverlapMm2) ++right;
  }
  fmt::print(
      "find SHERD: a sherd that shares {} mm² or more is first for {} of the {} that share half "
      "their area ({:.1f}%)\n",
      kTrueOverlapMm2, right, asked, 100.0 * right / asked);
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {
  using namespace ostraca;
  KeepLibrariesSerial();
  const std::vector<std::string> words(argv, std::next(argv, argc));
  SherdDatasetOptions options{.designs = 30, .sherds = 300};
  if (words.size() == 5) {
    options = {std::stoi(words[2]), std::stoi(words[1]), std::stod(words[3]),
               std::stoull(words[4])};
  }
  fmt::print("Simulated: {} sherds of {} designs, wear {}, seed {}\n", options.sherds,
             options.designs, options.wear, options.seed);
  const Scratch scratch;
  ArchiveFolder::Create(scratch.path());
  Context context(scratch.path(), Archive::Access::kWrite, AllCores());
  const Truths truths = Populate(context, options);
  MeasureIdentify(context, truths);
  MeasureFindDesign(context, truths, false);
  MeasureFindDesign(context, truths, true);
  MeasureFindSherd(context, truths);
}
