#include "render/cmc_plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "render/layout.h"

namespace ostraca {

cv::Mat3b PlotCmc(const std::vector<double>& fractions, const std::vector<std::string>& title) {
  const cv::Rect axes(55, 15, 570, 340);
  const cv::Vec3b grid(222, 222, 222);
  const cv::Vec3b line(0, 94, 184);
  const int ranks = static_cast<int>(fractions.size());
  const auto to_pixel = [&](int rank, double fraction) {
    return cv::Point(axes.x + axes.width * (rank - 1) / std::max(1, ranks - 1),
                     axes.br().y - cvRound(axes.height * fraction));
  };
  cv::Mat3b plot(axes.br().y + 50, axes.br().x + 30, kPaper);
  for (int percent = 0; percent <= 100; percent += 20) {
    const cv::Point left = to_pixel(1, percent / 100.0);
    cv::line(plot, left, {axes.br().x, left.y}, grid);
    DrawText(plot, fmt::format("{}%", percent), left - cv::Point(50, 9), 14);
  }
  DrawText(plot, "rank", {axes.x + axes.width / 2 - 15, axes.br().y + 28}, 14);
  std::vector<cv::Point> curve;
  for (int rank = 1; const double fraction : fractions) {
    if (rank == 1 || rank % 5 == 0)
      DrawText(plot, std::to_string(rank), to_pixel(rank, 0) + cv::Point(-6, 6), 14);
    cv::circle(plot, curve.emplace_back(to_pixel(rank++, fraction)), 4, line, cv::FILLED,
               cv::LINE_AA);
  }
  cv::polylines(plot, curve, false, line, 2, cv::LINE_AA);
  return Captioned(plot, title, std::nullopt);
}

}  // namespace ostraca
