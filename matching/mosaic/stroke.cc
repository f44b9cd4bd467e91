#include "matching/mosaic/stroke.h"

#include <opencv2/imgproc.hpp>
#include <utility>
#include <vector>

#include "geometry/image_filters.h"

namespace ostraca {
namespace {

constexpr auto kPxPerMm = static_cast<float>(kHeightMapPxPerMm);

}  // namespace

MosaicSherd::MosaicSherd(Pattern features, const CurveSegmentation& segmentation)
    : pattern(std::move(features)), relief(segmentation.height_map) {
  // A little of the relief itself keeps the ridges that the network missed.
  const cv::Mat1f band(NormalizedConvolution(relief.height, relief.mask, 0.4 * kPxPerMm) -
                       NormalizedConvolution(relief.height, relief.mask, 1.75 * kPxPerMm));
  ridges = cv::Mat1f(segmentation.restored +
                     band * (0.1 / (cv::mean(cv::abs(band), relief.mask)[0] + 1e-9)));
  ridges.setTo(0, ~relief.mask);
  cv::sqrt(NormalizedConvolution(cv::Mat1f(ridges.mul(ridges)), relief.mask, 1.2 * kPxPerMm),
           clarity);
  clarity = cv::min(clarity / 0.6, 1);
  clarity.setTo(0, ~relief.mask);
}

double Stroke::InlierAreaMm2() const { return inliers.empty() ? 0 : cv::countNonZero(inliers); }

FreeFormDeformation Shifted(FreeFormDeformation warp, cv::Point2f by_mm) {
  warp.pose.translation_mm += by_mm;
  return warp;
}

void Project(Stroke& stroke) {
  constexpr int kPxPerNode = 8;
  std::vector<cv::Point> cells;
  cv::findNonZero(stroke.membership > 0.03, cells);
  std::vector<cv::Point2f> reached{stroke.warp(stroke.anchor_mm) * kPxPerMm};
  for (std::size_t i = 0; i < cells.size(); i += 3)
    reached.push_back(stroke.warp(cells[i]) * kPxPerMm);
  const cv::Rect tight = cv::boundingRect(reached);
  // Boxes start at whole nodes, so that all strokes share the pixels of the phase field too.
  const cv::Point first(cvFloor(1.0 * tight.x / kPxPerNode) - 2,
                        cvFloor(1.0 * tight.y / kPxPerNode) - 2);
  cv::Mat2f nodes(tight.size() / kPxPerNode + cv::Size(6, 6));
  for (cv::Point node; node.y < nodes.rows; ++node.y) {
    for (node.x = 0; node.x < nodes.cols; ++node.x) {
      const cv::Point2f at_mm =
          (cv::Point2f(first + node) + cv::Point2f(0.5F, 0.5F)) * (kPxPerNode / kPxPerMm);
      nodes(node) = stroke.warp.Unwarp(at_mm) * kPxPerMm - cv::Point2f(0.5F, 0.5F);
    }
  }
  stroke.box = {first * kPxPerNode, nodes.size() * kPxPerNode};
  // New matrices, since copies of a stroke share the old ones.
  cv::Mat2f source;
  cv::resize(nodes, source, stroke.box.size());
  cv::Mat1f membership;
  cv::resize(stroke.membership, membership, stroke.sherd->clarity.size());
  cv::Mat1f ridges;
  cv::Mat1f weight;
  cv::remap(stroke.sherd->ridges, ridges, source, cv::noArray(), cv::INTER_LINEAR);
  cv::remap(membership.mul(stroke.sherd->clarity), weight, source, cv::noArray(), cv::INTER_LINEAR);
  stroke.source = source;
  stroke.ridges = ridges;
  stroke.weight = weight;
}

}  // namespace ostraca
