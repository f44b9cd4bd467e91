#include "features/extract/relief_part.h"

#include <fmt/core.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "features/geometry/grid.h"
#include "features/pattern/filters.h"

namespace ostraca {
namespace {

// The scan as seen square on, at the size that makes a picture some 500 pixels long.
Relief FrontView(const Scan& scan) {
  constexpr float kLength = 500 * kReliefMmPerPx;
  const Recentring shrunk{scan.recentring.centre, kLength / LengthOf(scan.surface)};
  const Cloud cloud = SampleSurface(scan.surface, shrunk, 1.5F * kLength);
  Frame frame = FitPlane(Thin(cloud, 1));
  if (scan.is_depth_image || WindingDirection(scan.surface).dot(frame.z) < -0.2) {
    frame = frame.Flipped();
  }
  const Cloud local = frame.ToLocal(cloud);
  const float cell = std::clamp(1.5F * Spacing(cloud), 0.5F, 5.0F);
  cv::Mat1f top = Grid(local, cell, 0).Highest(local);
  cv::medianBlur(top, top, 3);
  const cv::Mat1b seen(top != Grid::kEmpty);
  Relief view{Rescale(MaskedBlur(top, seen, 0.5), cell / kReliefMmPerPx)};
  cv::resize(seen, view.mask, view.height.size(), 0, 0, cv::INTER_NEAREST);
  view.height.setTo(0, ~view.mask);
  return view;
}

}  // namespace

Part UnjudgedPart(const Scan& scan) {
  Part part{.findings = scan.findings};
  Findings& findings = part.findings;
  findings.kind = Kind::kRelief;
  if (findings.scale_basis == Basis::kAssumed) {
    findings.units.reset();
    findings.scale_basis = Basis::kUnknown;
  }
  return part;
}

Part ReliefPart(const Scan& scan, const std::optional<TrayPlace>& place, Misfit misfit,
                const std::string& reason) {
  Part part{place, UnjudgedPart(scan).findings, {FrontView(scan)}};
  if (misfit == Misfit::kNone) return part;
  const char* const scale_remedy = scan.is_depth_image
                                       ? "if its pixel size is wrong, use `set --mm-per-px`"
                                       : "if it is a sherd in other units, use `set --units`";
  part.findings.warnings.push_back(fmt::format(
      "taken for a relief, not to be matched against designs: {}; {}", reason,
      misfit == Misfit::kSize ? scale_remedy : "if it is a sherd, use `set --kind sherd`"));
  return part;
}

}  // namespace ostraca
