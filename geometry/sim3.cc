#include "geometry/sim3.h"

#include <Eigen/LU>
#include <Eigen/SVD>
#include <opencv2/core.hpp>

namespace ostraca {

LocalFrame Sim3::Apply(const LocalFrame& region) const {
  const float scale = Scale();
  const auto axis = [&](int i) { return cv::Vec3f(linear.col(i).val) / scale; };
  return LocalFrame{{translation, axis(0), axis(1), axis(2)}, scale}.Transformed({{}, 1}, region);
}

std::optional<Sim3> EstimateSim3(std::span<const PointPair> pairs, bool reflects) {
  float total = 0;
  cv::Vec3f from;
  cv::Vec3f to;
  for (const PointPair& pair : pairs) {
    total += pair.weight;
    from += pair.from * pair.weight;
    to += pair.to * pair.weight;
  }
  if (!(total > 0)) return std::nullopt;
  from /= total;
  to /= total;
  float variance = 0;
  cv::Matx33f covariance;
  for (const PointPair& pair : pairs) {
    variance += pair.weight * SquaredNorm(pair.from - from);
    covariance += (pair.to - to) * pair.weight * (pair.from - from).t();
  }
  using Matrix = Eigen::Matrix<float, 3, 3, Eigen::RowMajor>;
  const Eigen::JacobiSVD<Matrix> svd(Matrix(std::data(covariance.val)),
                                     Eigen::ComputeFullU | Eigen::ComputeFullV);
  if (svd.info() != Eigen::Success) return std::nullopt;
  const Eigen::Vector3f& values = svd.singularValues();
  if (!(values(1) > 1e-3F * values(0))) return std::nullopt;
  const bool is_improper = svd.matrixU().determinant() * svd.matrixV().determinant() < 0;
  const Eigen::Vector3f signs(1, 1, is_improper == reflects ? 1 : -1);
  const Matrix product = svd.matrixU() * signs.asDiagonal() * svd.matrixV().transpose() *
                         (values.dot(signs) / variance);
  const cv::Matx33f linear(product.data());
  return Sim3{linear, to - linear * from};
}

Sim3 Sim3::Between(const LocalFrame& from, const LocalFrame& to) {
  const Frame& a = from.frame;
  const Frame& b = to.frame;
  const cv::Matx33f linear =
      (b.x * a.x.t() + b.y * a.y.t() + b.z * a.z.t()) * (to.radius / from.radius);
  return {linear, b.origin - linear * a.origin};
}

Surfel Sim3::Moved(Surfel surfel) const {
  const float squared_scale = linear.col(0).dot(linear.col(0));
  surfel.at = (*this)(surfel.at);
  surfel.normal = linear * surfel.normal * (1 / std::sqrt(squared_scale));
  surfel.area *= squared_scale;
  return surfel;
}

LocalFrame Sim3::Moved(const LocalFrame& region) const {
  const cv::Matx33f rotation = linear * (1 / Scale());
  const auto& [origin, x, y, z] = region.frame;
  return {{(*this)(origin), rotation * x, rotation * y, rotation * z}, region.radius * Scale()};
}

}  // namespace ostraca
