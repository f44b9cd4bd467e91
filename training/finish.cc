#include <ATen/TensorOperators.h>
#include <ATen/ops/log_softmax.h>
#include <fmt/core.h>

#include <opencv2/core.hpp>

#include "base/parallel.h"
#include "base/random.h"
#include "synthetic/face.h"
#include "training/layers.h"
#include "training/matching.h"
#include "training/optimizer.h"

namespace ostraca {
namespace {

constexpr std::uint64_t kFirstSeed = 0xF1'0000'0000;
constexpr int kInputs = 2 * kSpectrumRings * kSpectrumWedges;
constexpr int kBatchSize = 256;

// Half of the faces carry a design.
Finish FinishOf(int face) {
  return static_cast<Finish>(face % 2 == 0 ? 0 : 1 + face / 2 % (kFinishes - 1));
}

std::vector<cv::Mat1f> SimulateSpectra(int faces, const TaskContext& task) {
  constexpr std::size_t kFacesOfDesign = 20;
  std::vector<cv::Mat1f> spectra(static_cast<std::size_t>(faces));
  ParallelFor(task, "simulating", (spectra.size() + kFacesOfDesign - 1) / kFacesOfDesign,
              [&](std::size_t number) {
                const SimulatedDesign design = SimulateDesign(kFirstSeed + number);
                Random random(kFirstSeed + number);
                for (std::size_t i = number * kFacesOfDesign;
                     i < std::min(spectra.size(), (number + 1) * kFacesOfDesign); ++i) {
                  FaceOptions options = RandomStoreRoomOptions(random);
                  options.finish = FinishOf(static_cast<int>(i));
                  options.min_scale = 0.8;
                  options.max_scale = 1.25;
                  // Fresh surfaces are not in the store room's range.
                  if (random.Chance(0.3)) options.wear = random.Uniform(0, 0.4);
                  const SimulatedFace face = SimulateFace(design, options, random);
                  spectra[i] = MeasureTextureSpectrum({face.height_mm, face.mask});
                }
              });
  return spectra;
}

// The spectrum of the mirror image at random, with another slope, as another scanner would give.
cv::Mat1f Augment(const cv::Mat1f& spectrum, Random& random) {
  cv::Mat1f varied(spectrum + 0.1 * random.WhiteNoise(spectrum.size()));
  if (random.Chance(0.5))
    cv::flip(varied.colRange(1, varied.cols).clone(), varied.colRange(1, varied.cols), 1);
  const double slope = random.Normal(0.04);
  for (int row = 0; row < varied.rows; ++row) varied.row(row) += slope * (row % kSpectrumRings - 4);
  return varied.reshape(1, 1);
}

}  // namespace

Layers TrainFinishClassifier(int faces, const MatchingTrainingOptions& options,
                             const TaskContext& task) {
  const std::vector<cv::Mat1f> spectra = SimulateSpectra(faces, task);
  const auto loss = [&](const std::vector<at::Tensor>& working, int step) {
    Random random(static_cast<std::uint64_t>(step));
    cv::Mat1f inputs(kBatchSize, kInputs);
    // With label smoothing (Szegedy et al. 2016), since real finishes are unlike any simulated one.
    cv::Mat1f targets(kBatchSize, kFinishes, 0.001F);
    for (int row = 0; row < kBatchSize; ++row) {
      const int face = random.Between(0, faces - 1);
      Augment(spectra[static_cast<std::size_t>(face)], random).copyTo(inputs.row(row));
      targets(row, static_cast<int>(FinishOf(face))) = 1;
    }
    const at::Tensor hidden =
        Linear(working, 0, ToTensor(inputs).to(working.front().options())).relu();
    const at::Tensor logits = Linear(working, 2, Linear(working, 1, hidden).relu()).to(at::kFloat);
    return -(at::log_softmax(logits, 1) * ToTensor(targets).to(logits.device())).sum(1).mean();
  };
  std::vector<at::Tensor> parameters =
      InitializeLayers({{kInputs, 64}, {64, 64}, {64, kFinishes, 0.3}});
  Minimize(loss,
           {.steps = options.steps,
            .weight_decay = 1,
            .checkpoint = options.checkpoint,
            .run_name = fmt::format("finish {} {}", options.steps, faces),
            .on_step = options.on_step},
           parameters, task);
  return ToLayers(parameters);
}

}  // namespace ostraca
