#pragma once

// Sherds as people scan them: with a back, with surroundings, or as a rubbing.

#include <opencv2/core/mat.hpp>

#include "base/random.h"
#include "features/scan/height_map.h"
#include "geometry/raw_surface.h"

namespace ostraca {

// One side of a sherd on a grid with a wide margin, centred on the origin and lowest at z = 0.
struct GriddedSherd {
  static constexpr double kStepMm = 0.4;

  // Of points in millimetres that face +z.
  explicit GriddedSherd(const RawSurface& surface);

  [[nodiscard]] FilePoint At(cv::Point cell, double z) const;
  // Over the cells of `where`, facing +z.
  [[nodiscard]] RawSurface Mesh(const cv::Mat1f& heights, const cv::Mat1b& where) const;
  [[nodiscard]] RawSurface Mesh() const { return Mesh(height, mask); }

  cv::Mat1f height;
  cv::Mat1b mask;
};

// The whole sherd, 7 mm thick, with straight scraping marks of this depth inside.
[[nodiscard]] RawSurface WithRilledBack(const GriddedSherd& sherd, double depth_mm = 0.6);
// Made watertight by a fan of triangles.
[[nodiscard]] RawSurface WithFilledBack(const GriddedSherd& sherd);
// The whole sherd on its edge on a turntable, facing -y.
[[nodiscard]] RawSurface OnTurntable(const GriddedSherd& sherd);
// On a cloth that rises and falls by about 1.5 mm.
[[nodiscard]] RawSurface OnCloth(const GriddedSherd& sherd, Random& random);
[[nodiscard]] RawSurface BesideScaleBar(const GriddedSherd& sherd);

// A rubbing of a face in graphite, with paper grain and uneven pressure, on a sheet with a caption
// and a scale bar.
inline constexpr double kRubbingMmPerPx = 0.1;
[[nodiscard]] cv::Mat1b RenderRubbing(const HeightMap& face, Random& random);

}  // namespace ostraca
