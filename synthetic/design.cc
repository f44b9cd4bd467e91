#include "synthetic/design.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "base/random.h"
#include "geometry/image_filters.h"
#include "synthetic/noise.h"

namespace ostraca {
namespace {

// Lengths are in pixels, and points are taken from the paddle's centre.
using Path = std::vector<cv::Point2d>;

constexpr double kTwoPi = 2 * std::numbers::pi;

double SignedPower(double x, double power) {
  return std::copysign(std::pow(std::abs(x), power), x);
}

Path SampleCurve(const auto& curve) {
  constexpr int kSteps = 80;
  Path path;
  for (int i = 0; i <= kSteps; ++i) path.push_back(curve(1.0 * i / kSteps));
  return path;
}

// Motifs are carved one after another, each only into wood that earlier ones left free.
class DesignGenerator {
 public:
  DesignGenerator(std::uint64_t family, std::uint64_t member)
      : family_(family),
        random_(family),
        own_random_((family << 8U) + member + 0xFA'0000'0000'0000),
        period_(random_.Uniform(3, 6.4) * kMm * own_random_.Uniform(0.92, 1.08)),
        line_width_(period_ * random_.Uniform(0.28, 0.5)),
        half_size_{random_.Uniform(6, 12) * period_ * own_random_.Uniform(0.92, 1.08),
                   random_.Uniform(7.5, 13) * period_ * own_random_.Uniform(0.92, 1.08)},
        centre_(half_size_ + cv::Point2d(6, 6) * kMm),
        lines_(2 * centre_.y + 1, 2 * centre_.x + 1, uchar{0}),
        free_(lines_.clone()),
        max_lines_(random_.Between(3, 6)) {
    const std::vector<Path> symmetries{
        {{1, 1}}, {{1, 1}, {-1, 1}}, {{1, 1}, {-1, -1}}, {{1, 1}, {-1, 1}, {1, -1}, {-1, -1}}};
    flips_ = symmetries[std::array{0U, 1U, 1U, 1U, 2U, 3U, 3U}.at(
        static_cast<std::size_t>(random_.Between(0, 6)))];
  }

  SimulatedDesign Carve() {
    const cv::Mat1b paddle = CarveBorder();
    const double wood = cv::countNonZero(free_);
    const double gap_fraction = random_.Uniform(0.12, 0.4);
    for (std::uint64_t i = 0; i < 30 && cv::countNonZero(free_) > gap_fraction * wood; ++i) {
      const auto own_seed = static_cast<std::uint64_t>(own_random_.Between(0, 1 << 30));
      random_ =
          Random(own_random_.Chance(0.7) ? (family_ << 8U) + i + 0xF0'0000'0000'0000 : own_seed);
      // Small motifs come first, and so lie on top.
      const double choice = random_.Uniform(0, 1) + 0.6 * (1 - cv::countNonZero(free_) / wood);
      if (choice < 0.38) {
        CarveEye();
      } else if (choice < 0.46) {
        CarveSpiral();
      } else if (choice < 0.8) {
        CarveLoop();
      } else if (choice < 1.15) {
        CarveRibbon();
      } else {
        CarveBand();
      }
    }
    random_ = own_random_;
    FillGaps();
    // Most carvers part lines that have run together.
    if (random_.Chance(0.8))
      lines_ &= ~Dilate(Erode(lines_, 0.85 * line_width_), 0.3 * line_width_);
    return {Perturb(), paddle};
  }

 private:
  [[nodiscard]] cv::Mat1b Draw(const Path& path, bool filled) const {
    cv::Mat1b drawn(lines_.size(), 0);
    for (const cv::Point2d flip : flips_) {
      std::vector<std::vector<cv::Point>> points(1);
      for (const cv::Point2d at : path) {
        points[0].push_back(centre_ + cv::Point(cv::Point2d(at.x * flip.x, at.y * flip.y)));
      }
      cv::polylines(drawn, points, false, 255);
      if (filled) cv::fillPoly(drawn, points, 255);
    }
    return drawn;
  }

  // Carves up to `count` contour lines of `distance`, one period apart, beginning at `start`.
  void CarveContours(const cv::Mat1f& distance, const cv::Mat1b& where, double start, int count) {
    // Later lines either run into the last one, or stop at a groove beside it.
    const double groove = random_.Chance(0.5) ? 0.7 * (period_ - line_width_) : 0;
    const double end = start + (count - 1) * period_ + line_width_ + groove;
    for (cv::Point at; at.y < lines_.rows; ++at.y) {
      for (at.x = 0; at.x < lines_.cols; ++at.x) {
        if (free_(at) == 0 || where(at) == 0 || distance(at) > end) continue;
        free_(at) = 0;
        const double along = distance(at) - start;
        if (along >= 0 && along - period_ * cvFloor(along / period_) <= line_width_)
          lines_(at) = 255;
      }
    }
  }

  void CarveAround(const cv::Mat1b& core, double start, int count) {
    cv::Mat1f distance;
    cv::distanceTransform(~core, distance, cv::DIST_L2, cv::DIST_MASK_PRECISE);
    CarveContours(distance, free_, start, count);
  }

  cv::Point2d PickFreePoint() {
    cv::Point2d point;
    for (int attempt = 0; attempt < 20; ++attempt) {
      point = {random_.Uniform(-0.75, 0.75) * half_size_.x,
               random_.Uniform(-0.75, 0.75) * half_size_.y};
      // A motif that would crowd its own mirror image goes on the axis.
      if (flips_.size() > 1 && std::abs(point.x) < 2 * period_) point.x = 0;
      if (flips_.size() > 2 && std::abs(point.y) < 2 * period_) point.y = 0;
      if (free_(centre_ + cv::Point(point)) != 0) break;
    }
    return point;
  }

  // A motif on an axis of symmetry lies along it.
  cv::Point2d PickAxis(cv::Point2d middle) {
    const double any = random_.Angle();
    const double sign = random_.Chance(0.5) ? 1 : -1;
    if (middle.x == 0) return {0, sign};
    return middle.y == 0 ? cv::Point2d(sign, 0) : Heading(any);
  }

  cv::Mat1b CarveBorder() {
    const double roundness = random_.Uniform(0.5, 1.05);

    const Path outline = SampleCurve([&](double t) {
      const cv::Point2d unit = Heading(t * kTwoPi);
      return cv::Point2d(half_size_.x * SignedPower(unit.x, roundness),
                         half_size_.y * SignedPower(unit.y, roundness));
    });
    free_ = Draw(outline, true);
    cv::Mat1b paddle = free_.clone();
    CarveContours(DistanceFromEdge(paddle), paddle, 0, random_.Between(0, 3));
    return paddle;
  }

  void CarveEye() {
    const double start = random_.Uniform(-0.2, 0.9) * line_width_;
    CarveAround(Draw(Path(2, PickFreePoint()), false), start, random_.Between(2, max_lines_ - 1));
  }

  void CarveSpiral() {
    const cv::Point2d middle = PickFreePoint();
    if (flips_.size() > 1 && std::min(std::abs(middle.x), std::abs(middle.y)) < 3 * period_) return;
    const double first = random_.Angle();
    const double turns = random_.Uniform(1.2, 2.8);
    const double sense = random_.Chance(0.5) ? 1 : -1;
    const Path path = SampleCurve([&](double t) {
      return middle + Heading(first + sense * t * turns * kTwoPi) * (t * turns * period_);
    });
    CarveAround(Draw(path, false), -line_width_ / 2, random_.Between(1, 2));
  }

  // A teardrop, or with no width a stroke, that may be bent like a comma.
  void CarveLoop() {
    const cv::Point2d middle = PickFreePoint();
    const cv::Point2d along = PickAxis(middle);
    const double length = random_.Uniform(1, 4) * period_ * (random_.Chance(0.5) ? 1 : -1);
    const double width = random_.Uniform(0, 1.3) * period_;
    const double bend = middle.x == 0 ? 0 : random_.Normal(0.35) * length;
    const Path path = SampleCurve([&](double t) {
      const cv::Point2d unit = Heading(t * kTwoPi);
      const double lateral = width * unit.y * std::sin(t * kTwoPi / 2) + bend * unit.x * unit.x;
      return middle + along * (length * unit.x) + cv::Point2d(-along.y, along.x) * lateral;
    });
    const cv::Mat1b core = Draw(path, random_.Chance(0.5));
    CarveAround(core, -line_width_ / 2, random_.Between(2, max_lines_));
  }

  // Lines along a large oval, figure of eight, lozenge or arch. What they enclose stays free.
  void CarveRibbon() {
    const cv::Point2d middle = random_.Chance(0.4) ? cv::Point2d() : PickFreePoint();
    const cv::Point2d along = PickAxis(middle);
    const double length = random_.Uniform(3, 9) * period_;
    const double width = length * random_.Uniform(0.35, 0.8);
    const int shape = random_.Between(0, 4);
    const double pointedness = random_.Uniform(1.5, 2.6);
    const Path path = SampleCurve([&](double t) {
      cv::Point2d unit = Heading(t * kTwoPi * (shape == 0 ? 0.5 : 1) - kTwoPi / 4);
      if (shape == 1) unit.y *= 1.6 * unit.x;
      if (shape == 2) unit.y *= 0.8 + 0.5 * unit.x;
      if (shape == 3) unit = {SignedPower(unit.x, pointedness), SignedPower(unit.y, pointedness)};
      return middle + along * (length * unit.x) + cv::Point2d(-along.y, along.x) * (width * unit.y);
    });
    CarveAlong(path, random_.Between(1, max_lines_ / 2));
  }

  // Half of all bands have a raised middle, and the others a groove.
  void CarveAlong(const Path& path, int lines_each_side) {
    const double start = random_.Chance(0.5) ? -line_width_ / 2 : (period_ - line_width_) / 2;
    CarveAround(Draw(path, false), start, lines_each_side);
  }

  // Parallel lines that sweep across the paddle.
  void CarveBand() {
    const cv::Point2d middle = PickFreePoint();
    const cv::Point2d along = Heading(random_.Angle());
    const double extent = 2 * std::max(half_size_.x, half_size_.y);
    const double bow = random_.Normal(2) * extent;
    const double wave = random_.Normal(2) * extent;
    const Path path = SampleCurve([&](double t) {
      const double s = 2 * t - 1;
      return middle + along * (s * extent) +
             cv::Point2d(-along.y, along.x) * (s * s * (bow + s * wave));
    });
    CarveAlong(path, random_.Between(2, 3));
  }

  // Each gap is hatched, or filled with lines that follow its own outline.
  void FillGaps() {
    cv::Mat1i gaps;
    const int count = cv::connectedComponents(free_, gaps, 4);
    cv::Mat1f levels(DistanceFromEdge(free_) + line_width_);
    Path hatching;
    for (int i = 0; i < count; ++i) {
      const double angle =
          random_.Chance(0.6) ? random_.Between(0, 1) * kTwoPi / 4 : random_.Angle();
      const cv::Point2d across = Heading(angle) * random_.Uniform(0.95, 1.2);
      hatching.push_back(random_.Chance(0.6) ? across : cv::Point2d());
    }
    for (cv::Point at; at.y < gaps.rows; ++at.y) {
      for (at.x = 0; at.x < gaps.cols; ++at.x) {
        const cv::Point2d across = hatching[static_cast<std::size_t>(gaps(at))];
        if (across != cv::Point2d())
          levels(at) = static_cast<float>(across.dot(at) + 2 * gaps.rows + 2 * gaps.cols);
      }
    }
    CarveContours(levels, free_.clone(), 0, 10'000);
    // The gaps were filled one by one, so the first of each set of mirror images is copied.
    const cv::Mat1b unmirrored = lines_.clone();
    for (cv::Point at; at.y < gaps.rows; ++at.y) {
      for (at.x = 0; at.x < gaps.cols; ++at.x) {
        cv::Point first = at;
        for (const cv::Point flip : flips_) {
          const cv::Point twin =
              centre_ + cv::Point((at.x - centre_.x) * flip.x, (at.y - centre_.y) * flip.y);
          if (gaps(twin) < gaps(first)) first = twin;
        }
        lines_(at) = unmirrored(first);
      }
    }
  }

  // Perturbs the position and width of the lines, as hand carving does.
  cv::Mat1b Perturb() {
    cv::Mat1f lines = MaskToWeights(lines_);
    const cv::Mat2f map = RandomWarpMap(lines.size(), 24 * kMm, 0.5 * kMm, random_);
    cv::remap(Blur(lines, 0.4 * kMm), lines, map, cv::noArray(), cv::INTER_LINEAR);
    const cv::Mat1f boldness = SmoothNoise(lines.size(), 6 * kMm, random_);
    cv::Mat1b drawing;
    cv::Mat(lines + 0.04 * boldness - 0.5).convertTo(drawing, CV_8U, 4 * 255, 127);
    return drawing;
  }

  std::uint64_t family_;
  Random random_;      // Of the present step, which other members of the family may share.
  Random own_random_;  // Of this member alone.
  double period_;
  double line_width_;
  cv::Point2d half_size_;
  cv::Point centre_;
  cv::Mat1b lines_;
  cv::Mat1b free_;
  int max_lines_;  // Around one motif.
  Path flips_;     // The signs that x and y take in each copy of a motif.
};

}  // namespace

SimulatedDesign SimulateDesign(std::uint64_t family, std::uint64_t member) {
  return DesignGenerator(family, member).Carve();
}

SimulatedDesign CrackPaddle(const SimulatedDesign& design, std::uint64_t seed, cv::Mat1b& crack) {
  Random random(seed);
  const cv::Size size = design.drawing.size();
  const cv::Point2d through{random.Uniform(0.35, 0.65) * size.width,
                            random.Uniform(0.35, 0.65) * size.height};
  const cv::Point2d along = Heading(random.Angle()) * (size.width + size.height);
  cv::Mat1b straight(size, 0);
  cv::line(straight, through - along, through + along, 255, random.Between(2, 4), cv::LINE_AA);
  cv::remap(straight, crack, RandomWarpMap(size, 15 * kMm, 0.6 * kMm, random), cv::noArray(),
            cv::INTER_LINEAR);
  crack &= design.paddle;
  return {cv::Mat1b(cv::max(cv::Mat(design.drawing), cv::Mat(crack))), design.paddle};
}

}  // namespace ostraca
