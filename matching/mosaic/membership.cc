#include "matching/mosaic/membership.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <tuple>

#include "geometry/image_filters.h"

namespace ostraca {
namespace {

// For each cell of the sherd, how well both it and the others can be seen there, from 0 to 1.
cv::Mat1f MeasureCover(const Blend& others, const Stroke& stroke, const cv::Mat1f& clarity) {
  cv::Mat1f cover(clarity.size(), 0);
  for (cv::Point cell; cell.y < cover.rows; ++cell.y) {
    for (cell.x = 0; cell.x < cover.cols; ++cell.x) {
      if (clarity(cell) == 0) continue;
      const cv::Point pixel = MmToPixel(stroke.warp(cv::Point2f(cell) + cv::Point2f(0.5F, 0.5F)));
      if (others.box.contains(pixel) && others.ridges.mask(pixel - others.box.tl()) != 0)
        cover(cell) = clarity(cell) * std::min(1.0F, others.weight(pixel - others.box.tl()));
    }
  }
  return cover;
}

// Parallel ridges agree here and there by chance, so only large areas count, or else the largest.
cv::Mat1b KeepLargeAreas(const cv::Mat1b& mask) {
  int largest = 0;
  std::ignore = SelectComponents(mask, 8, [&](const int* stats) {
    largest = std::max(largest, stats[cv::CC_STAT_AREA]);
    return false;
  });
  return AreaOpen(mask, 0.4 * largest);
}

cv::Mat1f DistanceTo(const cv::Mat1b& mask) {
  cv::Mat1f distance;
  cv::distanceTransform(~mask, distance, cv::DIST_L2, 3);
  return cv::Mat1f(cv::min(distance, 200));
}

}  // namespace

void EstimateMembership(const Blend& others, const cv::Mat1f& ncc, Stroke& stroke) {
  constexpr double kWindowMm = 2;
  constexpr double kReachMm = 25;
  constexpr double kPriorWeight = 0.1;
  constexpr double kNeutralNcc = 0.35;
  cv::Mat1f clarity;
  cv::resize(stroke.sherd->clarity, clarity, ncc.size(), 0, 0, cv::INTER_AREA);
  const cv::Mat1f cover = MeasureCover(others, stroke, clarity);
  const auto evidence = [&](const cv::Mat& excess) {
    return Blur(cv::Mat1f(cover.mul(cv::min(cv::max(excess / 0.3, 0), 1))), kWindowMm);
  };
  const cv::Mat1f agrees = evidence(ncc - kNeutralNcc);
  const cv::Mat1f differs = evidence(kNeutralNcc - ncc);
  stroke.inliers = KeepLargeAreas(cv::Mat1b((agrees > 0.1) & (agrees > 2 * differs) & (cover > 0)));
  if (cv::countNonZero(stroke.inliers) > 0) {
    cv::Point deepest;
    cv::minMaxLoc(Blur(MaskToWeights(stroke.inliers), 4), nullptr, nullptr, nullptr, &deepest,
                  stroke.inliers);
    stroke.anchor_mm = deepest;
  }
  cv::Mat1b known = stroke.inliers.clone();
  cv::circle(known, stroke.anchor_mm, 3, 255, cv::FILLED);
  const cv::Mat1f from_inliers = DistanceTo(known);
  const cv::Mat1f from_outliers =
      DistanceTo(AreaOpen(cv::Mat1b((differs > 0.15) & (differs > 2 * agrees)), 25));
  cv::Mat1f prior;
  cv::exp(from_inliers / -kReachMm, prior);
  // What lies nearer to a contradiction is likely to be of the stroke that caused it.
  prior = 0.7 * prior.mul(cv::min(cv::max((from_outliers - from_inliers) / 8 + 0.6, 0.15), 1));
  cv::Mat1f confirmed = agrees.clone();
  confirmed.setTo(0, from_inliers > 2 * kWindowMm);
  stroke.membership =
      cv::Mat1f((confirmed + kPriorWeight * prior) / (confirmed + differs + kPriorWeight));
  stroke.membership.setTo(0, clarity == 0);
}

}  // namespace ostraca
