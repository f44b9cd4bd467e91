#pragma once

// The bounds of what may be asked, by command or over HTTP. All throw kUsage.

#include <optional>
#include <string>
#include <string_view>

#include "geometry/sim2.h"
#include "io/source.h"

namespace ostraca {

void RequireRange(std::string_view what, std::optional<double> value, double low, double high);

void Validate(const ScanOptions& settings);

void Validate(const Placement& pose);

// A list of points whose coordinates lie within ±`max_coordinate`.
void ValidatePoints(const auto& points, double max_coordinate) {
  RequireRange("the number of points", static_cast<double>(points.size()), 0, 10'000);
  for (const auto& point : points) {
    for (const double value : point)
      RequireRange("a coordinate", value, -max_coordinate, max_coordinate);
  }
}

// People's free text, as it is stored.
[[nodiscard]] std::string ValidText(std::string_view what, const std::string& text,
                                    std::size_t longest_bytes);

inline constexpr std::size_t kLongestNote = 10'000;

}  // namespace ostraca
