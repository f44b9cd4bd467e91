#pragma once

// Training for the networks of features/learned/. docs/model.md has the recipe.

#include <filesystem>
#include <functional>
#include <vector>

#include "base/task_context.h"
#include "features/learned/layers.h"
#include "training/corpus.h"
#include "training/pairs.h"

namespace ostraca {

struct MatchingTrainingOptions {
  int steps = 0;
  std::filesystem::path checkpoint;  // See OptimizerOptions.
  std::function<void(int step, double loss)> on_step;
};

// Contrastive learning with the InfoNCE loss (van den Oord et al. 2018). A sherd's patch must pick
// the same place of its drawing from among hard negatives: patches of the design's relatives.
[[nodiscard]] Layers TrainDescriptor(const Corpus& corpus, const MatchingTrainingOptions& options,
                                     const TaskContext& task);

// On the pairs of MinePairs, with binary cross-entropy and a softmax over each sherd's candidates.
[[nodiscard]] Layers TrainPairNetwork(std::vector<PairGroup> groups,
                                      const MatchingTrainingOptions& options,
                                      const TaskContext& task);

// On spectra of `faces` faces, which it simulates itself.
[[nodiscard]] Layers TrainFinishClassifier(int faces, const MatchingTrainingOptions& options,
                                           const TaskContext& task);

// InfoNCE again, on `subjects` simulated subjects: one hand's carving must pick another's. The
// task's threads simulate them, and one trains.
[[nodiscard]] Layers TrainSubjectNetwork(int subjects, const MatchingTrainingOptions& options,
                                         const TaskContext& task);

// Distillation (Hinton, Vinyals and Dean 2015): it learns to give the leading principal components
// of the subject descriptor.
[[nodiscard]] Layers TrainPatchNetwork(const Layers& subject_network, int subjects,
                                       const MatchingTrainingOptions& options,
                                       const TaskContext& task);

}  // namespace ostraca
