#include "training/training.h"

#include <numeric>
#include <opencv2/imgproc.hpp>

#include "base/files.h"
#include "base/installation.h"
#include "evaluation/metrics.h"
#include "features/segmentation/dog_baseline.h"
#include "features/segmentation/segmenter.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

SimulatedFace MakeFace(std::uint64_t seed, const FaceOptions& options) {
  Random random(seed);
  return SimulateFace(SimulateDesign(seed), options, random);
}

double MeanF(double wear, const auto& segment) {
  std::vector<CurveScores> scores;
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    const SimulatedFace face = MakeFace(seed, {.wear = wear});
    scores.push_back(CompareCurves(segment(HeightMap{face.height_mm, face.mask}), face.curves));
  }
  return MeanScores(scores).f;
}

}  // namespace

// A regression test of the weights, on the simulator that trained them. It says nothing of real
// sherds: the hard tier was tuned until the baseline failed, and on the real ones the baseline's
// curves rank the true design first as often as the networks' do (`benchmark-real`).
TEST_CASE("the shipped networks still segment the simulated faces that they were trained for") {
  const auto learned = [](const HeightMap& map) { return ShippedSegmenter().Segment(map).curves; };
  const auto baseline = [](const HeightMap& map) { return DogCurves(map); };
  CHECK(MeanF(kClearWear, learned) > 0.9);
  // `benchmark-curves` measures 0.77 on 200 faces.
  const double hard = MeanF(kHardWear, learned);
  CHECK(hard > 0.7);
  CHECK(hard > MeanF(kHardWear, baseline) + 0.25);
  // The gap comes from the tier, and not from a broken baseline.
  CHECK(MeanF(kClearWear, baseline) > 0.7);
}

TEST_CASE("plain faces have next to no curves") {
  int curves = 0;
  int area = 0;
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const SimulatedFace face =
        MakeFace(seed, {.wear = 0.2 * static_cast<double>(seed), .finish = Finish::kPlain});
    curves += cv::countNonZero(ShippedSegmenter().Segment({face.height_mm, face.mask}).curves);
    area += cv::countNonZero(face.mask);
  }
  CHECK(curves < area / 50);
}

TEST_CASE("neither tiling nor the height scale changes what the networks see") {
  const SimulatedFace face = MakeFace(1, {.min_area_mm2 = 4000, .max_area_mm2 = 4001});
  const cv::Mat1f whole = ShippedSegmenter().Infer({face.height_mm, face.mask}).restored;
  CHECK(cv::norm(ShippedSegmenter().Infer({face.height_mm, face.mask}, 96).restored, whole,
                 cv::NORM_INF) < 1e-3);
  CHECK(cv::norm(ShippedSegmenter().Infer({cv::Mat1f(face.height_mm * 40), face.mask}).restored,
                 whole, cv::NORM_INF) < 1e-2);
}

TEST_CASE("width recovery gives a ridge its width at half height, within the scale's reach") {
  cv::Mat1f depth(40, 60, 0.0F);
  depth.colRange(27, 34) = 1;
  depth.colRange(50, 55) = 1;
  cv::Mat1b centre(depth.size(), 0);
  centre.col(29) = 255;
  cv::Mat1b expected(depth.size(), 0);
  expected.colRange(27, 34) = 255;
  CHECK(CompareCurves(RecoverWidth(centre, cv::Mat1f(depth.size(), 0.9F), depth), expected).f == 1);
}

TEST_CASE("a short run makes the loss fall, and one that was stopped ends the same") {
  const Scratch folder;
  std::vector<double> losses;
  TrainingOptions options{.steps = 40,
                          .checkpoint = folder / "run",
                          .on_step = [&](int, double loss) { losses.push_back(loss); }};
  const Weights straight = Train(options, {});
  CHECK(std::accumulate(losses.end() - 10, losses.end(), 0.0) <
        0.8 * std::accumulate(losses.begin(), losses.begin() + 10, 0.0));

  losses.clear();
  CHECK_REFUSED(Train(options, {.is_cancelled = [&] { return losses.size() == 15; }}),
                "interrupted");
  CHECK(Train(options, {}).tensors == straight.tensors);
  CHECK(losses.size() == 40);
  options.seed = 2;
  CHECK_REFUSED(Train(options, {}), "other options");
  WriteFile(options.checkpoint, AsBytes("not a checkpoint"));
  CHECK_REFUSED(Train(options, {}), "is damaged");
}

TEST_CASE("damaged or mismatched weights are refused by name") {
  const Bytes valid = ReadFile(DataFile(kShippedWeights));
  CHECK(valid.size() < 10'000'000);
  Bytes flipped = valid;
  flipped.at(valid.size() / 2) ^= 1U;
  CHECK_REFUSED(DecodeWeights("my.weights", flipped), "my.weights: holds weights that are damaged");
  CHECK_REFUSED(DecodeWeights("my.weights", ByteView(valid).first(30)),
                "my.weights: holds weights that are damaged");
  CHECK_REFUSED(DecodeWeights("my.weights", {}), "my.weights: is not a weights file");
  CHECK_REFUSED(DecodeWeights("my.weights", AsBytes("ostraca weights 99\n")),
                "my.weights: holds weights for other networks");
  Weights other = DecodeWeights("", valid);
  other.tensors.back().front() = NAN;
  CHECK_REFUSED(DecodeWeights("my.weights", EncodeWeights(other)), "not numbers");
  other.tensors.front().pop_back();
  CHECK_REFUSED(DecodeWeights("my.weights", EncodeWeights(other)), "for other networks");
}

}  // namespace ostraca
