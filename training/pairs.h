#pragma once

// The re-ranker's training data: aligned pairs, by hard negative mining (Sung and Poggio 1998).

#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/fields.h"
#include "base/int8_gemm.h"
#include "training/corpus.h"

namespace ostraca {

// One sherd, aligned with its true partner if it has one, and then with wrong ones, the best first.
struct PairGroup {
  static constexpr float kUnit = 1.0F / 60;

  bool has_positive = false;
  int width = 0;
  int height = 0;
  Codes images;        // A row for each pair: its AlignedPair::image, in units of kUnit.
  cv::Mat1f measures;  // A row for each pair.
  OSTRACA_FIELDS(has_positive, width, height, images, measures)
};

// Registers sherds with drawings, and with each other. It uses the shipped descriptor.
[[nodiscard]] std::vector<PairGroup> MinePairs(const Corpus& corpus, const TaskContext& task);

}  // namespace ostraca
