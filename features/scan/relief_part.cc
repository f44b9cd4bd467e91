#include "features/scan/relief_part.h"

#include <fmt/core.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "base/remedy.h"
#include "geometry/grid.h"
#include "geometry/image_filters.h"

namespace ostraca {
namespace {

// The scan as seen square on, at the size that makes a picture some 500 pixels long.
HeightMap FrontView(const Scan& scan) {
  constexpr float kLength = 500 * kHeightMapMmPerPx;
  const Normalization shrunk{scan.normalization.centre, kLength / LengthOf(scan.surface)};
  const Cloud cloud = SampleSurface(scan.surface, shrunk, 1.5F * kLength);
  Frame frame = FitPlane(VoxelDownsample(cloud, 1));
  if (scan.is_depth_image || WindingDirection(scan.surface).dot(frame.z) < -0.2) {
    frame = frame.Flipped();
  }
  const Cloud local = frame.ToLocal(cloud);
  const float cell = std::clamp(1.5F * Spacing(cloud), 0.5F, 5.0F);
  cv::Mat1f top = Grid(local, cell, 0).Highest(local);
  cv::medianBlur(top, top, 3);
  const cv::Mat1b seen(top != Grid::kEmpty);
  HeightMap view{Rescale(NormalizedConvolution(top, seen, 0.5), cell / kHeightMapMmPerPx)};
  cv::resize(seen, view.mask, view.height.size(), 0, 0, cv::INTER_NEAREST);
  view.height.setTo(0, ~view.mask);
  return view;
}

}  // namespace

ExtractedObject UnclassifiedObject(const Scan& scan) {
  ExtractedObject part{.findings = scan.findings};
  ScanMetadata& findings = part.findings;
  findings.kind = Kind::kRelief;
  if (findings.scale_basis == ScaleSource::kAssumed) {
    findings.units.reset();
    findings.scale_basis = ScaleSource::kUnknown;
  }
  return part;
}

ExtractedObject ReliefPart(const Scan& scan, const std::optional<TrayPlace>& place,
                           NotSherdReason misfit, const std::string& reason) {
  ExtractedObject part{place, UnclassifiedObject(scan).findings, {FrontView(scan)}};
  if (misfit == NotSherdReason::kNone) return part;
  const Remedy scale_remedy = scan.is_depth_image ? Remedy::kSetPixelSize : Remedy::kSetUnits;
  part.findings.warnings.push_back(
      fmt::format("taken for a relief, not to be matched against designs: {}; {}", reason,
                  misfit == NotSherdReason::kSize ? scale_remedy : Remedy::kSetKind));
  return part;
}

}  // namespace ostraca
