#include "synthetic/subject.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "geometry/image_filters.h"
#include "synthetic/noise.h"
#include "synthetic/subject_layout.h"

namespace ostraca {
namespace {

// Carvings are made at twice the resolution that they are kept at.
constexpr int kSide = 2 * SimulatedCarving::kSidePx;
constexpr double kPxPerRadius = kSide / (2 * SimulatedCarving::kExtentRadii);

// Of a kept pixel's column or row, in radii.
float Position(int i) {
  return (static_cast<float>(i) - (SimulatedCarving::kSidePx - 1) / 2.0F) *
         SimulatedCarving::kSpacingRadii;
}

double LogUniform(double low, double high, Random& random) {
  return std::exp(random.Uniform(std::log(low), std::log(high)));
}

// An image of a function of position, in radii.
cv::Mat1f Tabulate(const auto& function) {
  cv::Mat1f image(kSide, kSide);
  for (cv::Point at; at.y < kSide; ++at.y) {
    for (at.x = 0; at.x < kSide; ++at.x) {
      image(at) = static_cast<float>(
          function((cv::Point2d(at) - cv::Point2d(kSide, kSide) / 2) / kPxPerRadius));
    }
  }
  return image;
}

cv::Mat1f Noise(double grain_radii, Random& random) {
  return SmoothNoise({kSide, kSide}, grain_radii * kPxPerRadius, random);
}

// The cross-section of a carver's ribs.
struct Section {
  float roundness = 0.5;  // From about 0.15, flat with steep sides, to 1, a soft swelling.
  bool has_keel = false;

  [[nodiscard]] float operator()(float inside) const {
    return has_keel ? 1 - std::sqrt(1 - inside) : std::pow(inside, roundness);
  }
};

// Visits the pixels of each stroke with their height.
void ForEachPixel(const CarvedStrokes& strokes, Section section, const auto& visit) {
  for (const CarvedStroke& stroke : strokes) {
    const cv::Mat1f rib = RasterizeStroke(stroke, kSide, SimulatedCarving::kExtentRadii);
    for (int i = 0; i < kSide * kSide; ++i) {
      if (rib(i) > 0) visit(i, static_cast<float>(stroke.height) * section(rib(i)));
    }
  }
}

cv::Mat1f CarveMasses(const CarvedStrokes& masses, Section section) {
  cv::Mat1f heights(kSide, kSide, 0.0F);
  ForEachPixel(masses, section, [&](int i, float own) { heights(i) = std::max(heights(i), own); });
  return heights;
}

// Hatching, beads or curls, from about -1 to 1.
cv::Mat1f Texture(Random& random) {
  const double period = LogUniform(0.1, 0.3, random);
  const cv::Point2d wave = Heading(random.Angle()) * (2 * CV_PI / period);
  const double across = random.Chance(0.35) ? 1 : 0;
  const cv::Mat1f bend(Noise(random.Uniform(0.3, 1), random) * random.Uniform(0, 4));
  int i = 0;
  return Tabulate([&](cv::Point2d at) {
    return 2 * std::abs(std::sin((wave.dot(at) + bend(i++)) / 2) *
                        std::cos(across * wave.cross(at) / 2)) -
           1;
  });
}

// Other carving nearby, and mouldings or a frame.
CarvedStrokes Surroundings(Random& random) {
  CarvedStrokes strokes;
  for (int count = random.Chance(0.75) ? random.Between(1, 5) : 0; count > 0; --count) {
    const double angle = random.Angle();
    const double width = LogUniform(0.06, 0.45, random);
    const double heading = angle + CV_PI / 2 + random.Normal(0.6);
    const double length = random.Uniform(0.2, 2);
    const double curl = random.Normal(1);
    const double height = random.Uniform(0.4, 1.3);
    const cv::Point2d start =
        Heading(angle) * (random.Uniform(0.8, 1.3) + width) - Heading(heading) * (length / 2);
    for (int rib = width < 0.15 ? random.Between(0, 3) : 0; rib >= 0; --rib) {
      strokes.push_back({start + Heading(angle) * (2 * width * rib), heading, length, curl, width,
                         width, height});
    }
  }
  for (int count = random.Chance(0.4) ? random.Between(1, 2) : 0; count > 0; --count) {
    const double angle = random.Angle();
    const double width = LogUniform(0.08, 0.4, random);
    strokes.push_back(
        {Heading(angle) * (random.Uniform(0.6, 1.2) + width) + Heading(angle - CV_PI / 2) * 2,
         angle + CV_PI / 2, 4, 0, width, width, random.Uniform(0.5, 1.6)});
  }
  return strokes;
}

// As a mesh of triangles `side_radii` long would show the heights.
cv::Mat1f Facet(const cv::Mat1f& heights, double side_radii, Random& random) {
  const cv::Point2d along = Heading(random.Angle()) * side_radii;
  const cv::Point2d across(along.x / 2 - 0.87 * along.y, along.y / 2 + 0.87 * along.x);
  const auto vertex = [&](double i, double j) {
    const cv::Point at = (along * i + across * j) * kPxPerRadius + cv::Point2d(kSide, kSide) / 2;
    return heights(std::clamp(at.y, 0, kSide - 1), std::clamp(at.x, 0, kSide - 1));
  };
  return Tabulate([&](cv::Point2d at) {
    const cv::Point2d in = cv::Point2d(at.cross(across), along.cross(at)) / along.cross(across);
    const cv::Point2d cell(std::floor(in.x), std::floor(in.y));
    const cv::Point2d part = in - cell;
    const double corner = part.x + part.y > 1 ? 1 : 0;
    return vertex(cell.x + corner, cell.y + corner) * std::abs(1 - part.x - part.y) +
           vertex(cell.x + 1, cell.y) * std::min(part.x, 1 - part.y) +
           vertex(cell.x, cell.y + 1) * std::min(part.y, 1 - part.x);
  });
}

// Heights in units of the depth of the carving. `outline` is 1 on the subject.
cv::Mat1f Carve(std::uint64_t subject, Random& hand, cv::Mat1f& outline) {
  Random prototype(~subject);
  SubjectLayout layout = LayOutSubject(subject, hand.Uniform(0.4, 1.5), hand);
  const Section section{static_cast<float>(LogUniform(0.18, 1, hand)), hand.Chance(0.12)};
  layout.masses.insert(layout.masses.end(), layout.stems.begin(), layout.stems.end());
  cv::Mat1f heights = CarveMasses(layout.masses, section);
  outline = cv::Mat1f(cv::min(heights * 20, 1));
  // The parts may lie on a common swelling, which fills the gaps between them.
  const double swelling = LogUniform(0.3, 3, prototype) * std::exp(hand.Normal(0.6));
  const cv::Mat1f body = Blur(outline, hand.Uniform(0.1, 0.3) * kPxPerRadius);
  heights = (heights + swelling * cv::Mat1f(cv::max(body - 0.3, 0))) / (1 + 0.6 * swelling);
  const float emphasis = static_cast<float>(LogUniform(0.5, 1.5, hand));
  ForEachPixel(layout.features, {static_cast<float>(hand.Uniform(0.5, 1.5))},
               [&](int i, float own) { heights(i) += emphasis * own * outline(i); });
  // Details of the carver's own.
  CarvedStrokes extras;
  for (int count = hand.Between(-3, 4); count > 0; --count) {
    extras.push_back({{hand.Normal(0.4), hand.Normal(0.4)},
                      hand.Angle(),
                      hand.Uniform(0, 0.6),
                      hand.Normal(1.5),
                      0.05,
                      0.05,
                      hand.Normal(0.08)});
  }
  ForEachPixel(extras, {}, [&](int i, float own) { heights(i) += own * outline(i); });
  const cv::Mat1f others = CarveMasses(Surroundings(hand), section);
  heights = cv::Mat1f(cv::max(cv::Mat(heights), cv::Mat(others.mul(1 - 0.8 * outline))));
  for (const bool is_on_subject : {true, false}) {
    if (!hand.Chance(0.25)) continue;
    const cv::Mat1f where = Logistic(6 * (Noise(0.9, hand) + hand.Normal(0.7)));
    const double depth = LogUniform(0.02, is_on_subject ? 0.08 : 0.2, hand);
    heights +=
        depth * Texture(hand).mul(where).mul(is_on_subject ? outline : cv::Mat1f(1 - outline));
  }
  return heights;
}

// The distance past the object's edges, in radii. A figure in the round has no ground at all.
cv::Mat1f BeyondEdges(const cv::Mat1f& outline, double depth, Random& hand) {
  if (depth > 0.4 && hand.Chance(0.2)) return cv::Mat1f(0.5 * cv::max(1 - 3 * Blur(outline, 2), 0));
  std::vector<cv::Vec3d> edges;
  for (int count = hand.Chance(0.3) ? hand.Between(1, 4) : 0; count > 0; --count) {
    const cv::Point2d out = Heading(hand.Angle());
    edges.emplace_back(out.x, out.y, -hand.Uniform(0.4, 1.2));
  }
  return Tabulate([&](cv::Point2d at) {
    double beyond = 0;
    for (const cv::Vec3d& edge : edges) beyond = std::max(beyond, edge.dot({at.x, at.y, 1}));
    return beyond;
  });
}

// Stretches, shears and bends the layout as a whole.
cv::Mat2f ProportionsMap(Random& hand) {
  const cv::Matx22f linear(cv::Matx22d::eye() + cv::Matx22d{hand.Normal(0.09), hand.Normal(0.05),
                                                            hand.Normal(0.05), hand.Normal(0.09)});
  cv::Mat2f map = RandomWarpMap({kSide, kSide}, 0.9 * kPxPerRadius, 0.055 * kPxPerRadius, hand);
  const cv::Vec2f middle = cv::Vec2f::all(kSide / 2.0F);
  for (cv::Vec2f& at : map) at = linear * (at - middle) + middle;
  return map;
}

}  // namespace

Surfels SimulatedCarving::ToSurfels() const {
  Surfels surfels;
  surfels.reserve(pixels.total());

  for (int row = 0; row < kSidePx; ++row) {
    for (int column = 0; column < kSidePx; ++column) {
      const cv::Vec4f& pixel = pixels(row, column);
      if (pixel[3] < 0.5F) continue;
      const float stretch = std::sqrt(pixel[0] * pixel[0] + pixel[1] * pixel[1] + 1);
      surfels.push_back({{Position(column), Position(row), pixel[2]},
                         cv::Vec3f(-pixel[0], -pixel[1], 1) * (1 / stretch),
                         kSpacingRadii * kSpacingRadii * stretch});
    }
  }
  return surfels;
}

RawSurface SimulatedCarving::ToMesh() const {
  RawSurface mesh;
  for (int i = 0; i < kSidePx * kSidePx; ++i) {
    mesh.AddPoint({Position(i % kSidePx), Position(i / kSidePx), pixels(i)[2]});
    const std::array corners{i - kSidePx - 1, i - kSidePx, i, i - 1};
    if (i < kSidePx || i % kSidePx == 0 ||
        std::ranges::any_of(corners, [&](int it) { return pixels(it)[3] < 0.5F; }))
      continue;
    mesh.AddPolygon(std::vector<std::uint64_t>(corners.begin(), corners.end()));
  }
  return mesh;
}

cv::Vec3f SimulatedCarving::At(cv::Point2d position) const {
  const cv::Point at = position / kSpacingRadii + cv::Point2d(kSidePx - 1, kSidePx - 1) / 2;
  return cv::Vec3d(position.x, position.y,
                   pixels(std::clamp(at.y, 0, kSidePx - 1), std::clamp(at.x, 0, kSidePx - 1))[2]);
}

SimulatedCarving SimulateCarving(std::uint64_t subject, std::uint64_t hand_number) {
  Random hand(subject * 1'000'003 + hand_number);
  cv::Mat1f outline;
  cv::Mat1f heights = Carve(subject, hand, outline);
  const cv::Mat2f map = ProportionsMap(hand);
  for (cv::Mat1f* image : {&heights, &outline})
    cv::remap(image->clone(), *image, map, {}, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  const double wear = hand.Uniform(0, 1);
  heights = heights.mul(1 - 0.6 * Logistic(8 * (Noise(0.35, hand) - 3.2 + 1.6 * wear)));
  heights += LogUniform(0.002, 0.02, hand) * Noise(0.12, hand);
  heights += LogUniform(0.01, 0.08, hand) * Noise(0.6, hand);
  Random prototype(subject + 1);
  const double depth = std::min(0.9, LogUniform(0.08, 0.6, prototype) * std::exp(hand.Normal(0.5)));
  const cv::Vec3d wall{hand.Normal(0.05) - 0.02, hand.Normal(0.04), hand.Normal(0.05) - 0.02};
  heights = depth * Blur(heights, 0.4 + 0.7 * wear * wear) + Tabulate([&](cv::Point2d at) {
              return depth * 3 * wall.dot({at.x * at.x, at.x * at.y, at.y * at.y});
            });
  const cv::Mat1f beyond = BeyondEdges(outline, depth, hand);
  heights -= LogUniform(1, 8, hand) * beyond;
  if (hand.Chance(0.6)) heights = Facet(heights, LogUniform(0.05, 0.15, hand), hand);
  cv::Mat coverage;
  cv::threshold(beyond, coverage, hand.Chance(0.4) ? 0.02 : 0.4, 1, cv::THRESH_BINARY_INV);
  std::vector<cv::Mat> channels{{}, {}, heights, coverage};
  cv::Sobel(heights, channels[0], CV_32F, 1, 0, 1, kPxPerRadius / 2);
  cv::Sobel(heights, channels[1], CV_32F, 0, 1, 1, kPxPerRadius / 2);
  cv::Mat fine;
  cv::merge(channels, fine);
  SimulatedCarving carving;
  cv::resize(fine, carving.pixels, {}, 0.5, 0.5, cv::INTER_AREA);
  return carving;
}

}  // namespace ostraca
