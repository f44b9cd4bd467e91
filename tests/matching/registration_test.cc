#include <cmath>
#include <numbers>

#include "geometry/image_filters.h"
#include "matching/pattern/describe.h"
#include "matching/pattern/matcher.h"
#include "matching/pattern/verdict.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

ExtractedObject ExtractDesign(std::uint64_t design, const ScanOptions& settings = kSimulatedScale) {
  const NamedBytes file = DesignFile(design);
  return Extract({{file.name, file.bytes}, Collection::kDesigns, settings}).at(0);
}

ScoredRegistration MatchPair(const Pattern& query, const Pattern& other,
                             const SearchOptions& options = {}) {
  return Matcher(query, options).Match(other).value();
}

// This design has no symmetry, so each of its sherds has one true pose.
constexpr std::uint64_t kAsymmetric = 2;

}  // namespace

TEST_CASE("a planted pose is found again") {
  const ExtractedObject design = ExtractDesign(kAsymmetric);
  const Pattern fixed = Describe(design);
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    CAPTURE(seed);
    const SimulatedSherd sherd = ClearSherd(kAsymmetric, seed);
    const ExtractedObject object = ExtractSurface(sherd.surface).at(0);
    const ScoredRegistration found = MatchPair(Describe(object), fixed);
    // The truth is given for the file's origin, which lies this far from the face's centre.
    const FilePoint centre = object.findings.face->centre;
    const cv::Point2f centre_mm =
        found.registration.warp(ReportingOrigin(object.findings) -
                                cv::Point2f(cv::Point2d(centre[0], -centre[1]))) -
        ReportingOrigin(design.findings);
    CHECK(cv::norm(cv::Point2d(centre_mm) - sherd.face.centre_mm) < 1);
    CHECK(std::abs(
              std::remainder(found.registration.warp.pose.RotationRad() - sherd.face.rotation_rad,
                             2 * std::numbers::pi)) < 0.05);
    CHECK(found.registration.warp.pose.Scale() == doctest::Approx(sherd.face.scale).epsilon(0.02));
    CHECK(found.score > 1.3);
  }
}

TEST_CASE("a pair has one score, whichever of the two is the query") {
  const Pattern design = Describe(ExtractDesign(1));
  const Pattern sherd = Describe(ExtractSurface(ClearSherd(1, 0).surface).at(0));
  CHECK(MatchPair(design, sherd).score == MatchPair(sherd, design).score);
}

TEST_CASE("a mirror image matches only on request") {
  const Pattern design = Describe(ExtractDesign(kAsymmetric));
  const Pattern mirrored =
      Describe(ExtractSurface(Moved(Joined({ClearSherd(kAsymmetric, 1).surface}),
                                    cv::Matx33d::diag({-1, 1, 1})))
                   .at(0));
  const ScoredRegistration asked = MatchPair(mirrored, design, {.mirror = true});
  CHECK(asked.registration.warp.mirror_width_mm.has_value());
  CHECK(asked.score > 1.5);
  CHECK(MatchPair(mirrored, design).score < 0.7 * asked.score);
}

TEST_CASE("a wrong size matches on request, or if the drawing's scale is approximate") {
  const SimulatedSherd sherd = ClearSherd(kAsymmetric, 0);
  const Pattern pattern = Describe(ExtractSurface(sherd.surface).at(0));
  const double mm_per_px = 1.18 * kSimulatedMmPerPx / sherd.face.scale;
  const Pattern exact = Describe(ExtractDesign(kAsymmetric, {.mm_per_px = mm_per_px}));
  const Pattern approximate =
      Describe(ExtractDesign(kAsymmetric, {.mm_per_px = mm_per_px, .approximate_scale = true}));
  CHECK(MatchPair(pattern, exact).registration.warp.pose.Scale() < 1.08);
  for (const ScoredRegistration& wide :
       {MatchPair(pattern, exact, {.scale_range = 0.25}), MatchPair(pattern, approximate)}) {
    CHECK(wide.registration.warp.pose.Scale() == doctest::Approx(1.18).epsilon(0.02));
    CHECK(wide.score > 1.5);
  }
}

TEST_CASE(
    "the best of a dozen wrong designs scores about 1, for small sherds and large ones alike") {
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
      for (const Pattern& design : designs) best = std::max(best, MatchPair(sherd, design).score);
      sum += best;
    }
    CAPTURE(area_mm2);
    CHECK(std::abs(sum / 8 - 1) < 0.2);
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
  const Matcher matcher(fixed, {});
  CHECK_FALSE(matcher.FindSecondImpression(stamped(false),
                                           MatchPair(stamped(false), fixed).registration.warp));
  const FreeFormDeformation first = MatchPair(stamped(true), fixed).registration.warp;
  const double apart_mm = cv::norm(
      matcher.FindSecondImpression(stamped(true), first).value()({28, 17}) - first({28, 17}));
  CHECK(apart_mm == doctest::Approx(std::hypot(80, 70) * kHeightMapMmPerPx).epsilon(0.05));
}

TEST_CASE("a verdict takes more in a larger library") {
  const MatchQuality quality{.overlap_mm2 = 1000, .mean_ncc = 0.7F};
  CHECK(ClassifyEValue(EValue(1.6, quality, 100)) == Verdict::kMatch);
  CHECK(ClassifyEValue(EValue(1.6, quality, 100'000)) != Verdict::kMatch);
  CHECK(ClassifyEValue(EValue(1, quality, 1)) == Verdict::kNone);
}

}  // namespace ostraca
