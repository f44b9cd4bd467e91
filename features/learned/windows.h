#pragma once

#include <cstddef>
#include <vector>

#include "features/learned/layers.h"

namespace ostraca {

// The inputs of a layer's kernel. Each window is an equally long run in each of `rows` consecutive
// rows of `values`.
struct Windows {
  cv::Mat1f values;
  int rows = 1;
  Activation activation = Activation::kRelu;
  std::vector<std::size_t> starts;  // Of each window, from the first value.
};

}  // namespace ostraca
