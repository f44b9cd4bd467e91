#include <cmath>

#include "features/surface/surface_features.h"
#include "matching/surface/bayesian_fusion.h"
#include "matching/surface/icp.h"
#include "matching/surface/partial_match.h"
#include "matching/surface/segment_match.h"
#include "synthetic/relief.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

// Two points in one segment of A. B has two segments of equal area: u0 lies in the first, and u1
// and u2 in the second. The segments favour the first, and v1's sure match lies in the second.
const SegmentEvidence kTwoSegments{
    {{{0}}, {{0}}}, {0, 1, 1}, {0.5, 0.5}, (cv::Mat1d(1, 2) << 0.6, 0.4)};
const std::vector<Correspondence> kPointMatches{{0, 0, 0.5}, {0, 1, 0.4}, {1, 2, 0.8}};

// The top and the base of a lamp.
std::vector<Region> TwoMotifs() {
  const SimulatedRelief lamp = SimulateRelief({BaseShape::kLamp, {{2}, {3}}, 20'000}, 1);
  const SurfaceFeatures features = ExtractSurfaceFeatures(lamp.surface, Budget::OfFragment());
  const SurfelPyramid pyramid(features.header, features.tiles);
  std::vector<Region> regions;
  for (const MotifGroundTruth& planted : lamp.planted) {
    const LocalFrame support{Frame::Facing(pyramid.FromFile().ToCloud(planted.centre),
                                           {0, 0, static_cast<float>(planted.centre[2])}),
                             static_cast<float>(planted.radius * features.header.scale)};
    const int level = RegionLevel(pyramid, support);
    regions.push_back(
        BuildRegion(pyramid.Within(level, support.frame.origin, support.radius), level, support));
  }
  return regions;
}

Region MovedBy(Region region, const Sim3& move) {
  for (Surfel& surfel : region.surfels) {
    surfel.at = move(surfel.at);
    surfel.normal = cv::normalize(move.linear * surfel.normal);
  }
  region.segments = DescribeSegments(region.surfels, region.segment_of);
  return region;
}

const Sim3 kMirroredSim3{cv::Matx33f(0.6F, 0.8F, 0, 0.8F, -0.6F, 0, 0, 0, 1) * 1.2F,
                         {0.1F, -0.2F, 0.05F}};

}  // namespace

TEST_CASE("the fusion gives what equations 3 to 7 give by hand") {
  // Equation 7 for v1 is 0.2 * 0.5 = 0.1 if A matches the first segment, and 0.8 + 0.1 = 0.9 if the
  // second. So the terms of equation 4 are 0.6 * 0.1 = 0.06 and 0.4 * 0.9 = 0.36. A right match
  // keeps the term of its own segment, and a wrong one has 0.5 * (0.06 + 0.36) = 0.21.
  const std::vector<Correspondence> fused = FuseCorrespondences(kPointMatches, kTwoSegments);
  CHECK(fused[0].probability == doctest::Approx(0.06 * 0.5 / (0.06 * 0.5 + 0.21 * 0.5)));
  CHECK(fused[1].probability == doctest::Approx(0.36 * 0.4 / (0.36 * 0.4 + 0.21 * 0.6)));
  // For v1 the other point is v0, at u0: 0.75 and 0.25, so 0.45 and 0.1, and 0.275 if wrong.
  CHECK(fused[2].probability == doctest::Approx(0.1 * 0.8 / (0.1 * 0.8 + 0.275 * 0.2)));

  // The paper's figure 6: the neighbour overturns a match that the plain product keeps.
  CHECK(MostProbable(fused, 2)[0].to == 1);
  CHECK(MostProbable(PlainProduct(kPointMatches, kTwoSegments), 2)[0].to == 0);
  CHECK(PlainProduct(kPointMatches, kTwoSegments)[1].probability == doctest::Approx(0.4 * 0.4));
}

TEST_CASE("equation 8 weighs the segments that a point lies between") {
  SegmentEvidence between = kTwoSegments;
  between.segments_of_a[0] = {{0, 0.75}, {1, 0.25}};
  between.matches = cv::Mat1d((cv::Mat1d(2, 2) << 0.6, 0.4, 1, 0));
  const double if_right = 0.75 * 0.06 + 0.25 * 1;
  const double if_wrong = 0.5 * (0.75 * 0.42 + 0.25 * 1);
  CHECK(FuseCorrespondences(kPointMatches, between)[0].probability ==
        doctest::Approx(if_right / (if_right + if_wrong)));
}

TEST_CASE("the fusion does not underflow with thousands of points") {
  SegmentEvidence many = kTwoSegments;
  std::vector<Correspondence> point_matches;
  many.segments_of_a.assign(5000, {{0}});
  point_matches.reserve(many.segments_of_a.size());
  for (std::size_t i = 0; i < many.segments_of_a.size(); ++i) point_matches.push_back({i, 1, 0.2});
  CHECK(FuseCorrespondences(point_matches, many)[0].probability ==
        doctest::Approx(0.2 / (0.2 + 0.8 * 0.5)));
}

TEST_CASE("segments, points, PCA and ICP recover a mirrored similarity") {
  const std::vector<Region> motifs = TwoMotifs();
  const Region& a = motifs[0];
  const Region b = MovedBy(a, kMirroredSim3);
  const SegmentMatch segments = MatchSegments(a, b);
  CHECK(segments.inlier_fraction > 0.9);
  CHECK(cv::trace(segments.probabilities)[0] > 0.9 * segments.probabilities.rows);

  const PartialMatch same = MatchRegions(a, b);
  CHECK(same.bayes > same.points);
  CHECK(10 * same.pairs.size() >= 8 * a.salient.size());
  for (const PointPair& pair : same.pairs)
    CHECK(cv::norm(kMirroredSim3(pair.from) - pair.to) < 1e-4);
  CHECK(same.bayes > 2 * MatchRegions(a, motifs[1]).bayes);
  const IcpResult found = Icp(a.surfels, b.surfels, AlignByPca(same.pairs).value());
  CHECK(cv::norm(found.transform.linear - kMirroredSim3.linear) < 0.05);
  CHECK(found.residual < 0.005);

  Sim3 lifted = kMirroredSim3;
  lifted.translation[2] += 0.1F;
  CHECK(cv::norm(Icp(a.surfels, b.surfels, lifted).transform.translation -
                 kMirroredSim3.translation) < 0.03);
}

}  // namespace ostraca
