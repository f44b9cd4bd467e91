#pragma once

#include <array>
#include <cstddef>

#include "base/fields.h"

namespace ostraca {

// The score that ranks the retrieved candidates.
enum class ReliefReranker {
  kAll,
  kDense,  // Template alignment alone, which finds copies.
  // The method of Itskovich and Tal, and its parts.
  kBayes,
  kProduct,
  kPoints,
  kSegments,
};
constexpr auto EnumNames(ReliefReranker /*tag*/) {
  return std::array{"all", "dense", "bayes", "product", "points", "segments"};
}

inline constexpr std::size_t kMaxSimilarHits = 1000;

struct SimilarOptions {
  std::size_t top = 10;
  // Compares every stored patch, instead of using the index. Ranking is the same.
  bool exhaustive = false;
  ReliefReranker rank = ReliefReranker::kAll;
  OSTRACA_FIELDS(top, exhaustive, rank)
};

}  // namespace ostraca
