#include "synthetic/stroke.h"

#include <algorithm>
#include <cmath>

#include "synthetic/noise.h"

namespace ostraca {

std::vector<cv::Point2d> CarvedStroke::Path() const {
  std::vector<cv::Point2d> path{start};
  for (int i = 0; i < kSteps; ++i) {
    const double angle = heading + curl * std::pow((i + 0.5) / kSteps, 1.6);
    path.push_back(path.back() + Heading(angle) * (length / kSteps));
  }
  return path;
}

CarvedStrokes Branching(Random& random, double curl) {
  const double heading = random.Angle();
  const double girth = random.Uniform(0.1, 0.24) / (1 + curl / 6);
  CarvedStrokes strokes{{Heading(heading) * -0.45, heading, 0.9, random.Normal(0.5), girth,
                         girth * random.Uniform(0.6, 1.1), 1.2}};
  for (int limbs = random.Between(6, 10); limbs > 0;) {
    const CarvedStroke parent =
        strokes[static_cast<std::size_t>(random.Between(0, static_cast<int>(strokes.size()) / 2))];
    const double width = random.Uniform(0.05, 0.11);
    const CarvedStroke limb{parent.Path()[20 * static_cast<std::size_t>(random.Between(0, 2))],
                            random.Angle(),
                            random.Uniform(0.35, 0.7) * (1 + curl / 6),
                            random.Normal(curl),
                            width,
                            width * random.Uniform(0.5, 1.4),
                            random.Uniform(0.6, 1.1)};
    const double furthest =
        cv::norm(std::ranges::max(limb.Path(), {}, [](cv::Point2d at) { return at.dot(at); }));
    if (furthest > 0.84 || furthest < 0.6) continue;
    strokes.push_back(limb);
    --limbs;
  }
  return strokes;
}

CarvedStroke Jittered(CarvedStroke stroke, double variation, Random& random) {
  stroke.start += cv::Point2d{random.Normal(0.025 * variation), random.Normal(0.025 * variation)};
  stroke.heading += random.Normal(0.1 * variation);
  stroke.curl += random.Normal(0.2 * variation);
  for (double* size : {&stroke.length, &stroke.first_width, &stroke.last_width, &stroke.height}) {
    *size *= std::exp(random.Normal(0.14 * variation));
  }
  return stroke;
}

cv::Mat1f RasterizeStroke(const CarvedStroke& stroke, int side_px, double extent) {
  cv::Mat1f rib(side_px, side_px, 0.0F);
  const double px_per_radius = side_px / (2 * extent);
  const std::vector<cv::Point2d> path = stroke.Path();
  for (std::size_t i = 0; i < path.size(); ++i) {
    const double along = static_cast<double>(i) / CarvedStroke::kSteps;
    const double width = std::lerp(stroke.first_width, stroke.last_width, along) * px_per_radius;
    const cv::Point2d at = (path[i] + cv::Point2d(extent, extent)) * px_per_radius;
    const cv::Rect box =
        cv::Rect(at - cv::Point2d(width, width), at + cv::Point2d(width + 1, width + 1)) &
        cv::Rect({}, rib.size());
    const double inverse = 1 / (width * width);
    for (cv::Point pixel = box.tl(); pixel.y < box.br().y; ++pixel.y) {
      for (pixel.x = box.x; pixel.x < box.br().x; ++pixel.x) {
        const cv::Point2d offset = cv::Point2d(pixel) - at;
        rib(pixel) = std::max(rib(pixel), static_cast<float>(1 - offset.dot(offset) * inverse));
      }
    }
  }
  return rib;
}

}  // namespace ostraca
