#include "synthetic/subject_layout.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "synthetic/noise.h"

namespace ostraca {
namespace {

constexpr double kPi = std::numbers::pi;

// The subject's own draws must not depend on the hand's.
struct Dice {
  Random subject;
  Random& hand;
  double variation;

  double Varied(double low, double high, double spread) {
    const double value = subject.Uniform(low, high);
    return value * std::exp(hand.Normal(spread * variation));
  }
  int Count(int low, int high) { return std::max(2, cvRound(Varied(low, high, 0.17))); }
  cv::Point2d Point(double reach_x, double reach_y) {
    return {subject.Uniform(-reach_x, reach_x), subject.Uniform(-reach_y, reach_y)};
  }
};

CarvedStroke Centred(cv::Point2d centre, double heading, double length, double width,
                     double height) {
  return {centre - Heading(heading) * (length / 2), heading, length, 0, width, width, height};
}

// A knob, pit, ridge or groove, sometimes with a ring or another knob of its own.
void AddFeature(cv::Point2d centre, double heading, Dice& dice, CarvedStrokes& features) {
  Random& random = dice.subject;
  const bool is_line = random.Chance(0.5);
  const double length = is_line ? random.Uniform(0.2, 0.7) : random.Uniform(0, 0.2);
  const double width = is_line ? random.Uniform(0.04, 0.12) : random.Uniform(0.08, 0.24);
  const double sign = random.Chance(0.55) ? 1 : -1;
  CarvedStroke feature =
      Centred(centre, heading, length, width, sign * random.Uniform(1.5, 4) * width);
  feature.last_width *= std::exp(random.Normal(0.4));
  feature.curl = random.Normal(is_line ? 0.9 : 0.2);
  features.push_back(feature);
  if (!is_line && random.Chance(0.4))
    features.push_back(Centred(centre, heading, length, 0.55 * width, -0.7 * feature.height));
}

SubjectLayout Rosette(Dice& dice) {
  Random& random = dice.subject;
  SubjectLayout layout;
  const int count = dice.Count(4, 14);
  const double inner = dice.Varied(0.05, 0.4, 0.25);
  const double width = std::min(0.28, dice.Varied(1.4, 2.6, 0.15) / count);
  const double taper = dice.Varied(0.4, 1.1, 0.3);
  const double curl = random.Chance(0.3) ? random.Normal(1) : 0;
  const double boss = random.Uniform(-0.5, 0.8) + dice.hand.Normal(0.4 * dice.variation);
  const double start = dice.hand.Angle() * dice.variation;
  for (int i = 0; i < count; ++i) {
    const double heading = start + 2 * kPi * i / count;
    layout.masses.push_back({Heading(heading) * inner, heading, std::max(0.1, 0.85 - inner - width),
                             curl, width * taper, width});
  }
  layout.masses.push_back(Centred({}, 0, 0, inner + 0.1, 0.9));
  layout.features.push_back(Centred({}, 0, 0, 0.08 + 0.6 * inner, boss));
  return layout;
}

// Ribs side by side, which may spread and curl: leaves, feathers, toes or folds.
SubjectLayout Bundle(Dice& dice) {
  Random& random = dice.subject;
  SubjectLayout layout;
  const int count = dice.Count(3, 9);
  const bool is_symmetric = random.Chance(0.3);
  const double spread = dice.Varied(0, 1, 0.2) * (random.Chance(0.5) ? 3 : 0.8);
  const double breadth = dice.Varied(0.6, 1.3, 0.12) / (1 + spread * spread / 2);
  const double length = dice.Varied(0.6, 1.4, 0.12);
  const double curl = random.Normal(1) + dice.hand.Normal(0.3 * dice.variation);
  const double stagger = is_symmetric ? 0 : random.Normal(0.5);
  const double arch = random.Uniform(0, 1.6);
  const double fill = dice.Varied(0.45, 0.65, 0.12) / count;
  const double tip = dice.Varied(0.5, 1.1, 0.2);
  for (int i = 0; i < count; ++i) {
    const double aside = (i + 0.5) / count - 0.5;
    const double own = length * std::max(0.3, 1 + stagger * aside - arch * aside * aside);
    layout.masses.push_back({{-aside * breadth, -0.45 * length},
                             kPi / 2 + spread * aside,
                             own,
                             is_symmetric ? 3 * curl * aside : curl * (1 + aside),
                             std::max(0.04, breadth * fill),
                             std::clamp((breadth + spread * own) * fill * tip, 0.04, 0.25)});
  }
  const double root = random.Uniform(0.12, 0.4);
  if (random.Chance(0.5)) layout.masses.push_back(Centred({0, -0.45 * length}, 0, 0.1, root, 1.2));
  if (random.Chance(0.5))
    layout.stems.push_back({{0, -0.45 * length}, random.Normal(0.7) - kPi / 2, 1.5, 0, root, root});
  return layout;
}

// An oval or several lobes, with features along the axis and in mirrored pairs.
SubjectLayout SymmetricBody(Dice& dice) {
  Random& random = dice.subject;
  SubjectLayout layout;
  const double width = dice.Varied(0.5, 0.85, 0.1);
  layout.masses.push_back(Centred({}, kPi / 2, std::max(0.0, 1.8 - 2 * width), width, 1.2));
  layout.masses.back().first_width *= random.Uniform(0.65, 1);
  const auto mirror_from = [](std::size_t first, CarvedStrokes& strokes) {
    for (const std::size_t last = strokes.size(); first < last; ++first) {
      CarvedStroke other = strokes[first];
      other.start.x = -other.start.x;
      other.heading = kPi - other.heading;
      other.curl = -other.curl;
      strokes.push_back(other);
    }
  };
  for (int lobes = random.Between(0, 2); lobes > 0; --lobes) {
    const double angle = random.Uniform(-1.2, 1.2);
    layout.masses.push_back({Heading(angle) * 0.55, angle + random.Normal(0.8), 0.25, 0,
                             random.Uniform(0.1, 0.25), random.Uniform(0.06, 0.2), 0.8});
  }
  mirror_from(1, layout.masses);
  for (int pairs = random.Between(1, 4); pairs > 0; --pairs) {
    const cv::Point2d at{random.Uniform(0.2, 0.5), random.Uniform(-0.6, 0.6)};
    AddFeature(at, random.Normal(0.7), dice, layout.features);
  }
  mirror_from(0, layout.features);
  for (int axial = random.Between(1, 4); axial > 0; --axial) {
    const cv::Point2d at(0, random.Uniform(-0.65, 0.55));
    const std::size_t first = layout.features.size();
    AddFeature(at, random.Chance(0.5) ? 0 : -kPi / 2, dice, layout.features);
    CarvedStroke& feature = layout.features[first];
    feature.curl = 0;
    if (feature.heading == 0) feature.last_width = feature.first_width;
  }
  if (random.Chance(0.4)) layout.stems.push_back({{0, -0.5}, -kPi / 2, 1.5, 0, 0.35, 0.6, 0.6});
  return layout;
}

// A few large lobes, with small ones on their outline and features on top.
SubjectLayout IrregularBody(Dice& dice) {
  Random& random = dice.subject;
  SubjectLayout layout;
  for (int lobes = random.Between(2, 4); lobes > 0; --lobes) {
    const cv::Point2d at = dice.Point(0.35, 0.35);
    layout.masses.push_back({at, random.Angle(), random.Uniform(0, 0.5), 0,
                             random.Uniform(0.2, 0.5), random.Uniform(0.15, 0.45),
                             random.Uniform(0.8, 1.3)});
  }
  for (int lobes = random.Between(1, 5); lobes > 0; --lobes) {
    const CarvedStroke parent = layout.masses[static_cast<std::size_t>(random.Between(0, 1))];
    const double angle = random.Angle();
    layout.masses.push_back({parent.start + Heading(angle) * (0.8 * parent.first_width),
                             angle + random.Normal(0.5), random.Uniform(0.05, 0.35), 0,
                             random.Uniform(0.07, 0.16), random.Uniform(0.04, 0.1), 0.7});
  }
  if (random.Chance(0.25)) {
    const cv::Point2d at = dice.Point(0.3, 0.3);
    layout.masses.push_back(Centred(at, random.Angle(), 1.7, 0.06, 1.8));
  }
  for (int features = random.Between(2, 6); features > 0; --features) {
    const cv::Point2d at = dice.Point(0.45, 0.45);
    AddFeature(at, random.Angle(), dice, layout.features);
  }
  if (random.Chance(0.5)) layout.stems.push_back({{}, random.Angle(), 2, 0, 0.25, 0.5, 0.8});
  return layout;
}

// Swellings, edges and corners, of which real objects have far more than they have motifs.
SubjectLayout PlainForm(Dice& dice) {
  Random& random = dice.subject;
  SubjectLayout layout;
  for (int parts = random.Between(1, 3); parts > 0; --parts) {
    const cv::Point2d at = dice.Point(0.7, 0.7);
    const double heading = random.Angle();
    const double length = random.Uniform(0, 1) * (random.Chance(0.5) ? 4 : 0.8);
    layout.stems.push_back(Centred(at, heading, length, random.Uniform(0.2, 1), 1));
  }
  return layout;
}

SubjectLayout AnyLayout(Dice& dice) {
  const double choice = dice.subject.Uniform(0, 1);
  if (choice < 0.06) return Rosette(dice);
  if (choice < 0.28) return Bundle(dice);
  if (choice < 0.55) return SymmetricBody(dice);
  if (choice < 0.75) return IrregularBody(dice);
  if (choice < 0.83) return PlainForm(dice);
  return {Branching(dice.subject, choice < 0.95 ? 0.8 : 5)};
}

// Adds a smaller layout, rotated, at `centre`.
void AddScaled(const SubjectLayout& part, cv::Point2d centre, double rotation, SubjectLayout& all) {
  constexpr double kScale = 0.65;
  const auto add = [&](const CarvedStrokes& from, CarvedStrokes& to) {
    for (CarvedStroke stroke : from) {
      stroke.start = centre + kScale * (Heading(rotation) * stroke.start.x +
                                        Heading(rotation + kPi / 2) * stroke.start.y);
      stroke.heading += rotation;
      for (double* size : {&stroke.length, &stroke.first_width, &stroke.last_width})
        *size *= kScale;
      to.push_back(stroke);
    }
  };
  add(part.masses, all.masses);
  add(part.features, all.features);
}

}  // namespace

SubjectLayout LayOutSubject(std::uint64_t subject, double variation, Random& hand) {
  Dice dice{Random(subject), hand, variation};
  SubjectLayout layout;
  if (dice.subject.Chance(0.15)) {
    for (const double side : {-0.4, 0.4}) {
      const double rotation = dice.subject.Angle();
      AddScaled(AnyLayout(dice), {side, 0}, rotation + hand.Normal(0.15 * variation), layout);
    }
  } else {
    layout = AnyLayout(dice);
  }
  std::erase_if(layout.features,
                [&](const CarvedStroke&) { return hand.Chance(0.08 * variation); });
  for (CarvedStrokes* strokes : {&layout.masses, &layout.features}) {
    for (CarvedStroke& stroke : *strokes) stroke = Jittered(stroke, 0.7 * variation, hand);
  }
  for (CarvedStroke& stem : layout.stems)
    stem = Jittered(stem, (layout.masses.empty() ? 1 : 4) * variation, hand);
  return layout;
}

}  // namespace ostraca
