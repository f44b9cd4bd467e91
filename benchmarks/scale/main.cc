// benchmark-scale FOLDER: makes seeded collections there, measures searching and adding at their
// sizes, and publishes the tables (see page.h). FOLDER/figures.txt gets
// the main results as lines of a name and a number.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdio>
#include <opencv2/imgproc.hpp>
#include <tuple>

#include "base/files.h"
#include "base/parallel.h"
#include "benchmarks/page.h"
#include "benchmarks/scale/measures.h"
#include "io/png.h"
#include "render/layout.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

std::string FormatTable(const std::vector<Growth>& growths) {
  std::string text =
      "| search, among | sizes | seconds on one thread | first hits that are right "
      "|\n|---|---|---|---|\n";
  for (const auto& [name, sizes, seconds, right] : growths) {
    text += fmt::format("| {} | {:.0f} | {:.3f} | {:.2f} |\n", name, fmt::join(sizes, ", "),
                        fmt::join(seconds, ", "), fmt::join(right, ", "));
  }
  return text;
}

// Both axes are logarithmic, so a line whose time grew with its size would run as the diagonals do.
cv::Mat3b DrawPlot(const std::vector<Growth>& growths) {
  constexpr int kDecadePx = 130;
  const cv::Point origin(60, 20 + 5 * kDecadePx / 2);
  const auto to_pixel = [&](double size, double seconds) {
    return origin + cv::Point(cvRound(kDecadePx * std::log10(size / 10)),
                              -cvRound(kDecadePx * std::log10(seconds / 0.01)));
  };
  const cv::Vec3b grid(222, 222, 222);
  cv::Mat3b plot(origin.y + 30, origin.x + 4 * kDecadePx + 60, kPaper);
  for (const double seconds : {0.01, 0.1, 1.0}) {
    cv::line(plot, to_pixel(10, seconds), to_pixel(1e5, seconds), grid);
    DrawText(plot, fmt::format("{} s", seconds), to_pixel(10, seconds) - cv::Point(55, 9), 14);
  }
  for (const double size : {10, 100, 1000, 10'000, 100'000}) {
    cv::line(plot, to_pixel(size, 0.01), to_pixel(size, 3), grid);
    if (size < 1e4)
      cv::line(plot, to_pixel(size, 0.01), to_pixel(100 * size, 1), grid, 1, cv::LINE_AA);
    DrawText(plot, fmt::format("{}", size), to_pixel(size, 0.01) + cv::Point(-14, 6), 14);
  }
  for (const auto& [name, sizes, seconds, right] : growths) {
    if (sizes.back() < 10) continue;  // Left of the axis.
    const cv::Vec3b blue(0, 94, 184);
    std::vector<cv::Point> points;
    for (std::size_t i = 0; i < sizes.size(); ++i)
      cv::circle(plot, points.emplace_back(to_pixel(sizes[i], seconds[i])), 4, blue, cv::FILLED,
                 cv::LINE_AA);
    cv::polylines(plot, points, false, blue, 2, cv::LINE_AA);
    std::string label = name;
    std::erase(label, '`');
    DrawText(
        plot, label,
        sizes.size() > 2 ? points.back() - cv::Point(90, 24) : points.front() + cv::Point(-40, -24),
        14);
  }
  return Captioned(
      plot, {"The time of a search on one thread, by the size of the collection (simulated)"},
      std::nullopt);
}

int Main(int argc, char** argv) {
  CLI::App app("Measures Ostraca at the size of a museum. Run it again to carry on.");
  fs::path folder;
  Sizes sizes;
  std::optional<fs::path> data;

  std::optional<fs::path> earlier;
  std::vector<std::string> only;
  app.add_option("FOLDER", folder, "Where the collections are kept")->required();
  app.add_option("--sherds", sizes.sherds)
      ->capture_default_str()
      ->check(CLI::Range(100, 1'000'000));
  app.add_option("--multiple", sizes.multiple, "Of --sherds, in the largest collection")
      ->capture_default_str()
      ->check(CLI::Range(2, 100));
  app.add_option("--reliefs", sizes.reliefs)->capture_default_str()->check(CLI::Range(2, 10'000));
  app.add_option("--data", data, "The real sherds and designs");
  app.add_option("--against", earlier, "The program of an earlier release")->needs("--data");

  app.add_option("--only", only)
      ->check(CLI::IsMember(
          {"sweep", "release", "growth", "stages", "interfaces", "workbench", "costs"}));
  CLI11_PARSE(app, argc, argv);

  KeepLibrariesSerial();
  const auto measure = [&](const std::string& name, const auto& part) {
    if (!only.empty() && std::ranges::count(only, name) == 0) return;
    Publish(name, part());
  };
  Figures figures;
  std::optional<Collections> made;
  const auto collections = [&]() -> const Collections& {
    return made ? *made : made.emplace(MakeCollections(folder, sizes));
  };
  if (data) measure("sweep", [&] { return AgainstSweep(*data); });
  if (data && earlier) measure("release", [&] { return AgainstRelease(*data, *earlier); });

  measure("growth", [&] {
    const std::vector<Growth> growths = Growths(collections());
    for (std::size_t i = 0; i < growths[0].sizes.size(); ++i) {
      figures[fmt::format("design_right_among_{}", growths[0].sizes[i])] = growths[0].right[i];
      figures[fmt::format("file_right_among_{}", growths[1].sizes[i])] = growths[1].right[i];
    }
    WriteFile(FiguresPage().value_or(folder / "").replace_filename("growth.png"),
              EncodePng(DrawPlot(growths)));
    return FormatTable(growths);
  });
  measure("stages", [&] { return Stages(collections()); });
  measure("interfaces", [&] { return Interfaces(collections()); });
  measure("workbench", [&] { return Workbench(collections()); });
  measure("costs", [&] { return Costs(collections(), figures); });
  std::string lines;
  for (const auto& [name, value] : figures) lines += fmt::format("{} {}\n", name, value);
  WriteFile(folder / "figures.txt", AsBytes(lines));
  return 0;
}

}  // namespace
}  // namespace ostraca

int main(int argc, char** argv) {
  try {
    return ostraca::Main(argc, argv);
  } catch (const std::exception& error) {
    std::ignore = std::fputs(error.what(), stderr);
    return 1;
  }
}
