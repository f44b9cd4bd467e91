#pragma once

#include <optional>
#include <string>

#include "features/scan/scan.h"

namespace ostraca {

// Other units, in which the scan would be of a sherd's size and show a stamp's ridges best.
struct LikelyUnits {
  Units units = Units::kMm;
  double length_mm = 0;
  double design_probability = 0;  // Of its middle, at that size.
};

[[nodiscard]] std::optional<LikelyUnits> FindLikelyUnits(const Scan& scan);

// A warning, if the heights along `normal` are rounded to more than the ridges' own.
[[nodiscard]] std::optional<std::string> CheckPrecision(const Scan& scan, const cv::Vec3f& normal);

}  // namespace ostraca
