#include "tests/support/mosaics.h"

#include <complex>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "tests/support/museum.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

using Complex = std::complex<double>;  // A point, in millimetres.
using Pairs = std::vector<std::pair<Complex, Complex>>;

constexpr double kToleranceMm = 2;

struct Similarity {
  Complex linear;
  Complex shift;

  Complex operator()(Complex at) const { return linear * at + shift; }
};

// By least squares.
Similarity Fit(const Pairs& pairs) {
  Complex from;
  Complex to;
  for (const auto& [a, b] : pairs) {
    from += a / static_cast<double>(pairs.size());
    to += b / static_cast<double>(pairs.size());
  }
  Complex product;
  double norm = 0;
  for (const auto& [a, b] : pairs) {
    product += std::conj(a - from) * (b - to);
    norm += std::norm(a - from);
  }
  return {product / norm, to - product / norm * from};
}

// A sherd's points are measured from the centre of its face.
struct Placed {
  Similarity pose;
  std::vector<Pairs> strokes;  // The points of each, with their true places in the drawing.
};

Placed Describe(const Placement& pose, const SimulatedFace& face) {
  Placed placed{
      {std::polar(pose.scale, pose.turn_deg * std::numbers::pi / 180), {pose.x_mm, pose.y_mm}}};
  const cv::Moments moments = cv::moments(face.mask, true);
  const Complex centre(moments.m10 / moments.m00, moments.m01 / moments.m00);
  std::map<int, Pairs> strokes;
  for (int y = 0; y < face.mask.rows; y += 10) {
    for (int x = 0; x < face.mask.cols; x += 10) {
      const cv::Vec2f there = face.map(y, x);
      if (face.mask(y, x) == 0 || there[0] < 0) continue;
      strokes[face.impression(y, x)].emplace_back((Complex(x, y) - centre) * kSimulatedMmPerPx,
                                                  Complex(there[0], there[1]) * kSimulatedMmPerPx);
    }
  }
  for (const auto& [number, pairs] : strokes) {
    if (pairs.size() > 50) placed.strokes.push_back(pairs);
  }
  return placed;
}

// A stroke's points as they lie in the mosaic, with their true places.
Pairs InMosaic(const Placed& sherd, Pairs stroke) {
  for (auto& [at, truth] : stroke) at = sherd.pose(at);
  return stroke;
}

// The similarity from a piece to the drawing that most of its sherds agree on.
Similarity LayOnDrawing(const std::vector<Placed>& piece) {
  std::vector<Pairs> strokes;
  for (const Placed& sherd : piece) {
    for (const Pairs& stroke : sherd.strokes) strokes.push_back(InMosaic(sherd, stroke));
  }
  Pairs best;
  for (const Pairs& proposer : strokes) {
    const Similarity guess = Fit(proposer);
    Pairs agreeing;
    for (const Pairs& stroke : strokes) {
      double error = 0;
      for (const auto& [at, truth] : stroke)
        error += std::abs(guess(at) - truth) / static_cast<double>(stroke.size());
      if (error < 3 * kToleranceMm) agreeing.insert(agreeing.end(), stroke.begin(), stroke.end());
    }
    if (agreeing.size() > best.size()) best = agreeing;
  }
  return best.empty() ? Similarity() : Fit(best);
}

// Whether the drawing is the same where a stroke was put, give or take the tolerance, as where it
// is from.
bool IsSameThere(const cv::Mat1b& drawing, const Similarity& lay, const Pairs& stroke) {
  const auto is_ridge = [&](Complex at) {
    const cv::Point pixel(cv::Point2d(at.real(), at.imag()) / kSimulatedMmPerPx);
    return cv::Rect({}, drawing.size()).contains(pixel) && drawing(pixel) > 127;
  };
  for (int y = -4; y <= 4; ++y) {
    for (int x = -4; x <= 4; ++x) {
      const Complex shift = Complex(x, y) * (kToleranceMm / 4);
      const auto same = std::ranges::count_if(stroke, [&](const auto& it) {
        return is_ridge(lay(it.first) + shift) == is_ridge(it.second);
      });
      // Unrelated places agree on half of their points.
      if (std::abs(shift) <= kToleranceMm && 5 * same >= 4 * std::ssize(stroke)) return true;
    }
  }
  return false;
}

}  // namespace

SimulatedFaces AddSimulatedSherds(Context& context, const SimulatedDesign& design,
                                  const std::string& prefix, std::size_t count, std::uint64_t seed,
                                  const std::optional<FaceOptions>& options) {
  Random random(seed);
  SimulatedFaces faces;
  std::vector<NamedBytes> files;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string id = fmt::format("{}{:03}", prefix, i);
    faces[id] = SimulateFace(design, options ? *options : RandomStoreRoomOptions(random), random);
    files.push_back({id + ".png", EncodeDepth(faces[id])});
  }
  AddFiles(context, files, {.settings = {.mm_per_px = kSimulatedMmPerPx}});
  return faces;
}

std::vector<std::string> ListIds(const SimulatedFaces& faces) {
  std::vector<std::string> ids;
  for (const auto& [id, face] : faces) ids.push_back(id);
  return ids;
}

void CountPlacements(const ReconstructResult& result, const SimulatedDesign& design,
                     const SimulatedFaces& faces, PlacementCounts& counts) {
  std::map<std::size_t, std::vector<Placed>> pieces;
  for (const PlacedSherd& sherd : result.placed)
    pieces[sherd.piece].push_back(Describe(sherd.pose, faces.at(sherd.object)));
  for (const auto& [number, piece] : pieces) {
    const Similarity lay = LayOnDrawing(piece);
    for (const Placed& sherd : piece) {
      ++counts.placed;
      const auto is_exact = [&](const Pairs& stroke) {
        return std::abs(lay(sherd.pose.shift) - Fit(stroke).shift) <= kToleranceMm;
      };
      const auto is_same = [&](const Pairs& stroke) {
        return IsSameThere(design.drawing, lay, InMosaic(sherd, stroke));
      };
      if (std::ranges::any_of(sherd.strokes, is_exact)) {
        ++counts.exact;
      } else if (std::ranges::any_of(sherd.strokes, is_same)) {
        ++counts.symmetric;
      }
    }
  }
}

}  // namespace ostraca
