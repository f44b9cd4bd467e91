#include "render/splat_renderer.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "base/statistics.h"
#include "geometry/image_filters.h"
#include "io/writers.h"
#include "render/layout.h"

namespace ostraca {
namespace {

// Visits the pixels of a splat, with a weight that falls to zero at its rim.
void ForEachSplatPixel(cv::Size size, const cv::Vec3f& at, float radius, const auto& visit) {
  const cv::Rect box = cv::Rect(cv::Point(cvCeil(at[0] - radius), cvCeil(at[1] - radius)),
                                cv::Point(cvCeil(at[0] + radius), cvCeil(at[1] + radius))) &
                       cv::Rect({}, size);
  for (cv::Point pixel = box.tl(); pixel.y < box.br().y; ++pixel.y) {
    for (pixel.x = box.x; pixel.x < box.br().x; ++pixel.x) {
      const cv::Point2f offset = cv::Point2f(pixel) - cv::Point2f(at[0], at[1]);
      const float falloff = 1 - offset.dot(offset) / (radius * radius);
      if (falloff > 0) visit(pixel, falloff * falloff * falloff);
    }
  }
}

}  // namespace

SplatRenderer::SplatRenderer(const Surfels& surfels, float spacing, const LocalFrame& region,
                             float extent, int side_px, const Colouring& colour_of)
    : region_(region),
      px_per_unit_(static_cast<float>(side_px) / (2 * extent * region.radius)),
      layer_px_(4 * std::max(1.0F, spacing * px_per_unit_)),
      mask_(side_px, side_px, uchar{0}),
      height_px_(side_px, side_px, 0.0F),
      normals_(side_px, side_px, cv::Vec3f()),
      colours_(side_px, side_px, cv::Vec3f()) {
  const auto for_each_facing = [&](float radius_px, const auto& visit) {
    for (const Surfel& surfel : surfels) {
      const cv::Vec3f at = Project(surfel.at);
      const bool is_clipped = 2 * std::abs(at[2]) > static_cast<float>(side_px);
      if (is_clipped || surfel.normal.dot(region.frame.z) <= 0) continue;
      ForEachSplatPixel(mask_.size(), at, radius_px, [&](cv::Point pixel, float falloff) {
        visit(surfel, at[2], pixel, falloff);
      });
    }
  };
  cv::Mat1f nearest(side_px, side_px, -1e9F);
  for_each_facing(0.24F * layer_px_,
                  [&](const Surfel& /*surfel*/, float height, cv::Point pixel, float /*falloff*/) {
                    nearest(pixel) = std::max(nearest(pixel), height);
                    mask_(pixel) = 255;
                  });
  cv::Mat1f weights(side_px, side_px, 1e-12F);
  for_each_facing(0.38F * layer_px_, [&](const Surfel& surfel, float height, cv::Point pixel,
                                         float falloff) {
    if (height < nearest(pixel) - layer_px_) return;
    const float weight = falloff * surfel.area / (spacing * spacing);
    weights(pixel) += weight;
    height_px_(pixel) += weight * height;
    normals_(pixel) +=
        weight * Frame{{}, region.frame.x, region.frame.y, region.frame.z}.ToLocal(surfel.normal);
    colours_(pixel) += weight * cv::Vec3f(colour_of(surfel));
  });
  weights.forEach([&](float weight, const int* at) {
    height_px_(at) /= weight;
    normals_(at) = cv::normalize(normals_(at));
    colours_(at) /= weight;
  });
}

cv::Vec3f SplatRenderer::Project(const cv::Vec3f& point) const {
  const cv::Vec3f local = region_.frame.ToLocal(point) * px_per_unit_;
  const float middle = static_cast<float>(mask_.cols - 1) / 2;
  return {middle + local[0], middle - local[1], local[2]};
}

std::optional<cv::Point> SplatRenderer::FindVisiblePixel(const cv::Vec3f& point) const {
  const cv::Vec3f at = Project(point);
  const cv::Point pixel(cvRound(at[0]), cvRound(at[1]));
  if (!cv::Rect({}, mask_.size()).contains(pixel)) return std::nullopt;
  if (std::abs(at[2] - height_px_(pixel)) > layer_px_ / 2) return std::nullopt;
  return pixel;
}

cv::Mat3b SplatRenderer::Shaded() const {
  cv::Mat1f lit;
  cv::transform(normals_, lit, cv::Matx13f(-0.7F, 0.7F, 0));
  const cv::Mat1f detail(lit - NormalizedConvolution(lit, mask_, mask_.cols / 20.0));
  const float contrast = Quantile(MaskedValues(cv::Mat1f(cv::abs(detail)), mask_), 0.9);
  const float boost = std::max(0.0F, 0.35F / std::max(contrast, 0.03F) - 1);
  cv::Mat3b image(mask_.size(), kPaper);
  mask_.forEach([&](uchar is_valid, const int* at) {
    if (is_valid == 0) return;
    const float light = std::tanh(1.2F * (lit(at) + boost * detail(at)));
    image(at) = colours_(at) * (0.52F + 0.28F * normals_(at)[2] + 0.42F * light);
  });
  return image;
}

cv::Mat3b SplatRenderer::Coloured() const {
  cv::Mat3b image(mask_.size(), kPaper);
  mask_.forEach([&](uchar is_valid, const int* at) {
    if (is_valid != 0) image(at) = colours_(at) * (0.8F + normals_(at).dot({-0.1F, 0.1F, 0.17F}));
  });
  return image;
}

Bytes SplatRenderer::ToPly(const Normalization& from_file) const {
  RawSurface mesh;
  std::vector<cv::Vec3b> colours;
  cv::Mat1i indices(mask_.size(), -1);
  const float middle = static_cast<float>(mask_.cols - 1) / 2;
  for (cv::Point at; at.y < indices.rows; ++at.y) {
    for (at.x = 0; at.x < indices.cols; ++at.x) {
      if (mask_(at) == 0) continue;
      indices(at) = static_cast<int>(mesh.points.size());
      const cv::Vec3f local(static_cast<float>(at.x) - middle, middle - static_cast<float>(at.y),
                            height_px_(at));
      mesh.points.push_back(from_file.ToFile(region_.frame.FromLocal(local / px_per_unit_)));
      colours.emplace_back(colours_(at));
    }
  }
  const auto index = [&](cv::Point at) { return static_cast<std::uint32_t>(indices(at)); };
  const auto add_face = [&](cv::Point a, cv::Point b, cv::Point c) {
    const auto [low, high] = std::minmax({height_px_(a), height_px_(b), height_px_(c)});
    if (std::min({indices(a), indices(b), indices(c)}) < 0 || high - low > 2 * layer_px_) return;
    if (region_.IsMirrored()) std::swap(b, c);
    mesh.faces.push_back({index(a), index(b), index(c)});
  };
  for (int y = 0; y + 1 < indices.rows; ++y) {
    for (int x = 0; x + 1 < indices.cols; ++x) {
      add_face({x, y}, {x, y + 1}, {x + 1, y});
      add_face({x + 1, y}, {x, y + 1}, {x + 1, y + 1});
    }
  }
  return EncodeColouredPly(mesh, colours);
}

}  // namespace ostraca
