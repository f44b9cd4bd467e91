#include "matching/surface/dense_icp.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <opencv2/core/affine.hpp>
#include <tuple>
#include <utility>
#include <vector>

#include "base/statistics.h"
#include "features/surface/curvature.h"

namespace ostraca {
namespace {

Surfels Thinned(const Surfels& all, std::size_t max_count) {
  Surfels kept;
  for (std::size_t i = 0; i < all.size(); i += all.size() / max_count + 1) kept.push_back(all[i]);
  return kept;
}

// One Gauss-Newton step. Residuals up to `tolerance` spacings always count. `exposures` is empty,
// or has one for each sample.
Sim3 Step(const Surfels& samples, const std::vector<float>& exposures, const DistanceTarget& target,
          const Sim3& pose, float tolerance) {
  std::vector<std::tuple<Surfel, DistanceTarget::Contact, float>> pairs;
  std::vector<float> distances;
  cv::Vec3d sum;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Surfel moved = pose.Moved(samples[i]);
    const auto contact = target.Find(moved, 3 * target.spacing());
    if (!contact) continue;
    pairs.emplace_back(moved, *contact, exposures.empty() ? 0 : exposures[i]);
    distances.push_back(std::abs(contact->height));
    sum += cv::Vec3d(moved.at);
  }
  if (pairs.size() < 20) return pose;
  const cv::Vec3f centre = sum / static_cast<double>(pairs.size());
  const float cutoff = std::max(7 * Quantile(distances, 0.5), tolerance * target.spacing());
  // The unknowns are rotation, translation, scale, a layer of even thickness such as a coat of
  // slip, and wear. The last two would otherwise be taken for a change of size.
  using Row = cv::Vec<double, 9>;
  cv::Matx<double, 9, 9> normal;
  Row right;
  for (const auto& [surfel, contact, exposure] : pairs) {
    if (std::abs(contact.height) >= cutoff) continue;
    const cv::Vec3f& n = contact.normal;
    const cv::Vec3f arm = surfel.at - centre;
    const cv::Vec3f torque = arm.cross(n);
    const Row row(torque[0], torque[1], torque[2], n[0], n[1], n[2], arm.dot(n), 1, exposure);
    const double weight = surfel.area * std::pow(1 - std::pow(contact.height / cutoff, 2), 2);
    normal += (weight * row) * row.t();
    right += weight * contact.height * row;
  }
  // Damping keeps a plane or a sphere from sliding, and decides between a layer and a shift.
  for (int i = 0; i < Row::rows; ++i) normal(i, i) *= i < 7 ? 1.0001 : 1.0005;
  const Row step = normal.solve(right, cv::DECOMP_SVD);
  const cv::Matx33f change =
      cv::Affine3d(cv::Vec3d(step.val)).rotation() * std::exp(std::clamp(step[6], -0.05, 0.05));
  return {change * pose.linear,
          change * (pose.translation - centre) + centre + cv::Vec3f(cv::Vec3d(&step[3]))};
}

}  // namespace

DistanceTarget::DistanceTarget(Surfels surfels, int level)
    : surfels_(std::move(surfels)), tree_(CopyPositions(surfels_)), spacing_(LevelSpacing(level)) {}

std::optional<DistanceTarget::Contact> DistanceTarget::Find(const Surfel& other,
                                                            float reach) const {
  const std::optional<KdTree::Neighbour> found = tree_.NearestWithin(other.at, reach + spacing_);
  if (!found) return std::nullopt;
  const auto [index, squared_distance] = *found;
  const Surfel& nearest = surfels_[index];
  if (nearest.normal.dot(other.normal) <= 0) return std::nullopt;
  // Past the boundary, the nearest point lies to one side instead of above or below.
  const cv::Vec3f offset = nearest.at - other.at;
  const float along = offset.dot(nearest.normal);
  if (squared_distance > 2 * (along * along + spacing_ * spacing_)) return std::nullopt;
  const cv::Vec3f normal = cv::normalize(nearest.normal + other.normal);
  return Contact{normal, offset.dot(normal)};
}

WearModel::WearModel(const Surfels& surfels, int level) : tree_(CopyPositions(surfels)) {
  const float spacing = LevelSpacing(level);
  for (const Curvature& it : EstimateCurvatures(surfels, Neighbourhoods(surfels, spacing), spacing))
    exposures_.push_back(std::tanh(2 * spacing * it.Mean()));
}

float WearModel::Exposure(const cv::Vec3f& at) const {
  return exposures_.empty() ? 0 : exposures_[tree_.Nearest(at).first];
}

int DenseIcp::FinestLevel(const Sim3& pose) const {
  return from_->pyramid.LevelFor(LevelSpacing(to_->header().finest) / pose.Scale());
}

int DenseIcp::CoarseLevel(const Sim3& pose) const {
  const float smaller = std::min(from_->Size(), 1 / pose.Scale());
  return std::max(FinestLevel(pose), from_->pyramid.LevelFor(smaller / 70));
}

const DistanceTarget& DenseIcp::TargetFor(int level, const Sim3& pose) {
  const int own = to_->LevelFor(LevelSpacing(level) * pose.Scale());
  if (!targets_.contains(own)) targets_.try_emplace(own, to_->All(own), own);
  return targets_.at(own);
}

Sim3 DenseIcp::Grow(const LocalFrame& seed, Sim3 pose) {
  const int level = CoarseLevel(pose);
  const Surfels all = from_->At(level);
  const DistanceTarget& target = TargetFor(level, pose);
  for (float radius = 1.3F * seed.radius;; radius *= 1.8F) {
    Surfels near = all;
    const std::size_t left_out = std::erase_if(near, [&](const Surfel& it) {
      return SquaredNorm(it.at - seed.frame.origin) > radius * radius;
    });
    near = Thinned(near, 700);
    for (int i = 0; i < (left_out == 0 ? 6 : 3); ++i) pose = Step(near, {}, target, pose, 1);
    if (left_out == 0) return pose;
  }
}

WearModel DenseIcp::ModelWear(const Sim3& pose) const {
  const int level = from_->pyramid.LevelFor(
      std::max(2 * LevelSpacing(FinestLevel(pose)), 0.004F * from_->Size()));
  return {from_->At(level), level};
}

Sim3 DenseIcp::Refine(Sim3 pose, const WearModel& wear) {
  const int finest = FinestLevel(pose);
  for (const int level : {(finest + CoarseLevel(pose)) / 2, finest}) {
    const Surfels samples = Thinned(from_->At(level), 25'000);
    const DistanceTarget& target = TargetFor(level, pose);
    std::vector<float> exposures(samples.size());
    std::ranges::transform(samples, exposures.begin(),
                           [&](const Surfel& it) { return wear.Exposure(it.at); });
    for (int i = 0; i < 5; ++i) pose = Step(samples, exposures, target, pose, 0.7F);
  }
  return pose;
}

Surfels DenseIcp::Overlap(const Sim3& pose) {
  const int level = CoarseLevel(pose);
  const DistanceTarget& target = TargetFor(level, pose);
  Surfels surfels = from_->At(level);
  std::erase_if(surfels, [&](const Surfel& surfel) {
    const Surfel moved = pose.Moved(surfel);
    const auto contact = target.Find(moved, target.spacing());
    return !contact || std::abs(contact->height) > 0.6F * target.spacing() ||
           contact->normal.dot(moved.normal) < 0.96F;
  });
  return surfels;
}

}  // namespace ostraca
