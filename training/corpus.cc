#include "training/corpus.h"

#include <opencv2/imgproc.hpp>

#include "base/files.h"
#include "base/installation.h"
#include "base/parallel.h"
#include "features/segmentation/segmenter.h"
#include "geometry/image_filters.h"
#include "synthetic/face.h"
#include "synthetic/sketch.h"

namespace ostraca {
namespace {

constexpr std::uint64_t kFirstSeed = 0xC0'0000'0000;
constexpr int kSherdsOfDesign = 4;

CorpusSherd MakeSherd(const SimulatedFace& face, const Sketch& sketch, const Segmenter& segmenter) {
  const cv::Rect box = cv::boundingRect(face.mask);
  CorpusSherd sherd{
      ComputePhaseField(segmenter.Segment({face.height_mm(box).clone(), face.mask(box).clone()}))};
  constexpr int kStep = static_cast<int>(kHeightMapPxPerMm);
  sherd.in_drawing_mm.create(box.size() / kStep);
  for (cv::Point at; at.y < sherd.in_drawing_mm.rows; ++at.y) {
    for (at.x = 0; at.x < sherd.in_drawing_mm.cols; ++at.x) {
      const cv::Point2f on_paddle = face.map(box.tl() + at * kStep + cv::Point(kStep, kStep) / 2);
      sherd.in_drawing_mm(at) = on_paddle.x < 0 ? on_paddle
                                                : sketch.Locate(on_paddle) * kSimulatedMmPerPx +
                                                      cv::Point2f(1, 1) * kDrawingRimMm;
    }
  }
  return sherd;
}

}  // namespace

Corpus SimulateCorpus(std::size_t families, const TaskContext& task) {
  const Segmenter segmenter(
      DecodeWeights(std::string(kShippedWeights), ReadFile(DataFile(kShippedWeights))));
  Corpus corpus{std::vector<CorpusDesign>(families * Corpus::kFamilySize),
                std::vector<PhaseField>(families)};
  ParallelFor(task, "simulating", corpus.designs.size(), [&](std::size_t i) {
    const std::size_t family = i / Corpus::kFamilySize;
    const SimulatedDesign design = SimulateDesign(kFirstSeed + family, i % Corpus::kFamilySize);
    Random random(kFirstSeed + i);
    const Sketch sketch = SimulateSketch(design, random);
    constexpr double kSpeckPx = 8;
    corpus.designs[i].drawing = ComputePhaseField(
        RasterizeDrawing(AreaOpen(cv::Mat1b(sketch.drawing > 127), kSpeckPx), kSimulatedMmPerPx));
    for (int n = 0; n < kSherdsOfDesign; ++n) {
      const FaceOptions options = RandomStoreRoomOptions(random);
      corpus.designs[i].sherds.push_back(
          MakeSherd(SimulateFace(design, options, random), sketch, segmenter));
    }
    if (i % Corpus::kFamilySize != 0) return;
    FaceOptions options = RandomStoreRoomOptions(random);
    options.finish = static_cast<Finish>(random.Between(1, kFinishes - 1));
    corpus.regular[family] =
        MakeSherd(SimulateFace(design, options, random), sketch, segmenter).field;
  });
  return corpus;
}

}  // namespace ostraca
