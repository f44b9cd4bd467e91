#include "render/splat_renderer.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <opencv2/core.hpp>

#include "base/statistics.h"
#include "geometry/image_filters.h"
#include "render/layout.h"

namespace ostraca {
namespace {

// Visits the pixels within a radius of a place, with a weight that falls to nothing at the rim.
void ForEachNear(cv::Size size, const cv::Vec3f& at, float radius, const auto& visit) {
  const cv::Rect box = cv::Rect(cv::Point(cvCeil(at[0] - radius), cvCeil(at[1] - radius)),
                                cv::Point(cvCeil(at[0] + radius), cvCeil(at[1] + radius))) &
                       cv::Rect({}, size);
  for (cv::Point pixel = box.tl(); pixel.y < box.br().y; ++pixel.y) {
    for (pixel.x = box.x; pixel.x < box.br().x; ++pixel.x) {
      const cv::Point2f offset = cv::Point2f(pixel) - cv::Point2f(at[0], at[1]);
      const float near = 1 - offset.dot(offset) / (radius * radius);
      if (near > 0) visit(pixel, near * near * near);
    }
  }
}

}  // namespace

SplatRenderer::SplatRenderer(const Surfels& surfels, float spacing, const LocalFrame& disc,
                             float reach, int side_px, const Colouring& colour_of)
    : disc_(disc),
      px_per_unit_(static_cast<float>(side_px) / (2 * reach * disc.radius)),
      layer_px_(4 * std::max(1.0F, spacing * px_per_unit_)),
      is_seen_(side_px, side_px, uchar{0}),
      height_px_(side_px, side_px, 0.0F),
      normals_(side_px, side_px, cv::Vec3f()),
      colours_(side_px, side_px, cv::Vec3f()) {
  const auto for_each_facing = [&](float radius_px, const auto& visit) {
    for (const Surfel& surfel : surfels) {
      const cv::Vec3f at = Projected(surfel.at);
      if (surfel.normal.dot(disc.frame.z) <= 0 || 2 * std::abs(at[2]) > static_cast<float>(side_px))
        continue;
      ForEachNear(is_seen_.size(), at, radius_px,
                  [&](cv::Point pixel, float near) { visit(surfel, at[2], pixel, near); });
    }
  };
  cv::Mat1f nearest(side_px, side_px, -1e9F);
  for_each_facing(0.24F * layer_px_,
                  [&](const Surfel& /*surfel*/, float height, cv::Point pixel, float /*near*/) {
                    nearest(pixel) = std::max(nearest(pixel), height);
                    is_seen_(pixel) = 255;
                  });
  cv::Mat1f weights(side_px, side_px, 1e-12F);
  for_each_facing(
      0.38F * layer_px_, [&](const Surfel& surfel, float height, cv::Point pixel, float near) {
        if (height < nearest(pixel) - layer_px_) return;
        const float weight = near * surfel.area / (spacing * spacing);
        weights(pixel) += weight;
        height_px_(pixel) += weight * height;
        normals_(pixel) +=
            weight * Frame{{}, disc.frame.x, disc.frame.y, disc.frame.z}.ToLocal(surfel.normal);
        colours_(pixel) += weight * cv::Vec3f(colour_of(surfel));
      });
  weights.forEach([&](float weight, const int* at) {
    height_px_(at) /= weight;
    normals_(at) = cv::normalize(normals_(at));
    colours_(at) /= weight;
  });
}

cv::Vec3f SplatRenderer::Projected(const cv::Vec3f& point) const {
  const cv::Vec3f local = disc_.frame.ToLocal(point) * px_per_unit_;
  const float middle = static_cast<float>(is_seen_.cols - 1) / 2;
  return {middle + local[0], middle - local[1], local[2]};
}

std::optional<cv::Point> SplatRenderer::PixelOf(const cv::Vec3f& point) const {
  const cv::Vec3f at = Projected(point);
  const cv::Point pixel(cvRound(at[0]), cvRound(at[1]));
  if (!cv::Rect({}, is_seen_.size()).contains(pixel) ||
      std::abs(at[2] - height_px_(pixel)) > layer_px_ / 2) {
    return std::nullopt;
  }
  return pixel;
}

cv::Mat3b SplatRenderer::Shaded() const {
  cv::Mat1f lit;
  cv::transform(normals_, lit, cv::Matx13f(-0.7F, 0.7F, 0));
  const cv::Mat1f detail(lit - NormalizedConvolution(lit, is_seen_, is_seen_.cols / 20.0));
  const float usual = Quantile(MaskedValues(cv::Mat1f(cv::abs(detail)), is_seen_), 0.9);
  const float boost = std::max(0.0F, 0.35F / std::max(usual, 0.03F) - 1);
  cv::Mat3b picture(is_seen_.size(), kPaper);
  is_seen_.forEach([&](uchar is_seen, const int* at) {
    if (is_seen == 0) return;
    const float light = std::tanh(1.2F * (lit(at) + boost * detail(at)));
    picture(at) = colours_(at) * (0.52F + 0.28F * normals_(at)[2] + 0.42F * light);
  });
  return picture;
}

Bytes SplatRenderer::ToPly(const Normalization& from_file) const {
  Bytes vertices;
  cv::Mat1i numbers(is_seen_.size(), -1);
  int count = 0;
  const float middle = static_cast<float>(is_seen_.cols - 1) / 2;
  for (cv::Point at; at.y < numbers.rows; ++at.y) {
    for (at.x = 0; at.x < numbers.cols; ++at.x) {
      if (is_seen_(at) == 0) continue;
      numbers(at) = count++;
      const cv::Vec3f local(static_cast<float>(at.x) - middle, middle - static_cast<float>(at.y),
                            height_px_(at));
      for (const double value : from_file.ToFile(disc_.frame.FromLocal(local / px_per_unit_))) {
        AppendLittleEndian(vertices, std::bit_cast<std::uint64_t>(value));
      }
      for (const uchar channel : cv::Vec3b(colours_(at)).val) vertices.push_back(channel);
    }
  }
  Bytes faces;
  const auto add_face = [&](cv::Point a, cv::Point b, cv::Point c) {
    const auto [low, high] = std::minmax({height_px_(a), height_px_(b), height_px_(c)});
    if (std::min({numbers(a), numbers(b), numbers(c)}) < 0 || high - low > 2 * layer_px_) return;
    if (disc_.IsMirrored()) std::swap(b, c);
    faces.push_back(3);
    for (const cv::Point corner : {a, b, c})
      AppendLittleEndian(faces, static_cast<std::uint32_t>(numbers(corner)));
  };
  for (int y = 0; y + 1 < numbers.rows; ++y) {
    for (int x = 0; x + 1 < numbers.cols; ++x) {
      add_face({x, y}, {x, y + 1}, {x + 1, y});
      add_face({x + 1, y}, {x, y + 1}, {x + 1, y + 1});
    }
  }
  Bytes file =
      ToBytes(fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n"
                          "property double x\nproperty double y\nproperty double z\n"
                          "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                          "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                          count, faces.size() / 13));
  file.insert(file.end(), vertices.begin(), vertices.end());
  file.insert(file.end(), faces.begin(), faces.end());
  return file;
}

}  // namespace ostraca
