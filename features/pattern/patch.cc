#include "features/pattern/patch.h"

#include <cmath>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "geometry/sim2.h"

namespace ostraca {
namespace {

constexpr float kContextMmPerPx = 2 * kFieldMmPerPx;

// Appends one of each opposite pair of the grid points in a ring. x runs across the ridge.
void AppendRing(cv::Point2f step_mm, double inner_mm, double outer_mm,
                std::vector<cv::Point2f>& offsets) {
  for (int y = 0; y <= 10; ++y) {
    for (int x = -10; x <= 10; ++x) {
      const cv::Point2f at(static_cast<float>(x) * step_mm.x, static_cast<float>(y) * step_mm.y);
      if ((x > 0 || y > 0) && cv::norm(at) > inner_mm && cv::norm(at) <= outer_mm)
        offsets.push_back(at);
    }
  }
}

struct Offsets {
  Offsets() {
    AppendRing({1.1F, 1.7F}, 0, 10, phase);
    AppendRing({2.8F, 2.8F}, 0, 11.5, context);
    AppendRing({4.5F, 4.5F}, 12, 22, context);
  }

  std::vector<cv::Point2f> phase;
  std::vector<cv::Point2f> context;
};

const Offsets& SampleOffsets() {
  static const Offsets kOffsets;
  return kOffsets;
}

float Interpolate(const cv::Mat1f& image, cv::Point2f at_mm) {
  const cv::Point2f at = at_mm / kFieldMmPerPx - cv::Point2f(0.5F, 0.5F);
  const cv::Point pixel(cvFloor(at.x), cvFloor(at.y));
  if (!cv::Rect(0, 0, image.cols - 1, image.rows - 1).contains(pixel)) return 0;
  const cv::Point2f part = at - cv::Point2f(pixel);
  const auto along = [&](int y) {
    return image(y, pixel.x) + part.x * (image(y, pixel.x + 1) - image(y, pixel.x));
  };
  return along(pixel.y) + part.y * (along(pixel.y + 1) - along(pixel.y));
}

}  // namespace

int PatchSampler::HalfSize() {
  return static_cast<int>(SampleOffsets().phase.size() +
                          Context::channels * SampleOffsets().context.size());
}

PatchSampler::PatchSampler(const PhaseField& field) : phase_(field.pixels.size()) {
  constexpr float kUnit = PhaseField::kUnit;
  constexpr float kTypicalRadPerMm = 1.5F;
  // Of an even size, so that it halves exactly.
  cv::Mat_<Context> context(phase_.rows + phase_.rows % 2, phase_.cols + phase_.cols % 2,
                            Context());
  for (cv::Point at; at.y < phase_.rows; ++at.y) {
    for (at.x = 0; at.x < phase_.cols; ++at.x) {
      const cv::Vec<float, 8> pixel = field.pixels(at);
      const float confidence = pixel[6] * kUnit;
      phase_(at) = confidence * pixel[0] * kUnit;
      context(at) =
          confidence * Context(pixel[3] * kUnit, pixel[4] * kUnit, 0.5F,
                               2 * (pixel[5] * PhaseField::kRadPerMmUnit - kTypicalRadPerMm),
                               2 * pixel[7] * kUnit);
    }
  }
  cv::resize(context, context_, context.size() / 2, 0, 0, cv::INTER_AREA);
  cv::GaussianBlur(context_, context_, {5, 5}, 1 / kContextMmPerPx, 0, cv::BORDER_CONSTANT);
}

void PatchSampler::Sample(const Keypoint& keypoint, float* sums, float* differences) const {
  const Sim2 pose =
      Sim2::FromCorrespondence({}, keypoint.At(), keypoint.rotation_rad, keypoint.scale);
  const cv::Vec2f unrotate2(std::cos(2 * keypoint.rotation_rad),
                            -std::sin(2 * keypoint.rotation_rad));
  const auto put = [&](float here, float opposite) {
    *sums++ = here + opposite;
    *differences++ = here - opposite;
  };
  for (const cv::Point2f offset : SampleOffsets().phase)
    put(Interpolate(phase_, pose(offset)), Interpolate(phase_, pose(-offset)));
  const auto context_at = [&](cv::Point2f offset) {
    const cv::Point2f at = pose(offset) / kContextMmPerPx;
    const cv::Point pixel(cvFloor(at.x), cvFloor(at.y));
    if (!cv::Rect({}, context_.size()).contains(pixel)) return Context();
    const Context& value = context_(pixel);
    const cv::Vec2f orientation2 = Rotate({value[0], value[1]}, unrotate2);
    return Context(orientation2[0], orientation2[1], value[2], value[3], value[4]);
  };
  for (const cv::Point2f offset : SampleOffsets().context) {
    const Context here = context_at(offset);
    const Context opposite = context_at(-offset);
    for (int i = 0; i < Context::channels; ++i) put(here[i], opposite[i]);
  }
}

}  // namespace ostraca
