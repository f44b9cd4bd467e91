#include "service/validation.h"

#include "base/error.h"
#include "base/text.h"

namespace ostraca {
namespace {

constexpr double kMostCorners = 10'000;

void ValidateCorners(const auto& corners, double furthest) {
  Within("the number of points", static_cast<double>(corners.size()), 0, kMostCorners);
  for (const auto& corner : corners) {
    for (const double value : corner) Within("a coordinate", value, -furthest, furthest);
  }
}

}  // namespace

void Within(std::string_view what, std::optional<double> value, double low, double high) {
  if (value && !(*value >= low && *value <= high))
    Fail(ErrorKind::kUsage, "{} must be from {:.10g} to {:.10g}", what, low, high);
}

void Validate(const ScanOptions& settings) {
  Within("mm_per_px", settings.mm_per_px, 1e-4, 100);
  Within("mm_per_level", settings.mm_per_level, 1e-9, 1e4);
  if (settings.kind == Kind::kDesign)
    Fail(ErrorKind::kUsage, "a scan's kind is sherd or relief; drawings are added as designs");
}

void Validate(const SetRequest& request) {
  Validate(request.changes);
  ValidateCorners(request.outline, 1e9);
}

void Validate(const SearchRequest& request) {
  Within("top", static_cast<double>(request.options.top), 1, 1e6);
  Within("scale_range", request.options.scale_range, 0, kWidestScaleRange + 1e-9);
  ValidateCorners(request.region, 1e4);
}

void Validate(const SimilarRequest& request) {
  Validate(request.subject.settings);
  ValidateCorners(request.at, 1e12);
  for (const double along : request.up.value_or(FilePoint())) Within("up", along, -1e12, 1e12);
  Within("radius", request.radius, 0, 1e12);
  if (request.at.empty() == (request.radius > 0))
    Fail(ErrorKind::kUsage, "--at and --radius go together");
  if (!request.at.empty() && !request.vertices.empty())
    Fail(ErrorKind::kUsage, "give --at or --vertices, not both");
  if (request.options.top < 1 || request.options.top > kMostSimilarHits)
    Fail(ErrorKind::kUsage, "--top may be up to {}", kMostSimilarHits);
}

void Validate(const Placement& pose) {
  for (const double mm : {pose.x_mm, pose.y_mm}) Within("a pose's place", mm, -1e4, 1e4);
  Within("a pose's turn", pose.turn_deg, -360, 360);
  Within("a pose's scale", pose.scale, 0.1, 10);
}

std::string ValidText(std::string_view what, const std::string& text, std::size_t longest_bytes) {
  if (text.size() > longest_bytes)
    Fail(ErrorKind::kUsage, "{} may have up to {} bytes", what, longest_bytes);
  return NormalText(text);
}

}  // namespace ostraca
