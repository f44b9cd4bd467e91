#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/task_context.h"
#include "features/learned/layers.h"
#include "query/surface/query.h"

namespace ostraca {

// Scores places by the subject descriptor, which sees what two carvers share.
class LikenessScorer {
 public:
  // Turns each of the query's `like` to the pose in which it is most like the first side.
  LikenessScorer(const Archive& archive, SimilarQuery& query, const TaskContext& task);

  // Sets the candidates' likeness: the similarity to the query and its examples, less what the
  // place owes to being commonplace or small. An exact copy has 1. An earlier value keeps a share,
  // which steadies it against small changes of pose. The place is rendered from surfels that are
  // `coarseness` times as far apart as usual.
  void Score(const Pyramids& pyramids, float coarseness, SurfaceCandidates& candidates,
             const TaskContext& task) const;

 private:
  void ScoreOne(const cv::Mat1f& own, const cv::Mat1f& background,
                SurfaceCandidate& candidate) const;

  std::size_t num_sides_;
  std::size_t num_templates_;
  // The descriptors of each template and then of each `unlike`, in the poses of RotationsOf.
  Layer examples_;
  Layer background_;
};

}  // namespace ostraca
