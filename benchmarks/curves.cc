// benchmark-curves [WEIGHTS]
// Curve segmentation on simulated sherds of designs that were never trained on: the tuned baseline,
// the three steps and the ablations of Lu et al., and the time against their procedure as written.

#include <fmt/core.h>

#include <functional>
#include <opencv2/core.hpp>

#include "base/files.h"
#include "base/installation.h"
#include "base/parallel.h"
#include "benchmarks/page.h"
#include "benchmarks/paper_procedure.h"
#include "benchmarks/timing.h"
#include "evaluation/metrics.h"
#include "features/segmentation/dog_baseline.h"
#include "features/segmentation/segmenter.h"
#include "geometry/image_filters.h"
#include "synthetic/face.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

constexpr double kPxPerMm = 1 / kHeightMapMmPerPx;

struct Case {
  HeightMap height_map;
  cv::Mat1b truth;
  SegmenterOutput output;
};

using Method = std::function<cv::Mat1b(const Case&)>;

std::vector<Case> Simulate(std::size_t count, std::uint64_t first_seed, const FaceOptions& options,
                           const Segmenter& segmenter) {
  std::vector<Case> cases(count);
  ParallelFor(AllCores(), "", count, [&](std::size_t i) {
    Random random(first_seed + i);
    const SimulatedFace face = SimulateFace(SimulateDesign(first_seed + i), options, random);
    // Detrended, as unrolling would leave it.
    const HeightMap height_map{
        cv::Mat1f(face.height_mm -
                  NormalizedConvolutionOrder1(face.height_mm, face.mask, 4 * kPxPerMm)),
        face.mask};
    cases[i] = {height_map, face.curves, segmenter.Infer(height_map)};
  });
  return cases;
}

CurveScores Measure(const std::vector<Case>& cases, const Method& method) {
  std::vector<CurveScores> scores(cases.size());
  ParallelFor(AllCores(), "", cases.size(), [&](std::size_t i) {
    scores[i] =
        CompareCurves(cv::Mat1b(method(cases[i]) & cases[i].height_map.mask), cases[i].truth);
  });
  return MeanScores(scores);
}

// Reports the best of `settings` on the test cases themselves, which favours a tuned method.
std::string FormatRow(const std::string& name, const std::vector<Case>& cases,
                      const std::vector<Method>& settings) {
  CurveScores best;
  for (const Method& method : settings) {
    if (const CurveScores scores = Measure(cases, method); scores.f > best.f) best = scores;
  }
  return fmt::format("| {} | {:.3f} | {:.3f} | {:.3f} |\n", name, best.precision, best.recall,
                     best.f);
}

std::vector<Method> DogSettings() {
  std::vector<Method> settings;
  for (const double narrow_mm : {0.35, 0.5, 0.7}) {
    for (const double wide_mm : {0.9, 1.3, 2.0}) {
      for (const double threshold : {0.0, 0.2, 0.5, 0.9}) {
        for (const double area_mm2 : {3, 12}) {
          settings.emplace_back([=](const Case& it) {
            return DogCurves(it.height_map, {narrow_mm, wide_mm, threshold, area_mm2});
          });
        }
      }
    }
  }
  return settings;
}

std::string FormatTier(const std::string& tier, const std::vector<Case>& cases,
                       bool with_ablations) {
  const auto lines = [](const Case& it) {
    return PruneSkeleton(DetectSkeleton(it.output), it.output);
  };
  std::string text = FormatRow(tier + ": difference of Gaussians, tuned", cases, DogSettings());
  text += FormatRow(tier + ": the three steps", cases, {[](const Case& it) {
                      return PostprocessCurves(it.height_map, it.output).curves;
                    }});
  if (!with_ablations) return text;
  text += FormatRow(tier + ": Step I draws the curves directly", cases,
                    {[](const Case& it) { return cv::Mat1b(it.output.ridge > 0.5); }});
  text += FormatRow(tier + ": without Step II", cases, {[](const Case& it) {
                      return RecoverWidth(DetectSkeleton(it.output), it.output.half_width_mm,
                                          it.output.ridge);
                    }});
  std::vector<Method> dilations;
  for (const double radius_px : {2, 3, 4, 5})
    dilations.emplace_back([=](const Case& it) { return Dilate(lines(it), radius_px); });
  text += FormatRow(tier + ": a dilation for Step III, tuned", cases, dilations);
  return text +
         FormatRow(tier + ": Step III on the raw depth, as in the paper", cases,
                   {[&](const Case& it) {
                     return RecoverWidth(lines(it), it.output.half_width_mm, it.height_map.height);
                   }});
}

std::string FormatTime(const std::vector<Case>& cases, const Segmenter& segmenter) {
  double own = 0;
  double paper = 0;
  for (const Case& it : cases) {
    CurveSegmentation segmentation;
    own += MeasureSeconds([&] { segmentation = segmenter.Segment(it.height_map); });
    paper += MeasureSeconds([&] { RunPaperNetworks(segmentation); });
  }
  const auto count = static_cast<double>(cases.size());
  return fmt::format(
      "\nFinding a sherd's curves takes {:.0f} ms on one thread. The paper's two networks as "
      "written, with random weights, take {:.0f} ms,\nof which that is {:.1f}%.\n",
      1000 * own / count, 1000 * paper / count, 100 * own / paper);
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {
  using namespace ostraca;
  KeepLibrariesSerial();
  const std::filesystem::path path = argc > 1 ? *std::next(argv) : DataFile(kShippedWeights);
  const Segmenter segmenter(DecodeWeights(path, ReadFile(path)));
  std::string text = TableHead({"simulated", "precision", "recall", "F"});
  text += FormatTier("clear", Simulate(40, 9000, {.wear = kClearWear}, segmenter), false);
  text += FormatTier("moderate", Simulate(40, 9100, {.wear = kModerateWear}, segmenter), false);
  text += FormatTier("hard", Simulate(200, 9200, {.wear = kHardWear}, segmenter), true);
  text += FormatTier("hard, at half the depth",
                     Simulate(40, 9400, {.wear = kHardWear, .depth = 0.5}, segmenter), false);
  text += FormatTime(Simulate(5, 9500, {.min_area_mm2 = 1000, .max_area_mm2 = 2000}, segmenter),
                     segmenter);
  Publish("curves", text);
}
