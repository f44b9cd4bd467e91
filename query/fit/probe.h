#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "features/pattern/field.h"
#include "features/pattern/patches.h"

namespace ostraca {

// The wave at one point of the pattern that is being moved.
struct Sample {
  cv::Point2f at_mm;
  Wave wave;
  cv::Vec2f across;  // A unit vector.
  float odd = 0;     // The wave's, along `across`.
};

// A sherd made ready to be laid on other patterns, at sizes within `scale_range` of its own.
struct Probe {
  Probe(const Field& field, double range);

  // The earlier steps of a fit try more poses, so they look at fewer points.
  static constexpr float kSparseMm = 3.5F;
  static constexpr float kCoarseMm = 2;
  static constexpr float kFineMm = 1;

  cv::Size2f size_mm;
  float scale_range;
  std::vector<Sample> sparse;
  std::vector<Sample> coarse;
  std::vector<Sample> fine;
  Patches patches;
  cv::Mat1f vectors;
};

}  // namespace ostraca
