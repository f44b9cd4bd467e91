#include "training/pairs.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <opencv2/core.hpp>
#include <optional>
#include <utility>

#include "base/parallel.h"
#include "base/random.h"
#include "matching/pattern/options.h"
#include "matching/pattern/pair_network.h"

namespace ostraca {
namespace {

constexpr std::size_t kCandidates = 28;
constexpr std::size_t kHardNegatives = 8;

struct Described {
  Pattern pattern;
  double rad_per_mm = 0;  // The mean frequency of its ridges.
  std::size_t design = 0;
};

Described Prepare(const PhaseField& field, bool is_drawing, std::size_t design) {
  double sum = 1;
  double weight = 1;
  for (const PhaseField::Pixel& pixel : field.pixels) {
    sum += pixel[5] * pixel[6];
    weight += pixel[6];
  }
  return {
      {.field = field, .local_features = ExtractLocalFeatures(field, {}), .is_drawing = is_drawing},
      sum / weight * PhaseField::kRadPerMmUnit,
      design};
}

// Others of about the same ridge spacing, since only those are ever mistaken for the true one.
std::vector<const Described*> PickNegatives(const Described& sherd,
                                            const std::vector<Described>& pool, Random& random) {
  std::vector<const Described*> picked;
  for (double tolerance = 0.12; picked.size() < kCandidates; tolerance *= 1.002) {
    const Described& other =
        pool[static_cast<std::size_t>(random.Between(0, static_cast<int>(pool.size()) - 1))];
    if (other.design != sherd.design && std::abs(std::log(other.rad_per_mm / sherd.rad_per_mm)) <
                                            std::abs(random.Normal(tolerance)))
      picked.push_back(&other);
  }
  return picked;
}

PairGroup MakeGroup(const Described& sherd, const Described* positive,
                    const std::vector<const Described*>& negatives) {
  const MovingImage moving(sherd.pattern, SearchOptions().scale_range);
  PairGroup group;
  const auto add = [&](const Described& other, const Registration& registration) {
    const AlignedPair pair = RenderAlignedPair(moving, other.pattern, registration);
    Codes image;
    pair.image.pixels.reshape(1, 1).convertTo(image, CV_8S, 1 / PairGroup::kUnit);
    group.images.push_back(image);
    group.measures.push_back(pair.measures);
    group.width = pair.image.size.width;
    group.height = pair.image.size.height;
  };
  if (positive != nullptr) {
    const std::optional<Registration> registration = Register(moving, positive->pattern);
    if (!registration) return {};
    add(*positive, *registration);
    group.has_positive = true;
  }
  std::vector<std::pair<const Described*, Registration>> wrong;
  for (const Described* other : negatives) {
    if (auto registration = Register(moving, other->pattern))
      wrong.emplace_back(other, *registration);
  }
  std::ranges::stable_sort(wrong, std::greater(), [](const auto& it) {
    const auto& [first, second] = it.second;
    return first.quality.raw_score + (second ? second->quality.raw_score / 2 : 0);
  });
  // A few easy ones are kept too, or the network would be free to score those highly.
  for (std::size_t i = 0; i < wrong.size(); i += i < kHardNegatives ? 1 : 9)
    add(*wrong[i].first, wrong[i].second);
  return group;
}

// The area of the paddle that both sherds show, by cells of 3 mm.
double SharedAreaMm2(const CorpusSherd& a, const CorpusSherd& b) {
  constexpr float kCellMm = 3;
  const auto cells = [](const CorpusSherd& sherd) {
    cv::Mat1b shown(100, 100, uchar{0});
    for (const cv::Point2f at : sherd.in_drawing_mm) {
      const cv::Point cell(cvFloor(at.x / kCellMm), cvFloor(at.y / kCellMm));
      if (cv::Rect({}, shown.size()).contains(cell)) shown(cell) = 1;
    }
    return shown;
  };
  return cv::countNonZero(cells(a) & cells(b)) * double{kCellMm * kCellMm};
}

}  // namespace

std::vector<PairGroup> MinePairs(const Corpus& corpus, const TaskContext& task) {
  constexpr double kMinSharedMm2 = 250;
  const std::size_t count = corpus.designs.size();
  const std::size_t each = corpus.designs.at(0).sherds.size();
  std::vector<Described> drawings(count);
  std::vector<Described> sherds(count * each);
  std::vector<Described> regular(corpus.regular.size());
  ParallelFor(task, "describing", count, [&](std::size_t i) {
    drawings[i] = Prepare(corpus.designs[i].drawing, true, i);
    for (std::size_t n = 0; n < each; ++n)
      sherds[i * each + n] = Prepare(corpus.designs[i].sherds[n].field, false, i);
    if (i < regular.size()) regular[i] = Prepare(corpus.regular[i], false, count + i);
  });
  std::vector<PairGroup> groups;
  ParallelThenInOrder(task, "registering", count, [&](std::size_t i) {
    Random random(i);
    std::vector<PairGroup> made;
    for (std::size_t n = 0; n < each; ++n) {
      const Described& sherd = sherds[i * each + n];
      std::vector<const Described*> negatives = PickNegatives(sherd, drawings, random);
      // Close relatives are rare among real designs. With more of them, the network learns to
      // distrust every drawing that is a little inexact.
      if (random.Chance(0.25)) negatives.back() = &drawings[i ^ 1U];
      made.push_back(MakeGroup(sherd, &drawings[i], negatives));
      const std::size_t next = (n + 1) % each;
      if (SharedAreaMm2(corpus.designs[i].sherds[n], corpus.designs[i].sherds[next]) >=
          kMinSharedMm2)
        made.push_back(
            MakeGroup(sherd, &sherds[i * each + next], PickNegatives(sherd, sherds, random)));
    }
    if (i < regular.size())
      made.push_back(MakeGroup(regular[i], nullptr,
                               PickNegatives(regular[i], i % 2 == 0 ? drawings : regular, random)));
    return [&, made] {
      std::ranges::copy_if(made, std::back_inserter(groups), [](const PairGroup& it) {
        return it.images.rows > static_cast<int>(kHardNegatives);
      });
    };
  });
  return groups;
}

}  // namespace ostraca
