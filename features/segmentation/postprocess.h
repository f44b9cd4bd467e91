#pragma once

// The three steps of Lu et al. (2018), "Curve-Structure Segmentation from Depth Maps", applied to
// the outputs of the networks in unet.h.

#include "features/scan/height_map.h"

namespace ostraca {

// The networks' output maps, which enum OutputChannel in unet.h describes.
struct SegmenterOutput {
  cv::Mat1f skeleton_heat;
  cv::Mat1f half_width_mm;
  cv::Mat1f ridge;
  cv::Mat1f restored;
  cv::Mat1f refined_heat;
};

struct PostprocessOptions {
  // Low, so that Step I errs towards false positives, which Step II can remove.
  float min_skeleton_heat = 0.25F;
  double min_refined_heat = 0.5;
  // Added to the half width, so that Step III's window reaches into the groove beside the ridge.
  double margin_mm = 0.6;
  double max_radius_mm = 6;
};

// Step I, skeleton detection: thresholds the heat map and thins it.
[[nodiscard]] cv::Mat1b DetectSkeleton(const SegmenterOutput& output,
                                       const PostprocessOptions& options = {});

// Step II, skeleton refinement (equation 4): keeps the pixels that the second network confirms.
[[nodiscard]] cv::Mat1b PruneSkeleton(const cv::Mat1b& skeleton, const SegmenterOutput& output,
                                      const PostprocessOptions& options = {});

// Step III, width recovery (algorithm 1): around each skeleton pixel, thresholds `guide` halfway
// between its value at that pixel and its minimum in the window.
[[nodiscard]] cv::Mat1b RecoverWidth(const cv::Mat1b& skeleton, const cv::Mat1f& half_width_mm,
                                     const cv::Mat1f& guide,
                                     const PostprocessOptions& options = {});

// All three steps. The guide is the predicted ridge probability, not the raw depth as in the paper,
// where pits and grains fray the curves (`benchmark-curves` measures both).
[[nodiscard]] CurveSegmentation PostprocessCurves(const HeightMap& height_map,
                                                  const SegmenterOutput& output);

}  // namespace ostraca
