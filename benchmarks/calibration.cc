// benchmark-calibration ARCHIVE LABELS DRAWINGS
// Fits the table of matching/pattern/verdict.cc on the wrong hits of each kind of search, in a
// museum; see OpenMuseum. Report figures on another museum than this one.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "base/parallel.h"
#include "base/random.h"
#include "synthetic/noise.h"
#include "tests/support/museum.h"

namespace ostraca {
namespace {

// A lasso of 20 to 40 mm near the middle of each subject.
std::vector<MuseumQuery> Marked(const Museum& museum, std::vector<MuseumQuery> queries) {
  const Context context(museum.archive, Archive::Access::kRead, {});
  Random random(1);
  for (auto& [request, design] : queries) {
    const ScanMetadata found = LoadQuery(context, request, Kind::kSherd).record.findings;
    const cv::Point2d size(found.extent->width_mm, found.extent->height_mm);
    const cv::Point2d place{random.Uniform(0.3, 0.7) * size.x, random.Uniform(0.3, 0.7) * size.y};
    const double radius_mm = random.Uniform(10, 20);
    for (int corner = 0; corner < 6; ++corner) {
      const cv::Point2d at =
          place - cv::Point2d(ReportingOrigin(found)) + Heading(corner) * radius_mm;
      request.region.push_back({at.x, at.y});
    }
  }
  return queries;
}

// The line through the two points at which verdicts change. The first is at a little less than the
// promised rate, which leaves room for the error of a sample of this size.
void Fit(SearchKind kind, const Museum& museum, Kind among,
         const std::vector<MuseumQuery>& queries) {
  constexpr double kMatchRate = 0.04;
  SearchFigures figures = MeasureSearches(museum, among, queries);
  std::ranges::sort(figures.wrong_log_odds, std::greater());
  const auto log_odds_at = [&](double rate) {
    return figures.wrong_log_odds.at(
        static_cast<std::size_t>(rate * static_cast<double>(queries.size())));
  };
  const auto candidates = static_cast<double>(std::max<std::size_t>(
      100, among == Kind::kDesign ? museum.drawn.size() : museum.design_of.size()));
  const double slope =
      std::log(1 / 0.05) / (log_odds_at(kMatchRate) - log_odds_at(20 * kMatchRate));

  fmt::print("{{{:.2f}, {:.2f}}},  // {}\n",
             std::log(0.05 / candidates) + slope * log_odds_at(kMatchRate), slope, NameOf(kind));
}

void Calibrate(const Museum& museum) {
  using enum SearchKind;
  // Sherds of undrawn designs are the hardest case: no true design competes with the wrong ones.
  const std::vector<MuseumQuery> sherds = SherdQueries(museum, museum.undrawn, 1000);
  std::vector<MuseumQuery> fewer = SherdQueries(museum, museum.undrawn, 250);
  for (MuseumQuery& query : fewer) query.request.options.top = 24;
  std::vector<MuseumQuery> designs = DesignQueries(museum, museum.drawn, false, {.top = 32});
  for (const MuseumQuery& query : DesignQueries(museum, museum.undrawn, true, {.top = 32}))
    designs.push_back(query);
  Fit(kIdentify, museum, Kind::kDesign, sherds);
  Fit(kFindDesign, museum, Kind::kSherd, designs);
  Fit(kFindSherd, museum, Kind::kSherd, fewer);
  Fit(kIdentifyPart, museum, Kind::kDesign,
      Marked(museum, SherdQueries(museum, museum.undrawn, 400)));
  Fit(kFindDesignPart, museum, Kind::kSherd, Marked(museum, designs));
  Fit(kFindSherdPart, museum, Kind::kSherd, Marked(museum, fewer));
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {
  if (argc != 4) {
    fmt::print(stderr, "usage: benchmark-calibration ARCHIVE LABELS DRAWINGS\n");
    return 2;
  }
  ostraca::KeepLibrariesSerial();
  const std::span words(argv, 4);
  ostraca::Calibrate(ostraca::OpenMuseum(words[1], words[2], words[3]));
}
