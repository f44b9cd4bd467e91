#pragma once

#include <cstdint>
#include <vector>

#include "base/random.h"
#include "base/task_context.h"
#include "features/learned/layers.h"
#include "synthetic/subject.h"

namespace ostraca {

// Simulated carvings, and the patches that a search would see of them.
class CarvingViews {
 public:
  CarvingViews(std::uint64_t first_subject, int subjects, const TaskContext& task);

  // `pairs` subjects as a user would mark them; then the same by other hands, from a keypoint
  // nearby; then `distractors`. Half of those are off-centre parts of any carving, and half are the
  // first carvings smoothed, so that coarse form alone does not make a pair.
  [[nodiscard]] std::vector<FeatureMap> Batch(int pairs, int distractors, Random& random) const;

 private:
  static constexpr int kHands = 4;

  [[nodiscard]] const SimulatedCarving& Carving(int subject, int hand) const;

  int subjects_;
  std::vector<SimulatedCarving> carvings_;
};

}  // namespace ostraca
