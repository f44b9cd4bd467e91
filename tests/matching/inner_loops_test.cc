// Compares each SIMD loop with a scalar version, on every instruction set that this processor has.

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "matching/pattern/chamfer.h"
#include "matching/pattern/descriptor_agreement.h"
#include "matching/pattern/descriptor_matching.h"
#include "matching/pattern/impression_channels.h"
#include "matching/pattern/match_quality.h"
#include "matching/pattern/normal_equations.h"
#include "matching/pattern/refinement.h"
#include "tests/support/samples.h"
#include "tests/support/targets.h"

namespace ostraca {
namespace {

Codes Noise(Random& random, int rows, int columns, double size) {
  Codes codes;
  random.WhiteNoise({columns, rows}).convertTo(codes, CV_8S, size);
  return codes;
}

int Product(const auto& a, int row, const Codes& b, int other, int first, int last) {
  int sum = 0;
  for (int i = first; i < last; ++i) sum += a(row, i) * b(other, i);
  return sum;
}

struct Point {
  cv::Point2f at;
  MonogenicSample sample;
  cv::Vec2f across;
};

std::vector<Point> ListPoints(const SampleBlock& block) {
  std::vector<Point> points;
  for (std::size_t i = 0; i < SampleBlock::kSize; ++i) {
    if (block.confidence[i] == 0) continue;
    const MonogenicSample sample{block.even[i],
                                 {block.odd_x[i], block.odd_y[i]},
                                 {block.orientation2_x[i], block.orientation2_y[i]},
                                 0,
                                 block.confidence[i],
                                 block.incoherence[i]};
    points.push_back(
        {{block.x_mm[i], block.y_mm[i]}, sample, {block.normal_x[i], block.normal_y[i]}});
  }
  return points;
}

// A crop of a design, warped onto the whole: deformed, slightly misaligned, and partly outside.
struct MisalignedPair {
  MisalignedPair() {
    Random random(1);
    warp.displacements_mm =
        cv::Mat(0.4 * random.WhiteNoise({2 * moving.nodes.width, moving.nodes.height})).reshape(2);
  }

  [[nodiscard]] static cv::Point2f Centre(cv::Point2f at) {
    return PhaseField::PixelCentreMm(
        {cvFloor(at.x / kFieldMmPerPx), cvFloor(at.y / kFieldMmPerPx)});
  }
  [[nodiscard]] MonogenicSample Rotated(MonogenicSample sample) const {
    sample.odd = Rotate(sample.odd, rotation);
    sample.orientation2 = Rotate(sample.orientation2, Rotate(rotation, rotation));
    return sample;
  }
  [[nodiscard]] bool IsNear(const Point& point) const {
    return cv::norm(point.at - support.anchor_mm) <= support.radius_mm;
  }

  // One sample's Hessian and gradient, for motion across its ridges.
  [[nodiscard]] std::pair<float, float> Linearize(const Point& point, cv::Point2f landed) const {
    const MonogenicSample sample = fixed.At(Centre(landed));
    const cv::Vec2f across = Rotate(point.across, rotation);
    const float own_odd = point.sample.odd.dot(point.across);
    const float odd = sample.odd.dot(across);
    const cv::Vec2f phase = Rotate({point.sample.even * sample.even + own_odd * odd,
                                    point.sample.even * odd - own_odd * sample.even},
                                   {1, sample.rad_per_mm * across.dot(Centre(landed) - landed)});
    const float size = std::hypot(phase[0], phase[1]);
    const float robust_weight =
        point.sample.confidence * sample.confidence *
        std::max(0.0F, Rotated(point.sample).orientation2.dot(sample.orientation2) + 0.1F) *
        (1 + 0.6F * phase[0] / (size + 1e-6F));
    return {robust_weight * size * sample.rad_per_mm * sample.rad_per_mm,
            1.2F * robust_weight * phase[1] * sample.rad_per_mm};
  }

  HeightMap drawn = RasterizeDrawing(cv::Mat1b(SimulateDesign(2).drawing > 127), kSimulatedMmPerPx);
  cv::Rect piece{0, 90, 171, 150};
  PhaseField fixed = ComputePhaseField(drawn);
  MovingImage moving{
      ComputePhaseField(HeightMap{drawn.height(piece).clone(), drawn.mask(piece).clone()}), 0.07};
  FreeFormDeformation warp{Sim2::FromCorrespondence({21.3F, 17.1F}, {17.9F, 40.2F}, 0.13F, 1.02F),
                           MovingImage::kNodeSpacingMm};
  cv::Vec2f rotation = warp.pose.scaled_rotation / warp.pose.Scale();
  SupportRegion support{{20, 18}, 15.5F};
};

template <int kUnknowns>
void Add(std::pair<float, float> terms, const cv::Vec<float, kUnknowns>& jacobian,
         NormalEquations<kUnknowns>& equations) {
  equations.hessian += terms.first * jacobian * jacobian.t();
  equations.gradient += terms.second * jacobian;
}

template <int kUnknowns>
void CheckClose(const NormalEquations<kUnknowns>& found, const NormalEquations<kUnknowns>& plain) {
  CHECK(cv::norm(found.hessian - plain.hessian) <= 2e-3 * cv::norm(plain.hessian));
  CHECK(cv::norm(found.gradient - plain.gradient) <= 2e-3 * cv::norm(plain.gradient));
}

}  // namespace

TEST_CASE("dot products of bytes are exact, whatever is left over of rows and panels") {
  Random random(1);
  const Codes stored = Noise(random, 21, 16, 90);
  cv::Mat1s rows;
  random.WhiteNoise({16, 15}).convertTo(rows, CV_16S, 20'000);
  const PackedCodes packed = PackedCodes::Of(stored);
  Codes back(stored.size());
  for (int i = 0; i < stored.rows; ++i) packed.Get(static_cast<std::size_t>(i), back[i]);
  CHECK(cv::countNonZero(back != stored) == 0);
  OnEachTarget([&] {
    cv::Mat1i products;
    DotProducts(rows.colRange(4, 14), packed.Part(4, 14), products);
    REQUIRE(products.size() == cv::Size(24, 15));
    products.forEach([&](int product, const int* at) {
      CHECK(product == (at[1] < stored.rows ? Product(rows, at[0], stored, at[1], 4, 14) : 0));
    });
  });
}

TEST_CASE("descriptor matching agrees with brute force over flipped and unflipped descriptors") {
  Random random(2);
  const LocalFeatures from{std::vector<Keypoint>(13), Noise(random, 13, kDescriptorSize, 35)};
  const Codes both = WithFlippedCopies(from).descriptors;
  Codes to = Noise(random, 70, kDescriptorSize, 25);
  for (int row = 0; row < to.rows; ++row)
    cv::addWeighted(to.row(row), 1, both.row(row * row % both.rows), 0.3 + 0.005 * row, 0,
                    to.row(row));
  std::vector<int> plain;
  for (int row = 0; row < both.rows; ++row) {
    std::vector<int> own(70);
    for (int other = 0; int& product : own)
      product = Product(both, row, to, other++, 0, kDescriptorSize);
    std::ranges::sort(own, std::greater());
    plain.insert(plain.end(), own.begin(), own.begin() + 4);
  }
  std::ranges::sort(plain, std::greater());
  OnEachTarget([&] {
    const std::vector<FeatureMatch> found =
        MatchDescriptors(PackedCodes::Of(from.descriptors), to, 30);
    REQUIRE(found.size() == 30);
    for (std::size_t i = 0; i < found.size(); ++i) {
      const int row = static_cast<int>(found[i].from) + (found[i].is_flipped ? 13 : 0);
      const int product = Product(both, row, to, static_cast<int>(found[i].to), 0, kDescriptorSize);
      CHECK(std::abs(product - plain[i]) < 32);
      CHECK(found[i].similarity ==
            doctest::Approx(product / std::pow(kQuantizationScale, 2)).epsilon(1e-3));
    }
  });
}

TEST_CASE("the descriptors' agreement is that of trying every pair of keypoints") {
  Random random(4);
  const auto scatter = [&](int count, double side_mm) {
    LocalFeatures features{{}, Noise(random, count, kDescriptorSize, 37)};
    for (int i = 0; i < count; ++i)
      features.keypoints.push_back({static_cast<float>(random.Uniform(0, side_mm)),
                                    static_cast<float>(random.Uniform(0, side_mm)),
                                    static_cast<float>(random.Angle())});
    return features;
  };
  const LocalFeatures moving = scatter(150, 30);
  // So dense that a run of the grid fills several vectors.
  const LocalFeatures fixed = scatter(400, 25);
  const LocalFeatures both = WithFlippedCopies(fixed);
  const std::vector<FreeFormDeformation> warps{
      {Sim2::FromCorrespondence({15, 15}, {10, 14}, 0.4F, 1.05F)},
      {Sim2::FromCorrespondence({15, 15}, {22, 3}, -2.5F, 0.95F)}};
  const auto plain = [&](std::span<const FreeFormDeformation> some) {
    double cubes = 0;
    for (int row = 0; const Keypoint& own : moving.keypoints) {
      int best = 0;
      for (const FreeFormDeformation& warp : some) {
        for (int other = 0; const Keypoint& it : both.keypoints) {
          if (cv::norm(warp(own.At()) - it.At()) <= 2.5 &&
              std::cos(it.rotation_rad - own.rotation_rad - warp.pose.RotationRad()) >=
                  std::cos(32 * std::numbers::pi / 180))
            best = std::max(best, Product(moving.descriptors, row, both.descriptors, other, 0,
                                          kDescriptorSize));
          ++other;
        }
      }
      cubes += std::pow(best / std::pow(kQuantizationScale, 2), 3);
      ++row;
    }
    return doctest::Approx(std::sqrt(cubes) - 0.57 * std::sqrt(150)).epsilon(1e-5);
  };
  OnEachTarget([&] {
    CHECK(DescriptorAgreement(moving, fixed, warps) == plain(warps));
    const float first = DescriptorAgreement(moving, fixed, {warps.data(), 1});
    const float second = DescriptorAgreement(moving, fixed, {&warps[1], 1});
    CHECK(first == plain({warps.data(), 1}));
    CHECK(BestDescriptorAgreement(moving, fixed, warps) == std::max(first, second));
    CHECK(DescriptorAgreement(moving, {}, warps) == plain({}));
  });
}

TEST_CASE("a flipped descriptor is that of the pattern rotated by 180 degrees") {
  const HeightMap drawn =
      RasterizeDrawing(cv::Mat1b(SimulateDesign(2).drawing > 127), kSimulatedMmPerPx);
  const cv::Rect even(0, 0, drawn.mask.cols / 2 * 2, drawn.mask.rows / 2 * 2);
  HeightMap rotated;
  cv::flip(drawn.height(even), rotated.height, -1);
  cv::flip(drawn.mask(even), rotated.mask, -1);
  const LocalFeatures upright = ExtractLocalFeatures(
      ComputePhaseField(HeightMap{drawn.height(even).clone(), drawn.mask(even).clone()}), {});
  const LocalFeatures other = ExtractLocalFeatures(ComputePhaseField(rotated), {});
  const std::vector<FeatureMatch> found =
      MatchDescriptors(PackedCodes::Of(upright.descriptors), other.descriptors, 10);
  REQUIRE_FALSE(found.empty());
  for (const FeatureMatch& best : found) {
    const Keypoint from =
        best.is_flipped ? upright.keypoints[best.from].Rotated180() : upright.keypoints[best.from];
    CHECK(best.similarity > 0.95);
    CHECK(std::cos(other.keypoints[best.to].rotation_rad - from.rotation_rad) < -0.99);
  }
}

TEST_CASE_FIXTURE(MisalignedPair, "the scores and normal equations of a similarity transform") {
  float directions = 0;
  float coarse_score = 0;
  NormalEquations<4> equations;
  for (const SampleBlock& block : moving.coarse) {
    float block_sum = 0;
    for (const Point& point : ListPoints(block)) {
      const MonogenicSample own = Rotated(point.sample);
      const MonogenicSample sample = fixed.At(Centre(warp.pose(point.at)));
      if (!IsNear(point)) continue;
      const float parallel = own.orientation2.dot(sample.orientation2);
      block_sum += own.confidence * sample.confidence * (1 + 3 * sample.incoherence) *
                   (own.even * sample.even + own.odd.dot(sample.odd) + 0.7F * parallel - 0.4F);
      directions += own.confidence * std::pow(std::max(0.0F, sample.confidence * parallel), 2.0F);
      const cv::Point2f arm = point.at - support.anchor_mm;
      const auto [x, y] = point.across.val;
      Add<4>(Linearize(point, warp.pose(point.at)),
             {x, y, arm.x * y - arm.y * x, arm.x * x + arm.y * y}, equations);
    }
    coarse_score += std::max(0.0F, block_sum);
  }
  REQUIRE(coarse_score > 1);
  OnEachTarget([&] {
    CHECK(DirectionAgreement(moving.coarse, fixed, warp.pose, support) ==
          doctest::Approx(directions).epsilon(2e-3));
    CHECK(CoarseScore(moving.coarse, fixed, warp.pose, support) ==
          doctest::Approx(coarse_score).epsilon(2e-3));
    CheckClose(LinearizeSimilarity(moving.coarse, fixed, warp.pose, support), equations);
  });
}

TEST_CASE_FIXTURE(MisalignedPair, "two steps bring a turned and scaled pose to the true one") {
  const cv::Point2f anchor(30, 28);
  const cv::Point2f shift(0, static_cast<float>(piece.y * kHeightMapMmPerPx));
  const Sim2 start = Sim2::FromCorrespondence(anchor, anchor + shift, 0.07F, 1.04F);
  const Sim2 pose =
      RefineSimilarity(moving.coarse, fixed, {start, anchor}, 0.07F, std::array{10.0F, 14.0F});
  CHECK(cv::norm(pose(anchor) - anchor - shift) < 0.2);
  CHECK(std::abs(pose.RotationRad()) < 0.02);
}

TEST_CASE_FIXTURE(MisalignedPair, "the normal equations of a deformation") {
  std::map<std::pair<int, int>, NormalEquations<8>> plain;
  for (const SampleBlock& block : moving.bending) {
    for (const Point& point : ListPoints(block)) {
      if (!IsNear(point)) continue;
      const cv::Point2f at = point.at / MovingImage::kNodeSpacingMm;
      const float right = at.x - std::floor(at.x);
      const float down = at.y - std::floor(at.y);
      cv::Vec<float, 8> jacobian;
      for (int i = 0; i < 8; ++i)
        jacobian[i] =
            (i / 2 % 2 == 0 ? 1 - right : right) * (i < 4 ? 1 - down : down) * point.across[i % 2];
      Add(Linearize(point, warp(point.at)), jacobian, plain[{cvFloor(at.x), cvFloor(at.y)}]);
    }
  }
  REQUIRE(plain.size() > 4);
  OnEachTarget([&] {
    const std::vector<CellEquations> cells =
        LinearizeDeformation(moving.bending, fixed, warp, support);
    CHECK(cells.size() == plain.size());
    for (const auto& [cell, equations] : cells) CheckClose(equations, plain.at({cell.x, cell.y}));
  });
}

TEST_CASE_FIXTURE(MisalignedPair, "the match quality, by local correlation") {
  const auto dot = [](const MonogenicSample& a, const MonogenicSample& b) {
    return a.even * b.even + a.odd.dot(b.odd) + a.orientation2.dot(b.orientation2);
  };
  cv::Mat3f products(cv::Size(moving.size_mm), cv::Vec3f());
  cv::Mat1f weights(products.size(), 0);
  MatchQuality plain;
  for (const SampleBlock& block : moving.fine) {
    for (const Point& point : ListPoints(block)) {
      const MonogenicSample own = Rotated(point.sample);
      const MonogenicSample sample = fixed.At(warp(point.at));
      const cv::Point cell(cvFloor(point.at.x), cvFloor(point.at.y));
      products(cell) = own.confidence * sample.confidence *
                       cv::Vec3f(dot(own, sample), dot(own, own), dot(sample, sample));
      weights(cell) = own.confidence * sample.confidence *
                      (1 + 5 * std::min(own.incoherence, sample.incoherence));
      plain.overlap_mm2 += sample.confidence >= MonogenicSample::kMinConfidence ? 1 : 0;
    }
  }
  cv::GaussianBlur(products, products, {15, 15}, 3, 0, cv::BORDER_CONSTANT);
  for (auto weight = weights.begin(); const cv::Vec3f& local : products) {
    const float correlation = local[0] / std::sqrt(local[1] * local[2] + 1e-6F);
    plain.raw_score += *weight * (std::pow(std::max(correlation, 0.0F), 3.0F) - 0.03F);
    plain.mean_ncc += *weight++ * correlation / static_cast<float>(cv::sum(weights)[0]);
  }
  REQUIRE(plain.overlap_mm2 > 500);
  OnEachTarget([&] {
    const MatchQuality found = ScoreAlignment(moving, fixed, warp);
    CHECK(found.raw_score == doctest::Approx(plain.raw_score).epsilon(1e-3));
    CHECK(found.mean_ncc == doctest::Approx(plain.mean_ncc).epsilon(1e-3));
    CHECK(found.overlap_mm2 == doctest::Approx(plain.overlap_mm2).epsilon(2e-3));
  });
}

TEST_CASE_FIXTURE(MisalignedPair, "what the pair network sees of an impression") {
  const Impression impression{warp, ScoreAlignment(moving, fixed, warp)};
  const cv::Size size = impression.quality.ncc.size();
  cv::Mat1f plain(size.area(), kImpressionChannels, 0.0F);
  for (const SampleBlock& block : moving.fine) {
    for (const Point& point : ListPoints(block)) {
      const MonogenicSample own = Rotated(point.sample);
      const MonogenicSample other = fixed.At(warp(point.at));
      const float both = own.confidence * other.confidence;
      const cv::Point cell(cvFloor(point.at.x), cvFloor(point.at.y));
      std::ranges::copy(
          std::array{other.confidence, other.confidence * other.even,
                     both * (own.even * other.even + own.odd.dot(other.odd)),
                     both * own.orientation2.dot(other.orientation2),
                     2 * other.confidence * other.incoherence, impression.quality.ncc(cell)},
          plain[cell.y * size.width + cell.x]);
    }
  }
  OnEachTarget([&] {
    FeatureMap image{size, cv::Mat1f(plain.size(), 0.0F)};
    RenderImpression(moving, fixed, impression, 0, image);
    CHECK(cv::norm(image.pixels, plain) < 1e-3 * cv::norm(plain));
  });
}

TEST_CASE("the band solver agrees with a dense one") {
  constexpr int kSize = 45;
  Random random(1);
  for (const int bandwidth : {1, 7, 8, 21, 50}) {
    CAPTURE(bandwidth);
    BandMatrix band(kSize, static_cast<std::size_t>(bandwidth));
    Eigen::MatrixXf dense = Eigen::MatrixXf::Zero(kSize, kSize);
    std::vector<float> right(kSize);
    for (int row = 0; float& value : right) {
      value = static_cast<float>(random.Normal(1));
      for (int column = std::max(0, row - bandwidth); column <= row; ++column) {
        dense(row, column) = dense(column, row) =
            band(static_cast<std::size_t>(row), static_cast<std::size_t>(column)) =
                static_cast<float>(random.Uniform(-1, 1) + (row == column ? 2 * bandwidth + 1 : 0));
      }
      ++row;
    }
    const auto as_dense = [](std::vector<float> vector) {
      return Eigen::VectorXf(Eigen::VectorXf::Map(vector.data(), kSize));
    };
    OnEachTarget([&] {
      CHECK(as_dense(band.Times(right)).isApprox(dense * as_dense(right), 1e-5F));
      CHECK(as_dense(BandMatrix(band).Solve(right))
                .isApprox(dense.llt().solve(as_dense(right)), 1e-4F));
    });
  }
}

TEST_CASE("the mean distance to the nearest point is that of trying them all") {
  Random random(3);
  for (const double threshold : {3.3, 1.5}) {
    std::vector<cv::Point> others;
    cv::findNonZero(random.WhiteNoise({90, 70}) > threshold, others);
    std::vector<cv::Point> points(100);
    double sum = 0;
    for (cv::Point& point : points) {
      point = {random.Between(-30, 120), random.Between(-30, 100)};
      sum += cv::norm(
          point - std::ranges::min(others, {}, [&](cv::Point it) { return cv::norm(point - it); }));
    }
    OnEachTarget([&] { CHECK(MeanDistance(points, others) == doctest::Approx(sum / 100)); });
  }
}

}  // namespace ostraca
