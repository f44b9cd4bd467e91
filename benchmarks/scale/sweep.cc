// DATA holds designs/ and sherds/{scans/,reference-curves/,labels.csv}, with images at 0.1 mm a
// pixel.

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <tuple>

#include "benchmarks/scale/measures.h"
#include "geometry/image_filters.h"
#include "service/search.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

constexpr double kMmPerPx = 0.1;

// At 1 mm a pixel, times `scale`.
cv::Mat1f Downsample(const cv::Mat& image, double scale = 1) {
  cv::Mat1f values;
  image.convertTo(values, CV_32F, 1.0 / 255);
  return Rescale(values, kMmPerPx * scale);
}

// The sherd's convex outline stands in for its mask, which the reference curves lack.
cv::Mat1b Hull(const cv::Mat1b& curves) {
  std::vector<cv::Point> points;
  cv::findNonZero(curves > 127, points);
  cv::convexHull(std::vector(points), points);
  cv::Mat1b hull(curves.size(), 0);
  cv::fillConvexPoly(hull, points, 255);
  return hull;
}

// Masked normalised correlation at every shift, every 6 degrees and 3 scales. A design is padded
// only where the sherd would not fit in it.
std::map<std::string, double> Sweep(const cv::Mat1b& curves,
                                    const std::map<std::string, cv::Mat1f>& designs) {
  std::map<std::string, double> best;
  for (const double scale : {0.93, 1.0, 1.07}) {
    const cv::Mat1f upright = Downsample(curves, scale);
    const cv::Mat1f upright_mask = Downsample(Hull(curves), scale);
    const int side = cvCeil(std::hypot(upright.cols, upright.rows));
    for (int degrees = 0; degrees < 360; degrees += 6) {
      cv::Mat1d rotation =
          cv::getRotationMatrix2D(cv::Point2f(cv::Point(upright.size())) / 2, degrees, 1);
      rotation(0, 2) += (side - upright.cols) / 2.0;
      rotation(1, 2) += (side - upright.rows) / 2.0;
      cv::Mat1f sherd;
      cv::Mat1f cover;
      cv::warpAffine(upright, sherd, rotation, {side, side});
      cv::warpAffine(upright_mask, cover, rotation, {side, side});
      const cv::Mat1b mask(cover > 0.5);
      const cv::Rect box = cv::boundingRect(mask);
      for (const auto& [id, design] : designs) {
        // OpenCV 4.6 mistakes a result of four values for a scalar, so there is room for more.
        const cv::Size padding = box.size() + cv::Size(4, 4) - design.size();
        cv::Mat1f padded;
        cv::copyMakeBorder(design, padded, 0, std::max(0, padding.height), 0,
                           std::max(0, padding.width), cv::BORDER_CONSTANT);
        cv::Mat1f scores;
        cv::matchTemplate(padded, sherd(box), scores, cv::TM_CCOEFF_NORMED, mask(box));
        double score = 0;
        cv::minMaxLoc(scores, nullptr, &score, nullptr, nullptr, cv::abs(scores) <= 1);
        best[id] = std::max(best[id], score);
      }
    }
  }
  return best;
}

struct Tally {
  double seconds = 0;
  int first = 0;
  int ten = 0;

  // `search` returns the rank of the true design.
  void Time(const auto& search) {
    std::ptrdiff_t rank = 0;
    seconds += MeasureSeconds([&] { rank = search(); });
    first += rank == 1 ? 1 : 0;
    ten += rank <= 10 ? 1 : 0;
  }
};

}  // namespace

std::string AgainstSweep(const fs::path& data) {
  const Scratch scratch;
  MakeRealArchive(data, scratch.path());
  std::map<std::string, cv::Mat1f> designs;
  for (const fs::path& path : fs::directory_iterator(data / "designs")) {
    designs[path.stem()] = Downsample(cv::imread(path, cv::IMREAD_GRAYSCALE));
  }
  Tally identify;
  Tally sweep;
  const auto labels = ReadSherdLabels(data / "sherds/labels.csv");
  const Context context(scratch.path(), Archive::Access::kRead, {});
  // Start-up: this opens the index, with a search that is not one of those timed.
  std::ignore = Identify(context, {{labels.front().first}, {.mirror = true}});
  for (const auto& label : labels) {
    identify.Time([&] {
      const auto hits = Identify(context, {{label.first}}).hits;
      const auto found = std::ranges::find(hits, label.second, &Match::design);
      return found == hits.end() ? std::ssize(designs) : found - hits.begin() + 1;
    });
    const cv::Mat1b curves =
        cv::imread(data / "sherds/reference-curves" / (label.first + ".png"), cv::IMREAD_GRAYSCALE);
    sweep.Time([&] {
      const std::map<std::string, double> scores = Sweep(curves, designs);
      return std::ranges::count_if(
          scores, [&](const auto& it) { return it.second >= scores.at(label.second); });
    });
  }
  const auto row = [&](const char* name, const Tally& tally) {
    return fmt::format("| {} | {:.3f} | {} | {} |\n", name,
                       tally.seconds / static_cast<double>(labels.size()), tally.first, tally.ten);
  };
  return fmt::format(
      "| {} real sherds against {} designs | s a sherd | first | in the first ten "
      "|\n|---|---|---|---|\n{}{}\n"
      "`identify` is **{:.0f} times** as fast.\n",
      labels.size(), designs.size(), row("the sweep", sweep), row("`identify`", identify),
      sweep.seconds / identify.seconds);
}

}  // namespace ostraca
