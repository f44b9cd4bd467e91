#pragma once

#include <cstddef>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "base/fields.h"
#include "features/surface/descriptor.h"
#include "features/surface/resample.h"
#include "features/surface/surfel_pyramid.h"
#include "geometry/raw_surface.h"

namespace ostraca {

// Local frames, a row each, quantised: origin, normal and the logarithm of the radius.
using Keypoints3d = cv::Mat1s;

[[nodiscard]] LocalFrame UnpackKeypoint(const Keypoints3d& keypoints, int row);

// All that a search for similar reliefs needs of a scan.
struct SurfaceFeatures {
  PyramidHeader header;
  std::vector<Tile> tiles;
  Keypoints3d keypoints;
  Descriptors patches;  // At salient points and between them, at every size.
  Descriptors spectra;  // Of the larger segments.
  // Subject descriptors of a sample of the patches, which say what is commonplace.
  Descriptors background;
  OSTRACA_FIELDS(header, tiles, keypoints, patches, spectra, background)
};

// Limits on one object's features, however large its file.
struct Budget {
  int finest_level = 0;
  std::size_t patches = 0;
  std::size_t spectra = 0;
  std::size_t background = 0;

  // A vector takes 80 bytes of the index, so this comes to about 2.5 MiB. The finest levels are
  // for scans that have the points to fill them.
  [[nodiscard]] static Budget OfRelief(std::size_t points) {
    return {points > 1'000'000 ? 0 : points > 300'000 ? 1 : 2, 32'000, 2000, 256};
  }
  // Sherds are numerous, and their motifs are large relative to their size.
  [[nodiscard]] static Budget OfSherd() { return {8, 350, 24, 16}; }
  // Queries are not indexed. A fragment is compared whole, so coarse levels are enough.
  [[nodiscard]] static Budget OfFragment() { return {6, 0, 0}; }
  [[nodiscard]] static Budget OfQuery(std::size_t points) {
    return {OfRelief(points).finest_level, 0, 0};
  }
};

// Salient points and segments are found at this level and the nine above it.
inline constexpr int kMinAnalyzedLevel = 4;
inline constexpr int kMaxAnalyzedLevel = 13;

// Sets the surfels' shape index, Willmore energy, salience and segment. Returns the segments.
std::vector<Segment> AnalyzeSurfels(Surfels& surfels, int level);

// A segment's keypoint: its centre and normal, with the root of its area as the radius.
[[nodiscard]] LocalFrame SegmentSupport(const Segment& segment);

// See Resample for `side`, and for what it throws.
[[nodiscard]] SurfaceFeatures ExtractSurfaceFeatures(const RawSurface& surface,
                                                     const Budget& budget, const Side& side = {});

}  // namespace ostraca
