#include "training/carving_views.h"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/parallel.h"
#include "features/surface/mean_normal.h"
#include "features/surface/patch_input.h"
#include "synthetic/noise.h"

namespace ostraca {
namespace {

struct View {
  cv::Point2d centre;
  double radius = 1;
  double rotation_rad = 0;
  bool is_mirrored = false;
};

// From a keypoint near the view, whose normal is a little off.
FeatureMap RenderNear(const SimulatedCarving& carving, const View& view, Random& random) {
  const cv::Vec3f at =
      carving.At(view.centre + cv::Point2d{random.Normal(0.07), random.Normal(0.07)} * view.radius);
  const auto radius = static_cast<float>(view.radius * std::exp(random.Normal(0.09)));
  Surfels surfels = carving.ToSurfels();
  std::erase_if(surfels, [&](const Surfel& it) {
    return SquaredNorm(it.at - at) > kPatchExtentRadii * kPatchExtentRadii * radius * radius;
  });
  Surfels few;
  for (std::size_t i = 0; i < surfels.size(); i += 5) few.push_back(surfels[i]);
  const cv::Vec3f tilt = cv::Vec3d{random.Normal(0.06), random.Normal(0.06), 0};
  const LocalFrame support =
      LocalFrame{Frame::Facing(at, cv::normalize(MeanNormal(few, at, radius, {0, 0, 1}) + tilt)),
                 radius}
          .Rotated(static_cast<float>(view.rotation_rad + random.Normal(0.08)));
  return RenderPatch(SurfelBall::Of(surfels), SimulatedCarving::kSpacingRadii,
                     view.is_mirrored ? support.Mirrored() : support);
}

View OffCentre(Random& random) {
  const double radius = random.Uniform(0.35, 0.8);
  const double distance = random.Uniform(0.4, 1) * (1.6 - 1.1 * radius);
  return {Heading(random.Angle()) * distance, radius, random.Angle()};
}

}  // namespace

CarvingViews::CarvingViews(std::uint64_t first_subject, int subjects, const TaskContext& task)
    : subjects_(subjects), carvings_(static_cast<std::size_t>(subjects) * kHands) {
  ParallelFor(task, "simulating", carvings_.size(), [&](std::size_t i) {
    carvings_[i] = SimulateCarving(first_subject + i / kHands, i % kHands);
  });
}

const SimulatedCarving& CarvingViews::Carving(int subject, int hand) const {
  return carvings_[static_cast<std::size_t>(subject % subjects_) * kHands +
                   static_cast<std::size_t>(hand % kHands)];
}

std::vector<FeatureMap> CarvingViews::Batch(int pairs, int distractors, Random& random) const {
  std::vector<FeatureMap> firsts;
  std::vector<FeatureMap> seconds;
  std::vector<FeatureMap> others;
  // Steps of less than this never come round to the same subject.
  const int max_step = std::max(1, subjects_ / pairs);
  for (int i = 0, subject = random.Between(0, subjects_ - 1); i < pairs; ++i) {
    subject += random.Between(1, max_step);
    const int hand = random.Between(0, kHands - 1);
    const View view{{random.Normal(0.08), random.Normal(0.08)},
                    random.Uniform(0.7, 1.1),
                    random.Angle(),
                    random.Chance(0.5)};
    firsts.push_back(RenderNear(Carving(subject, hand), view, random));
    const int other_hand = hand + random.Between(1, kHands - 1);
    seconds.push_back(RenderNear(Carving(subject, other_hand), view, random));
    if (i >= distractors / 2) continue;
    SimulatedCarving smooth;
    cv::GaussianBlur(Carving(subject, hand).pixels, smooth.pixels, {}, 2.5 * view.radius);
    others.push_back(RenderNear(smooth, view, random));
  }
  while (std::ssize(others) < distractors) {
    const SimulatedCarving& any = Carving(random.Between(0, subjects_ - 1), 0);
    others.push_back(RenderNear(any, OffCentre(random), random));
  }
  firsts.insert(firsts.end(), seconds.begin(), seconds.end());
  firsts.insert(firsts.end(), others.begin(), others.end());
  return firsts;
}

}  // namespace ostraca
