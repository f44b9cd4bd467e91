// The networks that searches use: their inference against LibTorch's, and that their training
// learns.

#include "training/matching.h"

#include <hwy/targets.h>

#include <numeric>
#include <opencv2/core.hpp>
#include <tuple>

#include "features/segmentation/segmenter.h"
#include "features/surface/descriptor.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"
#include "training/carving_views.h"
#include "training/layers.h"
#include "training/unet.h"

// LibTorch replaces the macro CHECK with one that aborts, so these tests use REQUIRE.

namespace ostraca {
namespace {

// The mean loss of the last tenth of the steps over that of the first.
double LossRatio(int steps, const auto& train) {
  std::vector<double> losses;
  const Layers layers = train(MatchingTrainingOptions{
      .steps = steps, .on_step = [&](int /*step*/, double loss) { losses.push_back(loss); }});
  for (const Layer& layer : layers) REQUIRE(cv::checkRange(layer.weights));
  return std::reduce(losses.end() - steps / 10, losses.end()) /
         std::reduce(losses.begin(), losses.begin() + steps / 10);
}

}  // namespace

TEST_CASE("a convolution gives what LibTorch's does") {
  Random random(1);
  const FeatureMap image{{12, 8}, random.WhiteNoise({3, 96})};
  for (const auto& [side, stride, outputs] :
       {std::tuple(3, 1, 16), {4, 2, 32}, {3, 2, 64}, {3, 1, 125}}) {
    std::vector<at::Tensor> parameters = InitializeLayers({{side * side * 3, outputs}});
    parameters[1].fill_(0.3);
    const at::Tensor theirs =
        Conv2d(parameters, 0, ToTensor(image.pixels).view({1, 8, 12, 3}).permute({0, 3, 1, 2}),
               stride)
            .relu();
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      const FeatureMap ours = Convolve(ToLayers(parameters).at(0), image, stride);
      hwy::SetSupportedTargetsForTest(0);
      REQUIRE(ours.size == image.size / stride);
      REQUIRE(ToTensor(ours.pixels)
                  .allclose(theirs.permute({0, 2, 3, 1}).reshape({-1, outputs}), 0, 1e-5));
    }
  }
}

TEST_CASE("the curve networks give what LibTorch's do") {
  const Parameters parameters = RandomParameters(1);
  const HeightMap map{Random(1).WhiteNoise({64, 48}), cv::Mat1b(48, 64, 255)};
  const cv::Mat3f input = MakeNetworkInput(map);
  const auto flipped = [&](at::IntArrayRef axes) {
    return RunNetworks(parameters, AsTensor(input).unsqueeze(0).flip(axes)).flip(axes)[0];
  };
  const at::Tensor theirs =
      flipped({}).add(flipped({2})).add(flipped({3})).add(flipped({2, 3})).div(4);
  const SegmenterOutput ours = Segmenter(ToWeights(parameters)).Infer(map);
  REQUIRE(AsTensor(ours.restored)[0].allclose(theirs[kRestored], 0, 1e-4));
  REQUIRE(AsTensor(ours.refined_heat)[0].allclose(theirs[kRefinedHeat].sigmoid(), 0, 1e-4));
}

TEST_CASE("each matching network learns from a small corpus") {
  const Corpus corpus = SimulateCorpus(2, AllCores());
  REQUIRE(LossRatio(20, [&](const auto& options) { return TrainDescriptor(corpus, options, {}); }) <
          0.8);
  REQUIRE(LossRatio(60, [&](const auto& options) {
            return TrainPairNetwork(MinePairs(corpus, AllCores()), options, {});
          }) < 0.7);
  REQUIRE(LossRatio(60, [&](const auto& options) {
            return TrainFinishClassifier(40, options, AllCores());
          }) < 0.5);
}

TEST_CASE("the subject network learns, gives unit vectors, and teaches the patch network") {
  Layers subject;
  REQUIRE(LossRatio(150, [&](const auto& options) {
            return subject = TrainSubjectNetwork(16, options, AllCores());
          }) < 0.85);
  Random random(1);
  const cv::Mat1f rows = DescribeSubjects(CarvingViews(0, 4, {}).Batch(4, 2, random), subject);
  REQUIRE(rows.size() == cv::Size(SubjectNetwork::kSize, 10));
  REQUIRE(cv::norm(rows.row(9)) == doctest::Approx(1));
  REQUIRE(LossRatio(40, [&](const auto& options) {
            return TrainPatchNetwork(subject, 16, options, AllCores());
          }) < 0.85);
}

}  // namespace ostraca
