#include <cmath>
#include <numbers>

#include "base/binary.h"
#include "features/pattern/describe.h"
#include "geometry/image_filters.h"
#include "matching/pattern/matcher.h"
#include "matching/pattern/verdict.h"
#include "synthetic/sketch.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

ExtractedObject ExtractDesign(std::uint64_t design, const ScanOptions& settings = kSimulatedScale) {
  const NamedBytes file = DesignFile(design);
  return Extract({{file.name, file.bytes}, Collection::kDesigns, settings}).at(0);
}

PairMatch MatchPair(const Pattern& query, const Pattern& other, const SearchOptions& options = {}) {
  return Matcher(query, options).Match(other).value();
}

bool IsMatch(const PairMatch& match) {
  return ClassifyEValue(EValue(match.log_odds, SearchKind::kIdentify, 1)) == Verdict::kMatch;
}

// This design has no symmetry, so each of its sherds has one true pose.
constexpr std::uint64_t kAsymmetric = 16;

}  // namespace

TEST_CASE("a planted pose is found again") {
  const ExtractedObject design = ExtractDesign(kAsymmetric);
  const Pattern fixed = Describe(design);
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    CAPTURE(seed);
    const SimulatedSherd sherd = ClearSherd(kAsymmetric, seed);
    const ExtractedObject object = ExtractSurface(sherd.surface).at(0);
    const PairMatch found = MatchPair(Describe(object), fixed);
    // The truth is given for the file's origin, which lies this far from the face's centre.
    const FilePoint centre = object.findings.face->centre;
    const cv::Point2f centre_mm = found.warp(ReportingOrigin(object.findings) -
                                             cv::Point2f(cv::Point2d(centre[0], -centre[1]))) -
                                  ReportingOrigin(design.findings);
    CHECK(cv::norm(cv::Point2d(centre_mm) - sherd.face.centre_mm) < 1);
    CHECK(std::abs(std::remainder(found.warp.pose.RotationRad() - sherd.face.rotation_rad,
                                  2 * std::numbers::pi)) < 0.05);
    CHECK(found.warp.pose.Scale() == doctest::Approx(sherd.face.scale).epsilon(0.02));
    CHECK(IsMatch(found));
  }
}

TEST_CASE("a pair has one score, whichever of the two is the query") {
  const Pattern design = Describe(ExtractDesign(1));
  const Pattern sherd = Describe(ExtractSurface(ClearSherd(1, 0).surface).at(0));
  CHECK(MatchPair(design, sherd).log_odds == MatchPair(sherd, design).log_odds);
  for (std::uint64_t seed = 1; seed < 4; ++seed) {
    const Pattern other = Describe(ExtractSurface(ClearSherd(1, seed).surface).at(0));
    PairMatch reverse;
    const PairMatch forward = Matcher(sherd, {}).Match(other, &reverse).value();
    CHECK(forward.log_odds == MatchPair(other, sherd).log_odds);
    CHECK(ToBinary(reverse) == ToBinary(MatchPair(other, sherd)));
  }
}

TEST_CASE("a mirror image matches only on request") {
  const Pattern design = Describe(ExtractDesign(kAsymmetric));
  const Pattern mirrored =
      Describe(ExtractSurface(Moved(Joined({ClearSherd(kAsymmetric, 1).surface}),
                                    cv::Matx33d::diag({-1, 1, 1})))
                   .at(0));
  const PairMatch asked = MatchPair(mirrored, design, {.mirror = true});
  CHECK(asked.warp.mirror_width_mm.has_value());
  CHECK(IsMatch(asked));
  CHECK_FALSE(IsMatch(MatchPair(mirrored, design)));
}

TEST_CASE("a wrong size matches on request, or if the drawing's scale is approximate") {
  const SimulatedSherd sherd = ClearSherd(kAsymmetric, 0);
  const Pattern pattern = Describe(ExtractSurface(sherd.surface).at(0));
  const double mm_per_px = 1.26 * kSimulatedMmPerPx / sherd.face.scale;
  const Pattern exact = Describe(ExtractDesign(kAsymmetric, {.mm_per_px = mm_per_px}));
  const Pattern approximate =
      Describe(ExtractDesign(kAsymmetric, {.mm_per_px = mm_per_px, .approximate_scale = true}));
  CHECK(MatchPair(pattern, exact).warp.pose.Scale() < 1.17);
  for (const PairMatch& wide :
       {MatchPair(pattern, exact, {.scale_range = 0.3}), MatchPair(pattern, approximate)}) {
    CHECK(wide.warp.pose.Scale() == doctest::Approx(1.26).epsilon(0.02));
    CHECK(IsMatch(wide));
  }
}

TEST_CASE("a scale somewhat beyond the expected range is fitted, and counts for less") {
  const SimulatedSherd sherd = ClearSherd(kAsymmetric, 0);
  const Pattern pattern = Describe(ExtractSurface(sherd.surface).at(0));
  const auto at_scale = [&](double scale) {
    return MatchPair(
        pattern, Describe(ExtractDesign(
                     kAsymmetric, {.mm_per_px = scale * kSimulatedMmPerPx / sherd.face.scale})));
  };
  for (const double scale : {0.89, 1.12}) {
    CAPTURE(scale);
    const PairMatch match = at_scale(scale);
    CHECK(match.warp.pose.Scale() == doctest::Approx(scale).epsilon(0.015));
    CHECK(IsMatch(match));
    CHECK(match.log_odds < at_scale(1).log_odds);
  }
}

TEST_CASE(
    "a drawing and another person's drawing of it are one design, and unrelated ones are not") {
  const auto sketched = [](std::uint64_t design) {
    Random random(design);
    const cv::Mat1b lines(SimulateSketch(SimulateDesign(design), random).drawing > 127);
    return Describe({.findings = {.kind = Kind::kDesign},
                     .segmentation = {RasterizeDrawing(lines, kSimulatedMmPerPx)}});
  };
  for (std::uint64_t design = 0; design < 4; ++design) {
    CAPTURE(design);
    CHECK(AreOneDesign(Describe(ExtractDesign(design)), sketched(design)));
    CHECK_FALSE(AreOneDesign(Describe(ExtractDesign(design + 4)), sketched(design)));
  }
}

TEST_CASE(
    "the best of a dozen wrong designs scores below 1, for small sherds and large ones alike") {
  std::vector<Pattern> designs;
  for (std::uint64_t design = 20; design < 32; ++design)
    designs.push_back(Describe(ExtractDesign(design)));
  for (const double area_mm2 : {300, 1000, 3000}) {
    double sum = 0;
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
      const SherdOptions options{.face = {.min_area_mm2 = area_mm2, .max_area_mm2 = area_mm2 + 1}};
      const Pattern sherd = Describe(
          ExtractSurface(SimulateSherd(SimulateDesign(seed), seed, options).surface).at(0));
      double best = 0;
      for (const Pattern& design : designs)
        best = std::max(best, ToScore(MatchPair(sherd, design).log_odds));
      sum += best;
    }
    CAPTURE(area_mm2);
    CHECK(sum / 8 < 1);
  }
}

TEST_CASE("an overstamped sherd reports its second impression, and a clean one does not") {
  const ExtractedObject design = ExtractDesign(kAsymmetric);
  const auto stamped = [&](bool twice) {
    const cv::Mat1f& drawn = design.segmentation.height_map.height;
    const cv::Point middle(drawn.size() / 2);
    cv::Mat1f height(0.5 * drawn(cv::Rect(middle - cv::Point(110, 70), cv::Size(220, 140))));
    if (twice)
      cv::Mat(0.5 * drawn(cv::Rect(middle - cv::Point(70, 140), cv::Size(100, 140))))
          .copyTo(height.colRange(120, 220));
    const HeightMap relief{Blur(height, 1.5), cv::Mat1b(height.size(), 255)};
    return Describe(
        {.findings = {.kind = Kind::kSherd}, .segmentation = ShippedSegmenter().Segment(relief)});
  };
  const Pattern fixed = Describe(design);
  CHECK_FALSE(MatchPair(stamped(false), fixed).second_impression);
  const PairMatch twice = MatchPair(stamped(true), fixed);
  const double apart_mm =
      cv::norm(twice.second_impression.value()({28, 17}) - twice.warp({28, 17}));
  CHECK(apart_mm == doctest::Approx(std::hypot(80, 70) * kHeightMapMmPerPx).epsilon(0.05));
}

TEST_CASE("a verdict takes more in a larger library") {
  const auto verdict = [](double log_odds, double candidates) {
    return ClassifyEValue(EValue(log_odds, SearchKind::kIdentify, candidates));
  };
  CHECK(verdict(4, 100) == Verdict::kMatch);
  CHECK(verdict(4, 100'000) != Verdict::kMatch);
  CHECK(verdict(-4, 1) == Verdict::kNone);
}

}  // namespace ostraca
