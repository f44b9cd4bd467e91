#include "features/scan/side.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "base/statistics.h"
#include "features/pattern/finish.h"
#include "geometry/image_filters.h"
#include "geometry/raster_grid.h"
#include "geometry/rough_spacing.h"

namespace ostraca {
namespace {

// The mask without its rim, or all of it if that leaves nothing.
cv::Mat1b Interior(const DepthMap& depth) {
  const cv::Mat1b interior = Erode(depth.mask, 2.5 * kHeightMapPxPerMm);
  return cv::countNonZero(interior) > 0 ? interior : depth.mask;
}

// An upper quantile of the ridge height, since most of a decorated face may be plain.
double RidgeHeight(const DepthMap& depth) {
  return Quantile(RidgeHeights({depth.height, Interior(depth)}), 0.8);
}

// The sum of the principal curvatures of a fitted quadric, in 1/mm; positive if convex.
double Convexity(const DepthMap& depth) {
  std::vector<cv::Point> pixels;
  cv::findNonZero(Interior(depth), pixels);
  PointCloud points;
  for (std::size_t i = 0; i < pixels.size(); i += 7) {
    points.push_back(depth.BasePoint(pixels[i]));
    points.back()[2] += depth.height(pixels[i]);
  }
  return -cv::trace(PolynomialSurface(points, 2).Hessian(0, 0));
}

// How far the rim lies below the extrapolated interior, in millimetres.
double EdgeDrop(const DepthMap& depth) {
  const cv::Mat1b rim(depth.mask & ~Erode(depth.mask, 0.5 * kHeightMapPxPerMm));
  const cv::Mat1f below(
      NormalizedConvolutionOrder1(depth.height, Interior(depth), 3 * kHeightMapPxPerMm) -
      depth.height);
  return cv::mean(cv::min(cv::max(below, -1.0F), 1.0F), rim)[0];
}

double HintVotes(const SideHints& hints, const cv::Vec3f& direction, const SideOptions& options) {
  const double along = std::clamp(2.0 * hints.normal.dot(direction), -1.0, 1.0);
  return options.normal_weight * along +
         (hints.is_picture ? 0 : options.up_weight * std::pow(direction[2], 3));
}

double SoftThreshold(double value, double threshold) {
  return std::copysign(std::max(0.0, std::abs(value) - threshold), value);
}

// Positive if the only side that was scanned is seen from outside the pot. On a flat face, the
// ridges alone make a little bulge or drop of either sign, which is discounted.
double VoteOnOneSide(const DepthMap& depth, double ridge_mm, const SideHints& hints,
                     const SideOptions& options) {
  const double area_mm2 = cv::countNonZero(depth.mask) * kHeightMapMmPerPx * kHeightMapMmPerPx;
  return options.edge_weight * std::tanh(SoftThreshold(EdgeDrop(depth), ridge_mm) / 0.15) +
         options.bulge_weight * std::min(1.0, area_mm2 / options.sure_bulge_mm2) *
             std::tanh(SoftThreshold(Convexity(depth), 8 * ridge_mm / area_mm2) * 120) +
         HintVotes(hints, depth.frame.z, options);
}

// Positive if `front` is the decorated one.
double VoteOnTwoSides(const DepthMap& front, const DepthMap& back, const SideOptions& options) {
  const std::array convexities{Convexity(front), Convexity(back)};
  const std::array ridges{RidgeHeight(front) + 1e-4, RidgeHeight(back) + 1e-4};
  // The classifier ignores depth, so on a smooth side it would judge the noise.
  const auto design = [](const DepthMap& it, double ridge_mm) {
    return DesignProbability({it.height, Interior(it)}) * std::min(1.0, ridge_mm / 0.03);
  };
  // Where both sides bulge, neither is the inside of a pot.
  const bool is_lens = std::ranges::min(convexities) > 0;
  return (is_lens ? 0
                  : options.outside_weight * std::tanh((convexities[0] - convexities[1]) * 50)) +
         options.design_weight * (design(front, ridges[0]) - design(back, ridges[1])) +
         (is_lens ? 2 : 1) * options.ridge_weight * std::tanh(std::log(ridges[0] / ridges[1]));
}

// Whether the stated side is the one along the frame's z, whose convexity has the sign of `bulge`.
std::optional<bool> IsStatedSide(Face stated, const Frame& frame, const auto& bulge) {
  if (const auto axis = AxisDirection(stated)) return axis->dot(frame.z) >= 0;
  if (stated == Face::kAuto) return std::nullopt;
  return (bulge() >= 0) == (stated == Face::kOutside);
}

// An orthographic depth view, in cells of `cell`.
HeightMap RenderView(const PointCloud& cloud, const Frame& frame, float cell) {
  const PointCloud local = frame.ToLocal(cloud);
  cv::Mat1f top = RasterGrid(local, cell, 0).MaxHeights(local);
  cv::medianBlur(top, top, 3);
  const cv::Mat1b seen(top != RasterGrid::kEmpty);
  return {NormalizedConvolution(top, seen, 0.5), seen};
}

// A view against the plane of its rim.
struct Lift {
  // How far its mean lies above that, in standard deviations: about 0.3 for an inscription, 0.8 for
  // figures on a ground, and 1.7 for a dome.
  double height;
  double ground_share;  // Of its area, what lies in that plane.
};

Lift MeasureLift(const HeightMap& view) {
  const cv::Mat1b filled = FillHoles(view.mask);
  std::vector<cv::Point> pixels;
  cv::findNonZero(view.mask & ~Erode(filled, 3), pixels);
  PointCloud rim;
  for (const cv::Point pixel : pixels) rim.emplace_back(pixel.x, pixel.y, view.height(pixel));
  const PolynomialSurface plane(rim, 1);
  cv::Mat1f above = view.height.clone();
  above.forEach([&](float& height, const int* at) {
    height -= plane.Height(static_cast<float>(at[1]), static_cast<float>(at[0]));
  });
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(above, mean, deviation, view.mask);
  return {mean[0] / (deviation[0] + 1e-6),
          cv::mean(cv::abs(above) < 0.1 * deviation[0], view.mask)[0] / 255};
}

// Of the band-passed height at this scale. Steps are clipped, so that a few do not decide it.
double Skewness(const HeightMap& view, const cv::Mat1b& interior, double sigma) {
  cv::Mat1f band(NormalizedConvolution(view.height, view.mask, sigma) -
                 NormalizedConvolution(view.height, view.mask, 2 * sigma));
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(band, mean, deviation, interior);
  band = cv::min(cv::max((band - mean[0]) / (deviation[0] + 1e-9), -4), 4);
  return cv::mean(band.mul(band).mul(band), interior)[0];
}

// Positive if the creases are hollows. Skew that a coarser scale shares counts for less.
double CreaseDepth(const HeightMap& view) {
  const cv::Mat1b interior = Erode(view.mask, 6);
  const double fine = Skewness(view, interior, 1);
  const double coarse = Skewness(view, interior, 4);
  return -fine + (fine * coarse > 0 ? 0.5 * coarse : 0);
}

// Three times the volume that a mesh encloses, by its winding.
double SignedVolume(const Scan& scan) {
  double volume = 0;
  for (const Triangle& face : scan.surface.faces) {
    const auto corner = [&](std::size_t i) {
      return scan.normalization.ToCloud(scan.surface.points[face[i]]);
    };
    volume += corner(0).dot(corner(1).cross(corner(2))) / 2;
  }
  return volume;
}

HeightMap ToPicture(const HeightMap& view, float cell) {
  HeightMap picture{Rescale(view.height, cell / kHeightMapMmPerPx)};
  cv::resize(view.mask, picture.mask, picture.height.size(), 0, 0, cv::INTER_NEAREST);
  picture.height.setTo(0, ~picture.mask);
  return picture;
}

}  // namespace

SideHints GatherSideHints(const Scan& scan, const ScanOptions& options) {
  SideHints hints{options.face.value_or(Face::kAuto), WindingDirection(scan.surface)};
  const RawSurface& surface = scan.surface;
  if (surface.faces.empty() && surface.normals > 0)
    hints.normal = cv::Vec3d(surface.normal_sum.data()) / static_cast<double>(surface.normals);
  if (!scan.is_depth_image) return hints;
  // A rubbing was made into heights with its polarity, and so was a depth image whose is stated.
  const bool is_known = scan.findings.polarity.has_value();
  return {is_known ? Face::kMinusZ : Face::kAuto, kTowardsViewer, true};
}

float EstimateThickness(const PointCloud& cloud, const Frame& frame, float spacing_mm) {
  PointCloud local = frame.ToLocal(cloud);
  const RasterGrid grid(local, std::max(0.5F, 2 * spacing_mm), 0);
  const cv::Mat1f top = grid.MaxHeights(local);
  for (cv::Vec3f& point : local) point[2] = -point[2];
  const cv::Mat1f depth(top + grid.MaxHeights(local));
  // A quantile above the median, since the far side may be missing where the sherd rested.
  return Quantile(MaskedValues(depth, cv::Mat1b(top != RasterGrid::kEmpty)), 0.7);
}

SherdFace FindDecoratedFace(const PointCloud& cloud, const Frame& frame, float spacing_mm,
                            const SideHints& hints, const SideOptions& options) {
  const auto view = [&](bool is_front) {
    return RasterizeDepth(cloud, is_front ? frame : frame.Flipped(), spacing_mm);
  };
  if (const auto is_front =
          IsStatedSide(hints.stated, frame, [&] { return Convexity(view(true)); }))
    return {view(*is_front)};
  if (EstimateThickness(cloud, frame, spacing_mm) >= kMinSherdThicknessMm + spacing_mm) {
    DepthMap front = view(true);
    DepthMap back = view(false);
    const double votes = VoteOnTwoSides(front, back, options);
    return {std::move(votes >= 0 ? front : back), std::abs(votes) < options.min_two_sided_margin};
  }
  // What lies on a floor was scanned from above.
  if (const float up = hints.floor_normal.value_or(cv::Vec3f()).dot(frame.z); std::abs(up) > 0.7F)
    return {view(up > 0)};
  DepthMap front = view(true);
  const double ridge_mm = RidgeHeight(front);
  const double votes = VoteOnOneSide(front, ridge_mm, hints, options);
  // A blank sheet is the same from either side.
  const bool in_doubt = std::abs(votes) < options.min_margin && ridge_mm > 0.005;
  return {votes >= 0 ? std::move(front) : view(false), in_doubt};
}

ReliefSide FindCarvedSide(const Scan& scan, const SideHints& hints, const SideOptions& options) {
  constexpr float kLength = 500 * kHeightMapMmPerPx;
  const Normalization shrunk{scan.normalization.centre, kLength / scan.length};
  const PointCloud cloud = SampleSurface(scan.surface, shrunk, 1.5F * kLength);
  const float spacing = EstimateSpacingRoughly(cloud);
  const float cell = std::clamp(1.5F * spacing, 0.5F, 5.0F);
  const auto facing = static_cast<float>(cv::norm(hints.normal));
  Frame frame = FitPlane(VoxelDownsample(cloud, 1));
  if (facing > kMinSheetFacing) frame = Frame::Facing(frame.origin, hints.normal);
  HeightMap view = RenderView(cloud, frame, cell);

  const bool is_sheet =
      facing > kMinSheetFacing || (EstimateThickness(cloud, frame, spacing) < 2 * cell &&
                                   (facing == 0 || !scan.surface.faces.empty()));
  if (!is_sheet) {
    // An open mesh that is wound inwards may be the inside of a vessel or a room.
    const bool in_doubt = hints.stated == Face::kAuto && facing > 0.05F && SignedVolume(scan) < 0;
    return {{hints.stated == Face::kInside ? Face::kInside : Face::kOutside,
             AxisDirection(hints.stated), in_doubt},
            ToPicture(view, cell)};
  }
  const Lift lift = MeasureLift(view);
  const std::optional<bool> stated = IsStatedSide(hints.stated, frame, [&] { return lift.height; });
  // On a plain ground, the figures' own curves outweigh their creases.
  const double crease_weight =
      options.crease_weight * std::clamp(2 - 5 * lift.ground_share, 0.0, 1.0);
  const double votes = stated ? (*stated ? HUGE_VAL : -HUGE_VAL)
                              : options.lift_weight * std::tanh(lift.height / 0.8) +
                                    crease_weight * std::tanh(CreaseDepth(view) / 0.2) +
                                    HintVotes(hints, frame.z, options);
  if (votes < 0) {
    frame = frame.Flipped();
    view = RenderView(cloud, frame, cell);
  }
  // Overruling the file is always worth a word.
  const bool in_doubt = !stated && (std::abs(votes) < options.min_relief_margin ||
                                    hints.normal.dot(frame.z) < -kMinSheetFacing);
  return {{NearestAxis(frame.z), frame.z, in_doubt}, ToPicture(view, cell)};
}

}  // namespace ostraca
