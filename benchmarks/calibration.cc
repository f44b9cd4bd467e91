// benchmark-calibration [SEED]
// Fits the E-value model of matching/pattern/verdict.cc on simulated sherds and designs, and
// reports the verdicts that the current constants give on them.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "base/files.h"
#include "base/installation.h"
#include "base/parallel.h"
#include "features/segmentation/network/segmenter.h"
#include "features/segmentation/skeleton.h"
#include "matching/pattern/describe.h"
#include "matching/pattern/matcher.h"
#include "matching/pattern/verdict.h"
#include "synthetic/face.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

constexpr std::size_t kDesigns = 120;
constexpr std::size_t kSherds = 240;

// Indexed by sherd, then design. A sherd's own design is its number modulo kDesigns.
using Registrations = std::vector<std::vector<ScoredRegistration>>;

// Designs of every ridge spacing, and sherds from 250 to 4000 mm² from clear to hard, many of them
// faint.
Registrations RegisterAll(std::uint64_t first_seed) {
  const Segmenter segmenter(DecodeWeights("", ReadFile(DataFile(kShippedWeights))));
  const auto size_of = [](std::size_t design) {
    return 0.68 * std::pow(1.2 / 0.68, static_cast<double>(design) / kDesigns);
  };
  std::vector<Pattern> designs(kDesigns);
  ParallelFor(AllCores(), "", kDesigns, [&](std::size_t i) {
    const cv::Mat1b lines(SimulateDesign(first_seed + i).drawing > 127);
    designs[i] = Describe(
        {.findings = {.kind = Kind::kDesign},
         .segmentation = SegmentDrawing(RasterizeDrawing(lines, kSimulatedMmPerPx * size_of(i)))});
  });
  Registrations pairs(kSherds);
  ParallelFor(AllCores(), "", kSherds, [&](std::size_t i) {
    Random random(first_seed + i);
    const double size = size_of(i % kDesigns);
    const FaceOptions options{random.Uniform(0.1, 1), 250, 4000, 0.95 / size, 1.05 / size,
                              random.Uniform(0.4, 1), 0.4};
    const SimulatedFace face =
        SimulateFace(SimulateDesign(first_seed + i % kDesigns), options, random);
    const Pattern sherd =
        Describe({.findings = {.kind = Kind::kSherd},
                  .segmentation = segmenter.Segment({face.height_mm, face.mask})});
    const Matcher matcher(sherd, {});
    for (const Pattern& design : designs)
      pairs[i].push_back(matcher.Match(design).value_or(ScoredRegistration()));
  });
  return pairs;
}

cv::Vec4d Terms(const ScoredRegistration& it) {
  const MatchQuality& quality = it.registration.quality;
  return {std::log(it.score), std::log(quality.overlap_mm2 / 1000), quality.mean_ncc, 1};
}

void ForEachHighScore(const Registrations& pairs, const auto& visit) {
  for (std::size_t sherd = 0; sherd < kSherds; ++sherd) {
    for (std::size_t design = 0; design < kDesigns; ++design) {
      if (pairs[sherd][design].score > 0.9)
        visit(Terms(pairs[sherd][design]), sherd % kDesigns == design);
    }
  }
}

// Logistic regression by Newton's method weights the terms. A least-squares line through the log of
// the wrong pairs' survival function then maps their weighted sum to a log p-value.
cv::Vec4d FitConstants(const Registrations& pairs) {
  cv::Vec4d weights;
  for (int iteration = 0; iteration < 30; ++iteration) {
    cv::Matx44d hessian;
    cv::Vec4d gradient;
    ForEachHighScore(pairs, [&](const cv::Vec4d& terms, bool is_true) {
      const double probability = 1 / (1 + std::exp(-weights.dot(terms)));
      hessian += terms * terms.t() * (probability * (1 - probability));
      gradient += terms * ((is_true ? 1 : 0) - probability);
    });
    weights += hessian.solve(gradient, cv::DECOMP_CHOLESKY);
  }
  std::vector<double> wrong;
  ForEachHighScore(pairs, [&](const cv::Vec4d& terms, bool is_true) {
    if (!is_true) wrong.push_back(weights.dot(terms));
  });
  std::ranges::sort(wrong, std::greater());
  cv::Matx22d normal;
  cv::Vec2d right;
  for (std::size_t rank = 4; rank <= kSherds; ++rank) {
    const cv::Vec2d row(wrong.at(rank - 1), 1);
    normal += row * row.t();
    right += row * std::log(static_cast<double>(rank) / (kSherds * (kDesigns - 1)));
  }
  const cv::Vec2d line = normal.solve(right, cv::DECOMP_CHOLESKY);
  return weights * line[0] + cv::Vec4d(0, 0, 0, line[1]);
}

void ReportVerdicts(Registrations pairs) {
  int right = 0;
  int wrong = 0;
  int false_if_absent = 0;
  const auto is_match = [](const ScoredRegistration& it) {
    return ClassifyEValue(EValue(it.score, it.registration.quality, kDesigns)) == Verdict::kMatch;
  };
  for (std::size_t sherd = 0; std::vector<ScoredRegistration> & row : pairs) {
    ScoredRegistration& own = row[sherd++ % kDesigns];
    const ScoredRegistration& best = *std::ranges::max_element(row, {}, &ScoredRegistration::score);
    if (is_match(best)) ++(&best == &own ? right : wrong);
    own = {};
    if (is_match(*std::ranges::max_element(row, {}, &ScoredRegistration::score))) ++false_if_absent;
  }
  fmt::print(
      "As built, of {} simulated sherds among {} designs, `match` is right for {} and wrong for "
      "{}; with its own design "
      "taken out, {} are still called one.\n",
      kSherds, kDesigns, right, wrong, false_if_absent);
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {
  using namespace ostraca;
  KeepLibrariesSerial();
  const Registrations pairs =
      RegisterAll(argc > 1 ? std::stoull(*std::next(argv)) * 10'000 : 20'000);
  const cv::Vec4d fitted = FitConstants(pairs);
  fmt::print(
      "ln chance = {:.2f} ln score {:+.2f} ln (overlap / 1000 mm²) {:+.2f} agreement {:+.2f}\n",
      fitted[0], fitted[1], fitted[2], fitted[3]);
  ReportVerdicts(pairs);
}
