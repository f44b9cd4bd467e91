#pragma once

#include <array>
#include <cstddef>

#include "base/fields.h"

namespace ostraca {

// What orders the places that the index proposes.
enum class ReliefReranker {
  kAll,
  kDense,  // The comparison of the aligned reliefs, without the fusion.
  // The method of Itskovich and Tal, and its parts.
  kBayes,
  kProduct,
  kPoints,
  kSegments,
};
constexpr auto EnumNames(ReliefReranker /*tag*/) {
  return std::array{"all", "dense", "bayes", "product", "points", "segments"};
}

inline constexpr std::size_t kMostSimilarHits = 1000;

struct SimilarOptions {
  std::size_t top = 10;
  // Compares every stored patch at every turn. The index only chooses which places are ranked.
  bool exhaustive = false;
  ReliefReranker rank = ReliefReranker::kAll;
  OSTRACA_FIELDS(top, exhaustive, rank)
};

}  // namespace ostraca
