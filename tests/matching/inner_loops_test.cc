// Each loop in vector instructions, on every instruction set that this processor has, against a
// plain version.

#include <hwy/targets.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <map>
#include <opencv2/imgproc.hpp>

#include "base/simd.h"
#include "matching/pattern/descriptor_matching.h"
#include "matching/pattern/match_quality.h"
#include "matching/pattern/nearest.h"
#include "matching/pattern/normal_equations.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

void OnEachTarget(const std::function<void()>& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    INFO(std::string(hwy::TargetName(target)));
    hwy::SetSupportedTargetsForTest(target);
    check();
    hwy::SetSupportedTargetsForTest(0);
  }
}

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
  MonogenicSample wave;
  cv::Vec2f across;
};

std::vector<Point> PointsOf(const SampleBlock& octet) {
  std::vector<Point> points;
  for (std::size_t i = 0; i < SampleBlock::kSize; ++i) {
    if (octet.weight[i] == 0) continue;
    const MonogenicSample wave{octet.even[i],
                               {octet.odd_x[i], octet.odd_y[i]},
                               {octet.across2_x[i], octet.across2_y[i]},
                               0,
                               octet.weight[i],
                               octet.incoherence[i]};
    points.push_back(
        {{octet.x_mm[i], octet.y_mm[i]}, wave, {octet.across_x[i], octet.across_y[i]}});
  }
  return points;
}

// A piece of a design, laid bent and a little out of place on the whole, and partly beyond it.
struct Laying {
  Laying() {
    Random random(1);
    warp.shifts_mm =
        cv::Mat(0.4 * random.WhiteNoise({2 * probe.nodes.width, probe.nodes.height})).reshape(2);
  }

  [[nodiscard]] static cv::Point2f Centre(cv::Point2f at) {
    return PhaseField::CentreOf({cvFloor(at.x / kFieldMmPerPx), cvFloor(at.y / kFieldMmPerPx)});
  }
  [[nodiscard]] MonogenicSample AsLaid(MonogenicSample wave) const {
    wave.odd = Turned(wave.odd, turn);
    wave.orientation2 = Turned(wave.orientation2, Turned(turn, turn));
    return wave;
  }
  [[nodiscard]] bool IsNear(const Point& point) const {
    return cv::norm(point.at - reach.anchor_mm) <= reach.radius_mm;
  }

  // The stiffness and the force.
  [[nodiscard]] std::pair<float, float> Pull(const Point& point, cv::Point2f landed) const {
    const MonogenicSample wave = under.At(Centre(landed));
    const cv::Vec2f across = Turned(point.across, turn);
    const float own_odd = point.wave.odd.dot(point.across);
    const float odd = wave.odd.dot(across);
    const cv::Vec2f phase = Turned(
        {point.wave.even * wave.even + own_odd * odd, point.wave.even * odd - own_odd * wave.even},
        {1, wave.rad_per_mm * across.dot(Centre(landed) - landed)});
    const float size = std::hypot(phase[0], phase[1]);
    const float say =
        point.wave.weight * wave.weight *
        std::max(0.0F, AsLaid(point.wave).orientation2.dot(wave.orientation2) + 0.1F) *
        (1 + 0.6F * phase[0] / (size + 1e-6F));
    return {say * size * wave.rad_per_mm * wave.rad_per_mm,
            1.2F * say * phase[1] * wave.rad_per_mm};
  }

  HeightMap drawn = RasterizeDrawing(cv::Mat1b(SimulateDesign(2).drawing > 127), kSimulatedMmPerPx);
  cv::Rect piece{0, 90, 171, 150};
  PhaseField under = ComputePhaseField(drawn);
  MovingImage probe{
      ComputePhaseField(HeightMap{drawn.height(piece).clone(), drawn.mask(piece).clone()}), 0.07};
  FreeFormDeformation warp{Sim2::FromCorrespondence({21.3F, 17.1F}, {17.9F, 40.2F}, 0.13F, 1.02F),
                           MovingImage::kNodeSpacingMm};
  cv::Vec2f turn = warp.pose.scaled_rotation / warp.pose.Scale();
  SupportRegion reach{{20, 18}, 15.5F};
};

template <int kUnknowns>
void Add(std::pair<float, float> pull, const cv::Vec<float, kUnknowns>& effect,
         NormalEquations<kUnknowns>& pulls) {
  pulls.normal += pull.first * effect * effect.t();
  pulls.force += pull.second * effect;
}

template <int kUnknowns>
void CheckAlike(const NormalEquations<kUnknowns>& found, const NormalEquations<kUnknowns>& plain) {
  CHECK(cv::norm(found.normal - plain.normal) <= 2e-3 * cv::norm(plain.normal));
  CHECK(cv::norm(found.force - plain.force) <= 2e-3 * cv::norm(plain.force));
}

}  // namespace

TEST_CASE("dot products of bytes are exact, whatever is left over of rows and panels") {
  Random random(1);
  const Codes stored = Noise(random, 21, 16, 90);
  cv::Mat1s rows;
  random.WhiteNoise({16, 7}).convertTo(rows, CV_16S, 20'000);
  const PackedCodes panels = PackedCodes::Of(stored);
  Codes back(stored.size());
  for (int i = 0; i < stored.rows; ++i) panels.Get(static_cast<std::size_t>(i), back[i]);
  CHECK(cv::countNonZero(back != stored) == 0);
  OnEachTarget([&] {
    cv::Mat1i products;
    DotProducts(rows.colRange(4, 14), panels.Part(4, 14), products);
    REQUIRE(products.size() == cv::Size(24, 7));
    products.forEach([&](int product, const int* at) {
      CHECK(product == (at[1] < stored.rows ? Product(rows, at[0], stored, at[1], 4, 14) : 0));
    });
  });
}

TEST_CASE("the best pairings are those of each patch, taken both ways, with every other") {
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
      const int row = static_cast<int>(found[i].from) + (found[i].is_reversed ? 13 : 0);
      const int product = Product(both, row, to, static_cast<int>(found[i].to), 0, kDescriptorSize);
      CHECK(std::abs(product - plain[i]) < 32);
      CHECK(found[i].similarity == doctest::Approx(product / 160'000.0).epsilon(1e-3));
    }
  });
}

TEST_CASE("a patch that is taken the other way is the one that its pattern has when upside down") {
  const HeightMap drawn =
      RasterizeDrawing(cv::Mat1b(SimulateDesign(2).drawing > 127), kSimulatedMmPerPx);
  const cv::Rect even(0, 0, drawn.mask.cols / 2 * 2, drawn.mask.rows / 2 * 2);
  HeightMap turned;
  cv::flip(drawn.height(even), turned.height, -1);
  cv::flip(drawn.mask(even), turned.mask, -1);
  const LocalFeatures upright = ExtractLocalFeatures(
      ComputePhaseField(HeightMap{drawn.height(even).clone(), drawn.mask(even).clone()}), {});
  const LocalFeatures other = ExtractLocalFeatures(ComputePhaseField(turned), {});
  const std::vector<FeatureMatch> found =
      MatchDescriptors(PackedCodes::Of(upright.descriptors), other.descriptors, 10);
  REQUIRE_FALSE(found.empty());
  for (const FeatureMatch& best : found) {
    const Keypoint from =
        best.is_reversed ? upright.places[best.from].Rotated180() : upright.places[best.from];
    CHECK(best.similarity > 0.95);
    CHECK(std::cos(other.places[best.to].rotation_rad - from.rotation_rad) < -0.99);
  }
}

TEST_CASE_FIXTURE(Laying, "the sums of a rigid fit") {
  float directions = 0;
  float promise = 0;
  NormalEquations<4> pulls;
  for (const SampleBlock& octet : probe.coarse) {
    float block = 0;
    for (const Point& point : PointsOf(octet)) {
      const MonogenicSample own = AsLaid(point.wave);
      const MonogenicSample wave = under.At(Centre(warp.pose(point.at)));
      const float parallel = own.orientation2.dot(wave.orientation2);
      block += own.weight * wave.weight * (1 + wave.incoherence) *
               (own.even * wave.even + own.odd.dot(wave.odd) + 0.7F * parallel - 0.4F);
      if (!IsNear(point)) continue;
      directions += own.weight * std::pow(std::max(0.0F, wave.weight * parallel), 2.0F);
      const cv::Point2f arm = point.at - reach.anchor_mm;
      const auto [x, y] = point.across.val;
      Add<4>(Pull(point, warp.pose(point.at)), {x, y, arm.x * y - arm.y * x, arm.x * x + arm.y * y},
             pulls);
    }
    promise += std::max(0.0F, block);
  }
  REQUIRE(promise > 1);
  OnEachTarget([&] {
    CHECK(DirectionAgreement(probe.coarse, under, warp.pose, reach) ==
          doctest::Approx(directions).epsilon(2e-3));
    CHECK(CoarseScore(probe.coarse, under, warp.pose) == doctest::Approx(promise).epsilon(2e-3));
    CheckAlike(LinearizeSimilarity(probe.coarse, under, warp.pose, reach), pulls);
  });
}

TEST_CASE_FIXTURE(Laying, "the sums of a bend") {
  std::map<std::pair<int, int>, NormalEquations<8>> plain;
  for (const SampleBlock& octet : probe.bending) {
    for (const Point& point : PointsOf(octet)) {
      if (!IsNear(point)) continue;
      const cv::Point2f at = point.at / MovingImage::kNodeSpacingMm;
      const float right = at.x - std::floor(at.x);
      const float down = at.y - std::floor(at.y);
      cv::Vec<float, 8> effect;
      for (int i = 0; i < 8; ++i)
        effect[i] =
            (i / 2 % 2 == 0 ? 1 - right : right) * (i < 4 ? 1 - down : down) * point.across[i % 2];
      Add(Pull(point, warp(point.at)), effect, plain[{cvFloor(at.x), cvFloor(at.y)}]);
    }
  }
  REQUIRE(plain.size() > 4);
  OnEachTarget([&] {
    const std::vector<CellPulls> cells = BendingPulls(probe.bending, under, warp, reach);
    CHECK(cells.size() == plain.size());
    for (const auto& [cell, pulls] : cells) CheckAlike(pulls, plain.at({cell.x, cell.y}));
  });
}

TEST_CASE_FIXTURE(Laying, "the evidence, which is a local correlation") {
  const auto dot = [](const MonogenicSample& a, const MonogenicSample& b) {
    return a.even * b.even + a.odd.dot(b.odd) + a.orientation2.dot(b.orientation2);
  };
  cv::Mat3f products(cv::Size(probe.size_mm), cv::Vec3f());
  cv::Mat1f weights(products.size(), 0);
  MatchQuality plain;
  for (const SampleBlock& octet : probe.fine) {
    for (const Point& point : PointsOf(octet)) {
      const MonogenicSample own = AsLaid(point.wave);
      const MonogenicSample wave = under.At(warp(point.at));
      const cv::Point cell(cvFloor(point.at.x), cvFloor(point.at.y));
      products(cell) =
          own.weight * wave.weight * cv::Vec3f(dot(own, wave), dot(own, own), dot(wave, wave));
      weights(cell) =
          own.weight * wave.weight * (1 + 5 * std::min(own.incoherence, wave.incoherence));
      plain.overlap_mm2 += wave.weight >= MonogenicSample::kMask ? 1 : 0;
    }
  }
  cv::GaussianBlur(products, products, {15, 15}, 3, 0, cv::BORDER_CONSTANT);
  for (auto weight = weights.begin(); const cv::Vec3f& local : products) {
    const float correlation = local[0] / std::sqrt(local[1] * local[2] + 1e-6F);
    plain.amount += *weight * (std::pow(std::max(correlation, 0.0F), 3.0F) - 0.03F);
    plain.agreement += *weight++ * correlation / static_cast<float>(cv::sum(weights)[0]);
  }
  REQUIRE(plain.overlap_mm2 > 500);
  OnEachTarget([&] {
    const MatchQuality found = ScoreAlignment(probe, under, warp);
    CHECK(found.amount == doctest::Approx(plain.amount).epsilon(1e-3));
    CHECK(found.agreement == doctest::Approx(plain.agreement).epsilon(1e-3));
    CHECK(found.overlap_mm2 == doctest::Approx(plain.overlap_mm2).epsilon(2e-3));
  });
}

TEST_CASE("the band solver agrees with a dense one") {
  constexpr int kSize = 45;
  Random random(1);
  for (const int reach : {1, 7, 8, 21, 50}) {
    CAPTURE(reach);
    BandMatrix band(kSize, static_cast<std::size_t>(reach));
    Eigen::MatrixXf dense = Eigen::MatrixXf::Zero(kSize, kSize);
    std::vector<float> right(kSize);
    for (int row = 0; float& value : right) {
      value = static_cast<float>(random.Normal(1));
      for (int column = std::max(0, row - reach); column <= row; ++column) {
        dense(row, column) = dense(column, row) =
            band(static_cast<std::size_t>(row), static_cast<std::size_t>(column)) =
                static_cast<float>(random.Uniform(-1, 1) + (row == column ? 2 * reach + 1 : 0));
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
  for (const double least : {3.3, 1.5}) {
    std::vector<cv::Point> others;
    cv::findNonZero(random.WhiteNoise({90, 70}) > least, others);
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
